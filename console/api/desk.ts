import type { RunRequest } from "../../functions/model/run.ts";
import type { Site } from "../../functions/operations/site.ts";

/** What differs between the homes of the console. Progress and results are read from the state. */
export interface Desk {
  /** As it is now, since `serve` takes up an edited file. */
  site(): Site;
  /** Gives the run's id at once. The run waits its turn for the lease. */
  startRun(request: RunRequest): Promise<string>;
  /** Whether a run that is not in the history yet has been started. */
  isWaiting(run: string): Promise<boolean>;
  /**
   * Has `doTask` (functions/operations/tasks/do-task.ts) called with this id, and does not wait for
   * it. A task is a preview or a verification, so whoever does it must be able to read the connected
   * systems. A Lambda passes the id on in an asynchronous invocation.
   */
  startTask(id: string): Promise<void>;
}
