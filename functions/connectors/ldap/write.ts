import { isDeepStrictEqual } from "node:util";
import type { Change, Outcome } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { LOCK } from "../../model/locks.ts";
import type { LockGuard } from "./accounts/locks.ts";
import type { Connection } from "./connection.ts";
import { correctedOperation, lacksValue, mayBeCorrected, needsLook } from "./corrections.ts";
import {
  anchorOf,
  decodeFound,
  type Found,
  lookUp,
  lookUpOurs,
  notOursAnyMore,
} from "./entries.ts";
import { operationFor } from "./operations.ts";
import type { Parents } from "./parents.ts";
import { type Answer, describeResult, type Operation, RESULT } from "./protocol.ts";
import { respelledIn, uncertainAttributes } from "./respelling.ts";
import { anchoredBy, type Scope } from "./scope.ts";
import { exists } from "./search.ts";
import type { Server } from "./server.ts";

export interface Target {
  readonly connection: Connection;
  readonly server: Server;
  readonly scope: Scope;
  readonly parents: Parents;
  readonly locks: LockGuard;
}

interface Attempt {
  readonly operation: Operation;
  /** How often the operation has been put right. */
  readonly corrections: number;
  readonly hasParent?: boolean;
}

/** These results say nothing about the entry, and a proxy may give them after passing a write on. */
const INCONCLUSIVE = new Set<number>([RESULT.timeLimitExceeded, RESULT.busy, RESULT.unavailable]);
/** More than one, since someone else may write between our look and our next attempt. */
const MOST_CORRECTIONS = 3;

/** Makes one change. Whatever goes wrong with it is its outcome, so the others go on. */
export async function writeChange(target: Target, change: Change): Promise<Outcome> {
  const { connection, scope } = target;
  try {
    const { dn } = change;
    if (!dn) throw new ObjectError("The object has no DN.");
    if ("set" in change && change.set[LOCK]?.length) await target.locks.requireEffect();
    const first = needsLook(change, scope)
      ? { operation: await correctedOperation(connection, scope, change, dn), corrections: 1 }
      : { operation: operationFor(change, dn, scope), corrections: 0 };
    return await attempt(target, change, dn, first);
  } catch (error) {
    return outcomeOf(error);
  }
}

export function outcomeOf(error: unknown): Outcome {
  if (error instanceof ObjectError) return { status: "refused", message: error.message };
  if (error instanceof RejoinError) return { status: "unknown", message: error.message };
  throw error;
}

async function attempt(target: Target, change: Change, dn: string, now: Attempt): Promise<Outcome> {
  const { connection, server, scope } = target;
  const { operation } = now;
  const isVoid = operation.type === "modify" && operation.attributes.length === 0;
  const guard = change.type === "add" ? undefined : anchoredBy(scope, change.anchor);
  // The next best thing to an assertion: it leaves a moment in which the DN could change hands.
  if (change.type !== "add" && (isVoid || !server.hasAssertions)) {
    await lookUpOurs(connection, scope, dn, change.anchor);
  }
  // A flag that is as it should be may still be spelled otherwise.
  if (isVoid && scope.isActiveDirectory) return confirmed(target, change, dn);
  if (isVoid) return success(change, undefined, scope);

  const uncertain = uncertainAttributes(change, now.corrections > 0, scope);
  const answer = await connection.send(operation, {
    assertion: server.hasAssertions ? guard : undefined,
    postRead: server.hasPostRead && uncertain.length > 0 ? uncertain : undefined,
  });

  const finalDn = change.type === "rename" ? change.newDn : dn;
  if (answer.code !== RESULT.success) {
    const next = await nextAttempt(target, change, dn, now, answer.code);
    if (!next) return failure(target, change, finalDn, answer);
    const outcome = await attempt(target, change, dn, next);
    const wasGone = lacksValue(change, answer.code, scope);
    return outcome.status === "done" && wasGone ? { ...outcome, misjudged: true } : outcome;
  }
  const [postRead] = answer.entries;
  if (postRead) return success(change, decodeFound(postRead, scope), scope);
  return confirmed(target, change, finalDn, uncertain);
}

/** The outcome of a change that has been made, with what only a read of the entry can tell. */
export async function confirmed(
  { connection, scope }: Target,
  change: Change,
  dn: string,
  uncertain = uncertainAttributes(change, false, scope),
): Promise<Outcome> {
  const stored = uncertain.length > 0 ? await lookUp(connection, scope, dn, uncertain) : undefined;
  return success(change, stored, scope);
}

/** Nothing if the refusal stands. */
async function nextAttempt(
  { connection, scope, parents }: Target,
  change: Change,
  dn: string,
  last: Attempt,
  code: number,
): Promise<Attempt | undefined> {
  // Active Directory answers a move to an absent parent with `other`.
  const mayLackParent = code === RESULT.noSuchObject || code === RESULT.other;
  if (mayLackParent && !last.hasParent && (change.type === "add" || change.type === "rename")) {
    if (change.type === "rename") await lookUpOurs(connection, scope, dn, change.anchor);
    await parents.requireFor(change.type === "rename" ? change.newDn : dn);
    return { ...last, hasParent: true };
  }
  if (last.corrections === MOST_CORRECTIONS || !mayBeCorrected(change, code, scope))
    return undefined;
  const operation = await correctedOperation(connection, scope, change, dn, code);
  if (isDeepStrictEqual(operation, last.operation)) return undefined;
  return { ...last, operation, corrections: last.corrections + 1 };
}

function success(change: Change, stored: Found | undefined, scope: Scope): Outcome {
  const anchor = anchorOf(stored) ?? (change.type === "add" ? undefined : change.anchor);
  if (!anchor) {
    const message = `${change.dn} was added, but shows no single ${scope.anchor.description}.`;
    return {
      status: "unknown",
      message: `${message} Check \`anchor\` and the rights of \`bindDn\`.`,
    };
  }
  const respelled = stored && respelledIn(stored.attributes, change, scope);
  return respelled ? { status: "done", anchor, respelled } : { status: "done", anchor };
}

async function failure(
  target: Target,
  change: Change,
  dn: string,
  answer: Answer,
): Promise<Outcome> {
  const message = describeResult(answer);
  if (INCONCLUSIVE.has(answer.code)) return { status: "unknown", message };
  if (answer.code === RESULT.assertionFailed) {
    return { status: "refused", message: `${message}. ${notOursAnyMore(change.dn)}` };
  }
  if (answer.code === RESULT.entryAlreadyExists && change.type !== "modify") {
    const { connection, scope } = target;
    // Active Directory answers so for a login that is taken, where another DN would not help.
    if (scope.isActiveDirectory && !(await exists(connection, dn))) {
      return { status: "refused", message: `${message}. Is its sAMAccountName taken?` };
    }
    const occupant = await lookUp(connection, scope, dn, [scope.anchor.description]);
    if (!anchorOf(occupant)) return { status: "refused", message, nameTakenOutOfScope: true };
  }
  return { status: "refused", message };
}
