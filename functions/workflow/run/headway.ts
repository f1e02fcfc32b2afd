import { putHeadway } from "../../store/records/headway.ts";
import type { Job, Run } from "../payload.ts";
import type { Runtime } from "../runtime.ts";

const EVERY_MS = 1000;

/** Stores how far a job has come, once a second. A shorter job stores nothing. */
export function trackHeadway({ home, now }: Runtime, { epoch, tick }: Run, job: Job) {
  const { step, subject, lanes } = job;
  let done = 0;
  let due = now() + EVERY_MS;
  let storing: Promise<void> | undefined;

  function store(): Promise<void> {
    const headway = { epoch, tick, step, subject, lane: lanes[0] ?? "", done };
    // The display is a courtesy, and no reason to fail the job.
    const write = () => putHeadway(home.table, headway).catch(() => {});
    storing = storing?.then(write) ?? write();
    return storing;
  }

  return {
    add(more: number): void {
      done += more;
      if (home.isThrowaway || now() < due) return;
      due = now() + EVERY_MS;
      void store();
    },
    close: () => storing && store(),
  };
}
