import { seeksLinks } from "../../engine/follow-up/consequences.ts";
import { hasDatedAccounts } from "../../engine/rules/timers.ts";
import { dueTimers } from "../../store/records/timers.ts";
import type { Context } from "../batch/batch.ts";

/** Makes work of the start dates, end dates and ends of grace that have come. */
export async function ringTimers({ runtime, table, topology, ledger, asOf }: Context) {
  for await (const { page, timers } of dueTimers(table, asOf)) {
    for (const { type, id } of timers) {
      const spaces = topology.types.get(type)?.spaces ?? [];
      if (spaces[0]) ledger.enqueue("derive", spaces[0].id, { id });
      for (const space of spaces.filter(hasDatedAccounts)) {
        ledger.enqueue("update", space.id, { id });
        if (seeksLinks(space)) ledger.enqueue("reverseJoin", space.id, { id });
      }
    }
    ledger.removeAfterwards(page);
    await ledger.commitIfOver(runtime.tuning.batchSize);
  }
}
