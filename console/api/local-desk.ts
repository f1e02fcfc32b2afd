import type { Background } from "../../functions/operations/background.ts";
import type { Desk } from "./desk.ts";

/** For a state on this machine. Its runs take turns with those of `serve`, through the lease. */
export function localDesk(site: Desk["site"], background: Background): Desk {
  return {
    site,
    startRun: async (request) => background.startRun(request),
    isWaiting: async (run) => background.hasRun(run),
    startTask: async (id) => background.startTask(id),
  };
}
