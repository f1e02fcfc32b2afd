import { NAMED_BY } from "../../config/kinds/scim-fields.ts";
import type { Outcome } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { type Attributes, NO_VALUES } from "../../model/values.ts";
import { nameFor } from "./collection.ts";
import { timeOf } from "./decode.ts";
import { newResource } from "./encode.ts";
import { type Answer, isSuccess, NoAnswer } from "./http.ts";
import { textOf } from "./json.ts";
import { lookUp } from "./look-up.ts";
import { sendRemaining } from "./modify.ts";
import { done, isAlike, isRefusal, refusal } from "./outcomes.ts";
import { memberRequests } from "./patch.ts";
import { entriesOf, type Target } from "./read.ts";

interface Creation {
  readonly set: Attributes;
  /** The ids that other creates of this batch have been given. */
  readonly claimed: Set<string>;
}

interface Made {
  readonly id: string;
  readonly resource: unknown;
}

/** How far a server's clock may be behind ours. */
const CLOCK_SKEW_MS = 60_000;

/** Members beyond those that fit in one request follow in others. */
export async function create(target: Target, { set, claimed }: Creation): Promise<Outcome> {
  const { service, collection } = target;
  const { members = "" } = collection;
  const all = set[members] ?? NO_VALUES;
  const most = service.profile.membersInARequest;
  const first = all.length > most ? { ...set, [members]: all.slice(0, most) } : set;

  const { id, resource } = await post(target, { set: first, claimed });
  claimed.add(id);
  if (first !== set) {
    const rest = memberRequests({ add: all.slice(most), remove: NO_VALUES }, service.profile);
    await sendRemaining(target, id, rest);
  }
  // Every new user is sent `active`, which the next read must not take for someone's change.
  const active = nameFor(collection, "active");
  return done(id, active ? { [active]: NO_VALUES, ...set } : set, collection, resource);
}

/** It is sent once only. Where the answer leaves a doubt, a look at the server settles it. */
async function post(target: Target, creation: Creation): Promise<Made> {
  const { service, collection } = target;
  const body = newResource(creation.set, collection);
  const sentAt = Date.now();
  let answer: Answer;
  try {
    answer = await service.client.send({ method: "POST", path: collection.path, body });
  } catch (error) {
    const made = error instanceof NoAnswer && (await findOurs(target, creation, sentAt));
    if (made) return made;
    throw error;
  }
  const id = textOf(answer.body, "id");
  if (isSuccess(answer) && id !== undefined) return { id, resource: answer.body };
  const isConflict = answer.status === 409;
  if (isRefusal(answer) && !isConflict) throw refusal(target, answer);

  const made = await findOurs(target, creation, isConflict ? undefined : sentAt);
  if (made) return made;
  if (isConflict) {
    throw new ObjectError(
      `Another ${collection.resource.toLowerCase()} has this name, and is left alone. ` +
        `Join it by hand if it is theirs, or else rename one of them. ${service.client.describe(answer)}`,
    );
  }
  // The server itself has ended this request. Behind a gateway, it could still be under way.
  if (answer.status === 500) throw refusal(target, answer);
  throw new RejoinError(
    `${service.client.origin} answered a create with ${answer.status}, and does not show its result.`,
  );
}

/**
 * The resource that our own create made. A name proves nothing: it must hold all that was sent, and
 * either have our `externalId` or be as new as a request whose answer was lost.
 */
async function findOurs(target: Target, creation: Creation, lostAt?: number) {
  const { collection } = target;
  const { set, claimed } = creation;
  const name = nameFor(collection, NAMED_BY[collection.resource]) ?? "";
  const [value] = set[name] ?? NO_VALUES;
  const isMarked = Boolean(set[nameFor(collection, "externalId") ?? ""]?.length);
  if (value === undefined || (!isMarked && lostAt === undefined)) return undefined;

  for (const resource of await lookUp(target, [{ [name]: value }])) {
    const isNew = (timeOf(resource, "created") ?? 0) >= (lostAt ?? 0) - CLOCK_SKEW_MS;
    const [entry] = isMarked || isNew ? await entriesOf(target, [resource]) : [];
    if (entry && !claimed.has(entry.anchor) && isAlike(set, entry.attributes)) {
      claimed.add(entry.anchor);
      return { id: entry.anchor, resource };
    }
  }
  return undefined;
}
