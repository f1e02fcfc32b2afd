import type { Directory } from "../lab/directory.ts";
import type { Lab } from "../lab/lab.ts";
import { timeLdapaddOf } from "../lab/ldapadd.ts";
import type { Site } from "../lab/site.ts";

/** Sets up a source with so many people, and its targets. Nothing has run yet. */
export type Shape = (lab: Lab, size: number) => Promise<Scene>;

export interface Scene {
  readonly site: Site;
  readonly targets: readonly Target[];
  /** Promotes one in a hundred, in the source. */
  change(): Promise<unknown>;
}

export interface Target {
  /** How many people have a title that starts so. */
  titled(start: string): Promise<number>;
  /** Loads what it holds into another of its kind. */
  timeLdapadd?(): Promise<number>;
}

export function asTarget(directory: Directory): Target {
  return {
    titled: (start) => directory.count(`(title=${start}*)`),
    timeLdapadd: () => timeLdapaddOf(directory),
  };
}
