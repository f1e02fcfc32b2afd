import { type Change, edited, type Outcome } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { type Attributes, except, NO_VALUES, type Value } from "../../model/values.ts";
import { nameFor, pathOf } from "./collection.ts";
import { entryOf, valuesIn } from "./decode.ts";
import { slotNamed } from "./encode.ts";
import { type Answer, isSuccess } from "./http.ts";
import { type Json, memberOf, textOf } from "./json.ts";
import { done, isAlike, isRefusal, refusal } from "./outcomes.ts";
import {
  type Delta,
  memberRequests,
  needsLook,
  type Operation,
  operationsFor,
  patchOf,
} from "./patch.ts";
import { entriesOf, resourceWithId, type Target } from "./read.ts";

type Modify = Extract<Change, { type: "modify" }>;

/** A change, as it is to be sent. */
interface Patch {
  readonly requests: readonly (readonly Operation[])[];
  /** The resource that it was made for, if that was read. */
  readonly held?: Json;
  /** It was made from the members that the group really has. */
  readonly isExact: boolean;
}

/** Someone else may write between our look and our request. */
const MOST_TRIES = 3;
const NO_DELTA: Delta = { add: NO_VALUES, remove: NO_VALUES };

export async function modify(target: Target, change: Modify): Promise<Outcome> {
  const { anchor } = change;
  const editsMembers = change.edits?.[target.collection.members ?? ""] !== undefined;
  let patch = await patchFor(target, change, false);
  let wasMisjudged = false;

  for (let tries = 1; ; tries++) {
    const [first, ...rest] = patch.requests;
    if (!first) return confirm(target, change, patch.held, wasMisjudged);
    const answer = await sendPatch(target, anchor, first, patch.held);
    if (isSuccess(answer)) {
      await sendRemaining(target, anchor, rest);
      return confirm(target, change, answer.body, wasMisjudged);
    }
    // Some servers refuse to add a member who is there, or to remove one who is not.
    const mayBeStale = editsMembers && !patch.isExact && isRefusal(answer);
    if (tries === MOST_TRIES || !(mayBeStale || answer.status === 412))
      return settle(target, change, answer);
    patch = await patchFor(target, change, true);
    wasMisjudged ||= mayBeStale;
  }
}

/** The later requests of a change. It is half made by now, so a failure is no refusal. */
export async function sendRemaining(target: Target, id: string, requests: Patch["requests"]) {
  for (const operations of requests) {
    const answer = await sendPatch(target, id, operations);
    if (isSuccess(answer)) continue;
    throw new RejoinError(
      `${target.service.client.origin} took only some members of a group, and then answered ${answer.status}. The next run goes on from there.`,
    );
  }
}

function sendPatch(target: Target, id: string, operations: readonly Operation[], held?: Json) {
  const { client, hasVersions } = target.service;
  const version = hasVersions ? textOf(memberOf(held, "meta"), "version") : undefined;
  const path = pathOf(target.collection, id);
  return client.send({ method: "PATCH", path, body: patchOf(operations), version });
}

async function patchFor(target: Target, change: Modify, isCareful: boolean): Promise<Patch> {
  const { service, collection } = target;
  const { members = "" } = collection;
  const { [members]: allMembers, ...replaced } = change.set;
  const { [members]: delta = NO_DELTA, ...edits } = change.edits ?? {};
  const isExact = isCareful || allMembers !== undefined;
  const looks = isExact || Object.keys(edits).length > 0 || needsLook(replaced, collection);
  const held = looks ? await resourceWithId(target, change.anchor) : undefined;
  if (looks && !held) throw new ObjectError("It is no longer on the server.");

  const set: Record<string, readonly Value[]> = { ...replaced };
  for (const [name, edit] of Object.entries(edits)) {
    set[name] = edited(valuesIn(held, slotNamed(name, collection)), edit);
  }
  let needed = delta;
  if (isExact) {
    const present = (await entriesOf(target, [held]))[0]?.attributes[members] ?? NO_VALUES;
    const wanted = allMembers ?? except(present, delta.remove).concat(delta.add);
    needed = { add: except(wanted, present), remove: except(present, wanted) };
  }
  const [head = [], ...tail] = memberRequests(needed, service.profile);
  const first = [...operationsFor(set, collection, held), ...head];
  return { requests: first.length > 0 ? [first, ...tail] : [], held, isExact };
}

/** A server may answer with no body, and then only a read shows how it spells what it was sent. */
async function confirm(target: Target, change: Modify, shown: unknown, wasMisjudged: boolean) {
  const { collection } = target;
  const { anchor, set } = change;
  const mustRead = Object.keys(set).some((name) => name !== collection.members);
  const isShown = textOf(shown, "id") !== undefined;
  const stored = isShown ? shown : mustRead && (await resourceWithId(target, anchor));
  const outcome = done(anchor, set, collection, stored);
  requireDisabled(target, set, outcome.respelled);
  return wasMisjudged ? { ...outcome, misjudged: true as const } : outcome;
}

/** Taken for a mere respelling, this would leave a leaver with access, and nobody told. */
function requireDisabled({ collection }: Target, set: Attributes, respelled: Attributes = {}) {
  const name = nameFor(collection, "active") ?? "";
  if (/^false$/i.test(set[name]?.[0] ?? "") && respelled[name]?.[0] === "TRUE") {
    throw new ObjectError("The server accepted `active: false`, but the account is still active.");
  }
}

/** Many servers answer 500 to a value that they cannot take, which must not stop other objects. */
async function settle(target: Target, change: Modify, answer: Answer): Promise<Outcome> {
  const { service, collection } = target;
  if (isRefusal(answer)) throw refusal(target, answer);
  if (answer.status !== 500) throw service.client.failure(answer, "a change");
  const { requests, held } = await patchFor(target, { ...change, set: {} }, true);
  const { attributes = {} } = entryOf(held, collection) ?? {};
  if (requests.length > 0 || !isAlike(change.set, attributes)) throw refusal(target, answer);
  return confirm(target, change, held, false);
}
