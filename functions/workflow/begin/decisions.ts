import { NEW_GATE, withVerdict } from "../../engine/brake.ts";
import { opposite } from "../../engine/join.ts";
import { unlink } from "../../engine/lifecycle.ts";
import { hasVanished } from "../../engine/scope.ts";
import { ObjectError } from "../../model/errors.ts";
import { spaceId } from "../../model/ids.ts";
import type { AmbiguousItem, Decision, ErrorItem, HeldItem } from "../../model/inbox.ts";
import type { Happening } from "../../model/journal.ts";
import type { Side } from "../../model/records.ts";
import { ON_IDENTITIES } from "../../model/work.ts";
import { gatesKey, getGates } from "../../store/records/brake.ts";
import { getIdentities } from "../../store/records/identities.ts";
import {
  decisionKey,
  disownedKey,
  getDisowned,
  getItem,
  putItem,
  scanDecisions,
} from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import { countVotes } from "../approvals/answer.ts";
import { type Context, inSpace, type SpaceContext } from "../batch.ts";
import { stepThatCounts } from "../brake/posts.ts";
import { pair } from "../joining/pairing.ts";
import { accountsOf, ownersOf } from "../links.ts";
import { inboundViews } from "../references/inbound.ts";
import { isOutOfTime } from "../runtime.ts";

/** Acts on what people have decided since the last run. What it has no time for makes the next due. */
export async function applyDecisions(context: Context): Promise<void> {
  const { runtime, table, ledger } = context;
  for await (const decisions of scanDecisions(table)) {
    const settled: Decision[] = [];
    await countVotes(context, decisions);
    for (const decision of decisions) {
      if (decision.item.kind !== "approval" && isOutOfTime(runtime)) continue;
      await settle(context, decision);
      ledger.note(happeningOf(decision));
      settled.push(decision);
    }
    await ledger.commit();
    await table.write(settled.map(decisionKey));
    if (isOutOfTime(runtime)) return;
  }
}

async function settle(outer: Context, decision: Decision): Promise<void> {
  const { item } = decision;
  const space = outer.topology.spaces.find(({ id }) => id === spaceId(item.connector, item.type));
  if (!space || item.kind === "approval") return;
  const context = inSpace(outer, space);
  if (item.kind === "error") return settleError(context, item, decision);
  if (item.kind === "held") await settleHold(context, item, decision);
  else await settleJoin(context, item, decision);
  // The next decision may be about the same gate, or the same person.
  await outer.ledger.commit();
}

function happeningOf({ item, answer, by }: Decision): Happening {
  const retry = "retry" in item ? item.retry : undefined;
  const isOnIdentity = retry && ON_IDENTITIES.has(retry.step);
  const subject = isOnIdentity ? { identity: retry.task.id } : { anchor: retry?.task.id };
  const identity = item.kind === "approval" ? item.identity : undefined;
  const space = spaceId(item.connector, item.type);
  return { kind: "decision", identity, ...subject, space, by, action: answer, about: item.summary };
}

async function settleHold(context: SpaceContext, item: HeldItem, { answer }: Decision) {
  const { runtime, table, space, ledger } = context;
  const gates = await getGates(table, space.id);
  const outcome = answer === "approve" ? "approved" : "rejected";
  const verdict = { upTo: item.upTo, outcome, at: runtime.now(), count: item.count } as const;
  const gate = withVerdict(gates[item.hazard] ?? NEW_GATE, verdict, item.status === "rejected");
  ledger.writeAfterwards(put(gatesKey(space.id), { ...gates, [item.hazard]: gate }));
  ledger.request(stepThatCounts(item.hazard), space.id);
}

/** Approval tries a failed object again at once; rejection leaves it until its fault changes. */
async function settleError({ table, ledger }: SpaceContext, item: ErrorItem, { answer }: Decision) {
  const current = await getItem(table, item.id);
  if (current?.kind !== "error" || current.summary !== item.summary) return;
  const status = answer === "approve" ? "open" : "rejected";
  ledger.writeFirst(putItem({ ...current, status, retryAt: 0 }));
}

async function settleJoin(context: SpaceContext, item: AmbiguousItem, { candidate }: Decision) {
  const subject = item.retry.task.id;
  if (candidate === undefined) return disown(context, item.side, [subject], item.terms);
  const [anchor, id] = item.side === "object" ? [subject, candidate] : [candidate, subject];
  // If it can no longer be done, the case stays in the inbox as it is now.
  if (!(await linkByHand(context, anchor, id))) return;
  const others = item.candidates.map((other) => other.id).filter((other) => other !== candidate);
  await disown(context, opposite(item.side), others, item.terms);
}

/** Notes that these keys do not identify these records, so the same case is not raised again. */
async function disown(
  { table, space, ledger }: SpaceContext,
  side: Side,
  ids: readonly string[],
  terms: readonly string[],
): Promise<void> {
  const known = await getDisowned(table, space.id, side, ids);
  for (const id of ids) {
    const all = new Set([...(known.get(id) ?? []), ...terms]);
    ledger.writeFirst(put(disownedKey(space.id, side, id), [...all]));
  }
}

async function linkByHand(context: SpaceContext, anchor: string, id: string): Promise<boolean> {
  const { table, space, type, ledger } = context;
  const object = (await getObjects(table, space.id, [anchor])).get(anchor);
  const identity = (await getIdentities(table, [id])).get(id);
  if (!object || object.missing || !identity || (identity.departed && !space.project)) return false;
  const owner = (await ownersOf(table, space, [object])).get(anchor);
  if (owner?.id === id) return true;
  const account = (await accountsOf(table, space, [identity])).get(id);
  if ((owner && !owner.departed) || (account && !hasVanished(space, account, context.asOf)))
    return false;

  // An account that we disabled for a leaver is enabled for the one who takes it over.
  const inherited = owner?.links[space.slot];
  const viewOf = await inboundViews(context, [{ object, identity }]);
  try {
    pair(
      context,
      { object, identity, by: "decision", disabled: inherited?.disabled },
      viewOf(object),
    );
  } catch (error) {
    if (error instanceof ObjectError) return false;
    throw error;
  }
  if (owner) ledger.saveIdentity(type, owner, unlink(type, owner, space, context.asOf));
  return true;
}
