import { taskHandler } from "../../functions/handlers/lambda/task-handler.ts";
import { doTask } from "../../functions/operations/tasks/do-task.ts";

/** Does a preview or a verification that someone asked for in the console. */
export const handler = taskHandler(
  "ConsoleTask",
  ({ topology, home, now, deadline, tuning }, { task }: { readonly task: string }) => {
    const signal = AbortSignal.timeout(Math.max(0, deadline() - now() - tuning.reserveMs));
    return doTask({ topology, home }, task, { signal });
  },
);
