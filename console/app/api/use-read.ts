import type { Reads, TaskState } from "../../api/types.ts";
import { addressOf, type Input, request } from "./client.ts";
import { type Loaded, type Pace, useLoad } from "./use-load.ts";

/** The seconds between looks at work that is under way, and at lists that may change. */
export const BRISK = 1;
export const STEADY = 4;

export function useRead<Path extends keyof Reads>(
  path: Path,
  input: Input<Path>,
  pace?: Pace<Reads[Path]["gives"]>,
): Loaded<Reads[Path]["gives"]> {
  const address = addressOf(path, input);
  return useLoad(address, (signal) => request(address, { signal }), pace);
}

export function whileRunning({ state }: TaskState): number | undefined {
  return state === "running" ? BRISK : undefined;
}
