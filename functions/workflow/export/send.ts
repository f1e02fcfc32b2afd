import { namingAttributes } from "../../engine/accounts/naming.ts";
import { happeningOfWrite } from "../../engine/follow-up/happenings.ts";
import { uniqueTerm } from "../../engine/joining/terms.ts";
import type { Outcome } from "../../model/change.ts";
import { valuesIn, withoutValues } from "../../model/redaction.ts";
import { intentPages } from "../../store/records/intents.ts";
import { getLosses, lossKey } from "../../store/records/losses.ts";
import { getReadState, putReadState, withoutCheckpoint } from "../../store/records/reads.ts";
import { OUT_OF_SCOPE } from "../auxiliary-sync/unique.ts";
import {
  type Batch,
  BatchPostponed,
  ConnectorDown,
  connectorNamed,
  reaching,
} from "../batch/batch.ts";
import { withinPlan } from "../plan/gate.ts";
import { withFreeNames } from "./free-names.ts";
import { withoutParents } from "./leaves-first.ts";
import { yieldValues } from "./look-first.ts";
import { failWrite, type Planned } from "./planned.ts";
import { countWrite, recordWrite } from "./record.ts";
import { writeThrough } from "./secrets.ts";
import { hiddenNameTerm, numberableName, withSiblingNames } from "./sibling-names.ts";

/** After so many losses, a write may be what breaks the connection, and goes by itself. */
const LOSSES_OF_A_SUSPECT = 2;
/** If more than this many are lost though sent alone, the fault is the system's. */
const MOST_CULPRITS = 5;

/** Writes what may be written of these to the connected system. */
export async function send(batch: Batch, wanted: readonly Planned[]): Promise<void> {
  const { table, space, ledger } = batch;
  const permitted = await withinPlan(batch, await withSiblingNames(batch, wanted));
  const planned = await withFreeNames(batch, await withoutParents(batch, permitted));
  if (planned.length === 0) return;
  const losses = await getLosses(
    table,
    space.id,
    planned.map(({ identity }) => identity.id),
  );
  const isSuspect = ({ identity }: Planned) =>
    (losses.get(identity.id) ?? 0) >= LOSSES_OF_A_SUSPECT;

  const lost = await sendTogether(
    batch,
    planned.filter((write) => !isSuspect(write)),
  );
  if (lost !== undefined) throw new ConnectorDown(space.connector, lost);
  let culprits = 0;
  for (const write of planned.filter(isSuspect)) {
    const message = await sendTogether(batch, [write]);
    if (message === undefined) continue;
    if (++culprits > MOST_CULPRITS) throw new ConnectorDown(space.connector, message);
    failWrite(batch, write, `this write keeps getting no answer. ${message}`);
    losses.delete(write.identity.id);
    ledger.request("poll", space.connector);
  }
  for (const id of losses.keys()) ledger.removeAfterwards(lossKey(space.id, id));
}

/** Stores the intents, writes, and records each outcome. It says why an answer was lost, if one was. */
async function sendTogether(batch: Batch, planned: readonly Planned[]) {
  const { table, space, ledger } = batch;
  if (planned.length === 0) return undefined;

  const intents = planned.map(({ intent }) => intent);
  const pages = await intentPages(space.id, batch.run.id, intents);
  await outdateLastRead(batch);
  await table.write(pages);
  await table.flush();

  const sent = () => intents.flatMap(({ change }) => valuesIn(change));
  const outcomes = await reaching(space.connector, () => writeThrough(batch, planned), sent);
  await batch.runtime.onWrites?.(space, planned, outcomes);
  planned.forEach((write, index) => {
    const outcome = outcomes[index];
    if (outcome) recordOutcome(batch, write, outcome);
  });

  const unsettled = outcomes.filter((outcome) => outcome.status === "unknown");
  const lost = unsettled.find(({ postponed }) => !postponed);
  if (lost) {
    // The intents stay, and the next read shows which of the writes happened.
    await ledger.commit();
    return withoutValues(lost.message, sent());
  }
  for (const page of pages) ledger.removeAfterwards(page);
  if (unsettled.length === 0) return undefined;
  await ledger.commit();
  throw new BatchPostponed();
}

function recordOutcome(batch: Batch, write: Planned, outcome: Outcome): void {
  const { space, ledger } = batch;
  if (outcome.status === "done") {
    countWrite(batch, write);
    ledger.note(happeningOfWrite(space, write.intent, outcome.anchor));
    recordWrite(batch, write, outcome);
    // Only once in a run, since a server may show values that no write can take away.
    if (outcome.misjudged && write.before?.written?.epoch !== batch.run.epoch) {
      ledger.enqueue("refetch", space.id, { id: outcome.anchor });
    }
    if (write.sequel)
      ledger.enqueue(write.intent.restores ? write.retry.step : "update", space.id, write.sequel);
  } else if (outcome.status === "refused") {
    if (outcome.nameTakenOutOfScope) yieldName(batch, write, outcome.message);
    else failWrite(batch, write, outcome.message);
  }
}

/** Where a new unique name ran into an entry that we cannot see, notes that and asks for the next. */
function yieldName(batch: Batch, write: Planned, message: string): void {
  const { space, ledger } = batch;
  const { identity, intent } = write;
  const numberable = numberableName(space, write);
  if (numberable !== undefined) {
    ledger.index(OUT_OF_SCOPE, [hiddenNameTerm(space, numberable)]);
    ledger.enqueue(write.retry.step, space.id, write.retry.task);
    return;
  }
  const [rdn = ""] = intent.change.dn ? namingAttributes(intent.change.dn) : [];
  const name = identity.provisional?.[space.slot]?.reserved?.[rdn]?.value;
  if (intent.change.type !== "add" || name === undefined) {
    failWrite(batch, write, message);
  } else if (name === identity.unique?.[space.slot]?.[rdn]) {
    const advice = "check its object class and the rights of the account that Rejoin binds as";
    failWrite(batch, write, `their account seems to be there still, out of sight; ${advice}`);
  } else {
    yieldValues(batch, write, [uniqueTerm(space.connector, rdn, name)]);
  }
}

/**
 * A digest of the content would pass for unchanged if someone undid our write. And changes that
 * were queued, where this run has not polled and staged them, would seem newer than it.
 */
async function outdateLastRead({ table, topology, run, space }: Batch): Promise<void> {
  const state = await getReadState(table, space.connector);
  const isScannedRarely = connectorNamed(topology, space.connector).scanSeconds !== undefined;
  const keepsCheckpoint =
    !space.wholeFile && state.fingerprint === undefined && state.epoch === run.epoch;
  let outdated = keepsCheckpoint ? { ...state, listing: undefined } : withoutCheckpoint(state);
  // No read will match this fingerprint, but none is called for before its time.
  if (isScannedRarely && state.fingerprint) outdated = { ...state, fingerprint: "outdated" };
  if (JSON.stringify(outdated) === JSON.stringify(state)) return;
  await table.write([putReadState(space.connector, outdated)]);
}
