import { NEW_GATE, withVerdict } from "../../engine/brake/verdicts.ts";
import { spaceId } from "../../model/ids.ts";
import type { Decision, ErrorItem, HeldItem } from "../../model/inbox.ts";
import type { Happening } from "../../model/journal.ts";
import { ON_IDENTITIES } from "../../model/work.ts";
import { gatesKey, getGates } from "../../store/records/brake.ts";
import {
  decisionKey,
  getItem,
  itemKey,
  putItem,
  scanDecisions,
} from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import { countVotes } from "../approvals/answer.ts";
import { type Context, inSpace, type SpaceContext } from "../batch/batch.ts";
import { stepThatCounts } from "../brake/posts.ts";
import { settleJoin } from "../joining/answer.ts";
import { applyDirective } from "../manual-joins/apply.ts";
import { isOutOfTime } from "../runtime.ts";
import { settleUndone } from "../undo/inbox.ts";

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
  const { item, answer } = decision;
  if (item.kind === "error" && item.directive) {
    if (answer === "approve") return applyDirective(outer, item.directive);
    return outer.ledger.removeAfterwards(itemKey(item.id));
  }
  const space = outer.topology.spaces.find(({ id }) => id === spaceId(item.connector, item.type));
  if (!space || item.kind === "approval") return;
  const context = inSpace(outer, space);
  if (item.kind === "error") return settleError(context, item, decision);
  if (item.kind === "held") await settleHold(context, item, decision);
  else await settleJoin(context, item, decision);
  // The next decision may be about the same gate, or the same person.
  await outer.ledger.commit();
}

function happeningOf({ item, answer, by, at }: Decision): Happening {
  const retry = "retry" in item ? item.retry : undefined;
  const isOnIdentity = retry && ON_IDENTITIES.has(retry.step);
  const subject = isOnIdentity ? { identity: retry.task.id } : { anchor: retry?.task.id };
  const identity = item.kind === "approval" ? item.identity : undefined;
  const space = spaceId(item.connector, item.type);
  const decided = { by, action: answer, about: item.summary, decidedAt: at };
  return { kind: "decision", identity, ...subject, space, ...decided };
}

async function settleHold(context: SpaceContext, item: HeldItem, { answer }: Decision) {
  if (item.hazard === "undone") return settleUndone(context, item, answer);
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
