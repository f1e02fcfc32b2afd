import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../model/errors.ts";
import type { Report, RunRequest } from "../model/run.ts";
import { openOverlayHome } from "../store/embedded/overlay.ts";
import { LeaseHeld } from "../store/records/lease.ts";
import { newRunId } from "../workflow/run/run-id.ts";
import { Conflict } from "./refusals.ts";
import { run } from "./run.ts";
import type { Site } from "./site.ts";
import { doTask } from "./tasks/do-task.ts";

const TRY_AGAIN_MS = 50;
/** One that runs, and one that waits for it. */
const MOST_RUNS = 2;

export interface BackgroundOptions {
  /** As it is now. */
  site(): Site;
  /** Ends what is under way after its batch, and drops what waits. */
  readonly signal: AbortSignal;
  onRun(report: Report): void;
  onFault(subject: string, message: string): void;
}

/** Does runs and tasks in this process, for people who do not wait for them. */
export class Background {
  readonly #options: BackgroundOptions;
  readonly #runs = new Set<string>();
  readonly #work = new Set<Promise<void>>();

  constructor(options: BackgroundOptions) {
    this.#options = options;
  }

  startRun(request: RunRequest): string {
    if (this.#runs.size >= MOST_RUNS) {
      throw new Conflict(
        "Runs that were started here are still waiting. Try again when one has ended.",
      );
    }
    const id = newRunId(Date.now());
    this.#runs.add(id);
    this.#follow(
      "run",
      this.#runInTurn(id, request).finally(() => this.#runs.delete(id)),
    );
    return id;
  }

  hasRun(id: string): boolean {
    return this.#runs.has(id);
  }

  startTask(id: string): void {
    const { site, signal } = this.#options;
    this.#follow("task", doTask(site(), id, { signal, openCopy: openOverlayHome }));
  }

  /** The state must stay open until then. */
  async ended(): Promise<void> {
    await Promise.all(this.#work);
  }

  async #runInTurn(id: string, request: RunRequest): Promise<void> {
    const { site, signal, onRun } = this.#options;
    for (; !signal.aborted; await sleep(TRY_AGAIN_MS)) {
      try {
        return onRun(await run(site(), { ...request, id, signal }));
      } catch (error) {
        if (!(error instanceof LeaseHeld)) throw error;
      }
    }
  }

  #follow(subject: string, action: Promise<void>): void {
    const work = action
      .catch((error) => this.#options.onFault(subject, messageOf(error)))
      .finally(() => this.#work.delete(work));
    this.#work.add(work);
  }
}
