import type { ConnectorPlan, Space } from "../../config/topology.ts";
import type { Connector } from "../../connectors/contract.ts";
import { RejoinError } from "../../model/errors.ts";
import {
  clearRejects,
  getReadState,
  putReadState,
  withoutCheckpoint,
} from "../../store/records/reads.ts";
import { clearSpool } from "../../store/records/spool.ts";
import { dropWork, listName, listsWithWork } from "../../store/records/work.ts";
import type { Context } from "../batch/batch.ts";
import type { Runtime } from "../runtime.ts";
import { Fingerprint } from "./fingerprint.ts";
import { Spooler } from "./spooler.ts";

/** Enough to store the last of a read. */
const TIME_TO_FINISH_MS = 30_000;

/** Spools every object. Nothing is staged from it, and so nothing is absent, until it is complete. */
export async function readInFull(
  context: Context,
  plan: ConnectorPlan,
  connector: Connector,
  distrust?: string,
) {
  await discardUnfinishedRead(context, plan.name, plan.spaces);
  const sweptAt = context.runtime.now();
  const { formerCheckpoint } = await getReadState(context.table, plan.name);
  let checkpoint = await connector.changes?.checkpoint();
  const spoolers = new Map(
    plan.spaces.map((space) => [space.objectType, new Spooler(context, space)]),
  );
  const fingerprint = checkpoint === undefined ? new Fingerprint() : undefined;
  for await (const page of connector.read(formerCheckpoint)) {
    requireTime(context.runtime);
    fingerprint?.add(page);
    checkpoint = page.checkpoint ?? checkpoint;
    await spoolers.get(page.type)?.add(page);
    context.progress(page.entries.length);
  }

  // Until all of its tasks are stored, no part of this read may be acted on.
  await context.table.write([putReadState(plan.name, { formerCheckpoint })]);
  const empty = [];
  for (const [type, spooler] of spoolers) {
    if ((await spooler.finish()) === 0) empty.push(type);
  }
  const state = {
    digest: plan.readDigest,
    checkpoint,
    fingerprint: fingerprint?.finish(),
    empty,
    epoch: context.run.epoch,
    sweptAt,
    fullRead: distrust === undefined ? undefined : { epoch: context.run.epoch, distrust },
  };
  context.ledger.writeAfterwards(putReadState(plan.name, state));
}

/** A new full read supersedes the checkpoint, any queued changes, and what is left of the last one. */
export async function discardUnfinishedRead(
  { table }: Context,
  connector: string,
  spaces: readonly Space[],
): Promise<void> {
  const pending = await listsWithWork(table);
  const unfinished = spaces
    .flatMap(({ id }) => [listName("closeRead", id), listName("stage", id)])
    .concat(listName("drain", connector))
    .filter((list) => pending.has(list));
  const state = withoutCheckpoint(await getReadState(table, connector));
  const { formerCheckpoint } = state;
  // A space that is half staged is no basis for anything until a read is complete again.
  await table.write([
    putReadState(connector, unfinished.length > 0 ? { formerCheckpoint } : state),
  ]);
  for (const list of unfinished) await dropWork(table, list);
  for (const { id } of spaces) await Promise.all([clearSpool(table, id), clearRejects(table, id)]);
}

/** A read cannot be resumed, so to be killed and tried again would only waste the time twice more. */
function requireTime({ deadline, now }: Runtime): void {
  if (deadline() - now() >= TIME_TO_FINISH_MS) return;
  throw new RejoinError(
    "A full read does not fit in one invocation. Split the connector, or make its system answer faster.",
  );
}
