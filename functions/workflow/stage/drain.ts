import { getReadState, putReadState, withoutCheckpoint } from "../../store/records/reads.ts";
import type { Context } from "../batch/batch.ts";
import { decodeMessage } from "../poll/messages.ts";
import { isOutOfTime } from "../runtime.ts";
import { MessageStager } from "./message-stager.ts";

/**
 * Stages one connector's queued changes, in the order in which its polls committed them. The queue
 * is never trusted: a message that is not there when its turn comes, or cannot be staged, leads
 * to a full read.
 */
export async function drain(context: Context, connector: string): Promise<void> {
  const { runtime, table, ledger } = context;
  const queue = runtime.home.queue(connector);
  const state = await getReadState(table, connector);
  const stager = new MessageStager(context, connector);
  let queued = state.queued ?? [];

  while (queued.length > 0) {
    const deliveries = await queue.receive();
    if (deliveries.length === 0) break;
    for (const { body } of deliveries) {
      const message = decodeMessage(body);
      const [due, ...later] = queued;
      // Anything else is a repeat, is from a poll that never committed, or comes after a gap.
      if (message?.attempt !== due?.attempt || !due || message?.index !== due.staged) continue;
      if (!(await stager.stage(message))) continue;
      const staged = due.staged + 1;
      queued = staged === due.count ? later : [{ ...due, staged }, ...later];
      ledger.writeAfterwards(putReadState(connector, { ...state, queued }));
      await ledger.commit();
    }
    await queue.acknowledge(deliveries);
    if (queued.length > 0 && isOutOfTime(runtime)) return ledger.request("drain", connector);
  }

  if (queued.length > 0) {
    ledger.request("poll", connector);
    const distrust = stager.failure;
    ledger.writeAfterwards(putReadState(connector, { ...withoutCheckpoint(state), distrust }));
  } else if (state.owesSweep) {
    ledger.request("poll", connector);
  }
}
