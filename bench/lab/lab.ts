import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Keeps what a trial has set up, and takes it all down again, last first. */
export class Lab {
  readonly #endings: (() => unknown)[] = [];

  atEnd(ending: () => unknown): void {
    this.#endings.push(ending);
  }

  async folder(): Promise<string> {
    const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
    this.atEnd(() => rm(folder, { recursive: true }));
    return folder;
  }

  async close(): Promise<void> {
    for (const ending of this.#endings.splice(0).reverse()) await ending();
  }
}

/** For what several benchmarks use. It lasts until the last is done. */
export const sharedLab = new Lab();

export function inLab<Result>(trial: (lab: Lab) => Promise<Result>): Promise<Result> {
  const lab = new Lab();
  return trial(lab).finally(() => lab.close());
}
