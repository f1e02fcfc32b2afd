import { labelOf } from "../../engine/values/labels.ts";
import type { Change } from "../../model/change.ts";
import type { Retry } from "../../model/inbox.ts";
import type { Task } from "../../model/work.ts";
import type { Batch } from "../batch/batch.ts";
import type { Sent } from "./record.ts";

/** A write that a batch means to send. */
export interface Planned extends Sent {
  readonly retry: Retry;
  /** The task of looking at the account again after this write, if that is needed. */
  readonly sequel?: Task;
}

/** Puts a write in the inbox. `wants` is a name that it waits for. */
export function failWrite({ type, cases }: Batch, write: Planned, cause: string, wants?: string) {
  const summary = `${labelOf(type, write.identity)}: could not ${describe(write.intent.change)}: ${cause}`;
  cases.fail(write.retry, summary, wants);
}

function describe(change: Change): string {
  if (change.type === "rename") return `rename ${change.dn} to ${change.newDn}`;
  const verb = { add: "create", modify: "update", delete: "delete" }[change.type];
  return `${verb} ${change.dn ?? "the account"}`;
}
