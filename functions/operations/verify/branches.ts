import type { Space } from "../../config/topology.ts";
import { dnKey, splitDn } from "../../model/dn.ts";
import type { Sighting } from "./drift.ts";

export interface Branch {
  readonly type: string;
  /** The parent DN; empty where objects have none. */
  readonly branch: string;
  /** How many entries the system has there now. */
  readonly found: number;
  /** How many the last run knew of. */
  readonly known: number;
}

const MOST_BRANCHES = 1000;
const ELSEWHERE = "(other branches)";

/** Counts entries by branch, on the system's side and on ours. */
export class Branches {
  readonly #counts = new Map<string, { -readonly [Key in keyof Branch]: Branch[Key] }>();

  add({ objectType: type }: Space, { entry, staged }: Sighting): void {
    if (entry) this.#of(type, entry.dn).found++;
    if (staged) this.#of(type, staged.dn).known++;
  }

  list(): Branch[] {
    return [...this.#counts].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, branch]) => branch);
  }

  #of(type: string, dn: string | undefined) {
    const parent = dn === undefined ? "" : splitDn(dn).parent;
    const keyOf = (branch: string) => `${type}/${dnKey(branch)}`;
    const hasRoom = this.#counts.size < MOST_BRANCHES || this.#counts.has(keyOf(parent));
    const branch = hasRoom ? parent : ELSEWHERE;
    const counts = this.#counts.get(keyOf(branch)) ?? { type, branch, found: 0, known: 0 };
    this.#counts.set(keyOf(branch), counts);
    return counts;
  }
}
