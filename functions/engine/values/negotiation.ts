import type { IdentityType, MetaverseAttribute } from "../../config/topology.ts";
import {
  type Identity,
  type Settled,
  unlessEmpty,
  type Word,
  withKey,
} from "../../model/records.ts";
import {
  except,
  exceptByKey,
  fold,
  NO_VALUES,
  sameValues,
  union,
  type Value,
} from "../../model/values.ts";
import { inherited, stillSettled } from "./inheritance.ts";
import { attributeNamed, mergedWith, negotiates, originOf } from "./precedence.ts";

// Where several systems may each edit an attribute, only a *change* in a system's word counts. The
// identity keeps the value that was settled on, so no old copy brings back what was cleared, our
// own writes change nothing, and the loss of an account loses no value.

export interface Statement extends Omit<Word, "overruled"> {
  readonly name: string;
  readonly attribute: MetaverseAttribute;
  readonly isEcho: boolean;
}

/** Who is speaking, and when the object last changed. */
export interface Speaker {
  readonly slot: string;
  readonly at: number;
  /** Whether an identity stays although it has no account there, or is named by its former DN. */
  isAway(id: string): boolean;
  /** Whether an identity is named only because it has taken the former DN of one that was. */
  usurps(id: string): boolean;
}

interface Case extends Statement, Speaker {
  readonly identity: Identity;
  readonly earlier?: Word;
  readonly settled?: Settled;
}

/** Hears one object. Gives what is settled after that, and the words for its link. */
export function negotiate(
  type: IdentityType,
  identity: Identity,
  speaker: Speaker,
  statements: readonly Statement[],
) {
  if (statements.length === 0 && !identity.settled) return {};
  const settled = stillSettled(type, identity, speaker.slot);
  const words: Record<string, Word> = {};
  for (const statement of statements) {
    const { name, values, digest } = statement;
    const earlier = identity.links[speaker.slot]?.words?.[name];
    if (earlier && sameValues(earlier.values, values) && !stands(statement, speaker, identity)) {
      words[name] = digest === earlier.digest ? earlier : { ...earlier, digest };
      continue;
    }
    const wasRanked = identity.links[speaker.slot]?.values?.[name] !== undefined;
    const known =
      wasRanked || !settled[name] ? inherited(statement.attribute, identity, name) : settled[name];
    const found = Object.assign({ identity, earlier, settled: known }, statement, speaker);
    const next = heard(type, found);
    if (next) settled[name] = next;
    else delete settled[name];
    words[name] = { values, digest, overruled: overruledIn(found, next) };
  }
  return { settled: unlessEmpty(settled), words: unlessEmpty(words) };
}

/** A new owner has its way only where it has been edited since we last wrote, or we never write. */
export function handedOver(type: IdentityType, identity: Identity, owner: string): Identity {
  let { settled } = identity;
  for (const [name, word] of Object.entries(identity.links[owner]?.words ?? {})) {
    const attribute = attributeNamed(type, name);
    if (attribute?.authority !== "owner") continue;
    const values = attribute.twoWay.includes(owner)
      ? (word.overruled ?? settled?.[name]?.values ?? NO_VALUES)
      : word.values;
    settled = withKey(settled, name, { values, from: owner });
  }
  return { ...identity, owner, settled };
}

function heard(type: IdentityType, found: Case): Settled | undefined {
  const { attribute, identity, name, slot, earlier, settled, isEcho } = found;
  if (attribute.authority === "merge") return merged(found);
  if (isEcho) {
    const hasLost = settled?.from === slot && originOf(type, identity, name) !== slot;
    return hasLost ? undefined : settled;
  }
  if (!prevails(found)) return settled;
  const values = meant(found);
  const heir = values.length === 0 && isMasterless(found) ? heirTo(found) : undefined;
  return heir ?? { values, from: slot, at: earlier ? found.at : undefined };
}

function prevails(found: Case): boolean {
  const { attribute, identity, slot, earlier, settled, values, at } = found;
  if (attribute.authority === "owner" && !isMasterless(found)) return slot === identity.owner;
  if (!earlier && values.length === 0 && !attribute.emptyWins.includes(slot)) return false;
  if (!settled || identity.links[settled.from]?.idle) return true;
  const { precedence } = attribute;
  const outranks = precedence.indexOf(slot) <= precedence.indexOf(settled.from);
  if (attribute.authority !== "latest") return outranks || fillsGap(found, settled);
  if (!earlier) return outranks && settled.at === undefined;
  if (onlyCatchesUp(found, earlier, settled)) return false;
  // An edit of the very value that was settled came after it, whatever two clocks say.
  if (sameValues(earlier.values, settled.values)) return true;
  return at > (settled.at ?? 0) || (at === settled.at && outranks);
}

/** A list that has only gained references that are settled already, as when a server mends a DN. */
function onlyCatchesUp({ digest, values }: Case, earlier: Word, settled: Settled): boolean {
  if (digest === undefined || except(earlier.values, values).length > 0) return false;
  return except(except(values, earlier.values), settled.values).length === 0;
}

/** Whether a word counts without being an edit, so that it does as soon as the topology says so. */
function stands({ attribute, values }: Statement, { slot }: Speaker, { owner }: Identity): boolean {
  const { authority, twoWay, emptyWins } = attribute;
  if (authority === "owner") return slot === owner && !twoWay.includes(slot);
  return authority === "ranked" && values.length === 0 && emptyWins.includes(slot);
}

/** A worse-ranked edit counts once the better value is gone, but not if it came with the clear. */
function fillsGap({ attribute, identity, earlier, at }: Case, settled: Settled): boolean {
  if (!earlier) return false;
  if (!identity.links[settled.from]) return true;
  if (settled.values.length > 0 || attribute.emptyWins.includes(settled.from)) return false;
  return earlier.values.length === 0 || at > (settled.at ?? 0);
}

function merged(found: Case): Settled | undefined {
  const { attribute, identity, name, slot, earlier, settled, values, isEcho, digest } = found;
  // A reference may resolve long after our write, and cannot have been altered on its way.
  if (isEcho && digest === undefined) return settled;
  const offered = attribute.precedence
    .filter((other) => !negotiates(attribute, other))
    .flatMap((other) => identity.links[other]?.values?.[name] ?? []);
  const added = exceptByKey(gained(found), offered, fold);
  const removed = isEcho ? NO_VALUES : except(except(earlier?.values, values), unspoken(found));
  if (added.length + removed.length === 0) return settled;
  const staying = exceptByKey(settled?.values ?? NO_VALUES, removed, fold);
  return { values: mergedWith(staying, added), from: slot };
}

/** References that nobody edited add only what has come to resolve, and revive nothing. */
function meant(found: Case): readonly Value[] {
  const { attribute, slot, earlier, settled, values, digest } = found;
  const isUnedited = digest !== undefined && digest === earlier?.digest;
  if (isUnedited && settled && attribute.twoWay.includes(slot)) {
    return union(settled.values, gained(found));
  }
  return union(values, unspoken(found));
}

function gained({ values, earlier, digest, usurps }: Case): readonly Value[] {
  const isUnedited = digest !== undefined && digest === earlier?.digest;
  return except(values, earlier?.values).filter((id) => !(isUnedited && usurps(id)));
}

function overruledIn(found: Case, next: Settled | undefined): Word["overruled"] {
  if (found.isEcho || found.attribute.authority !== "owner") return undefined;
  const values = meant(found);
  return sameValues(next?.values, values) ? undefined : values;
}

/** The settled references that this system leaves out through no edit of anyone's. */
function unspoken(found: Case): readonly Value[] {
  const { attribute, slot, earlier, settled, values, digest, isAway } = found;
  if (digest === undefined || !attribute.twoWay.includes(slot)) return NO_VALUES;
  const isEdited = digest !== earlier?.digest;
  const isReplaced = isEdited && values.length === 1 && settled?.values.length === 1;
  if (isReplaced && attribute.authority !== "merge") return NO_VALUES;
  return except(settled?.values, values).filter((id) => !isEdited || isAway(id));
}

/** The owner has no say in this attribute, so the others go by rank. */
function isMasterless({ attribute, identity }: Case): boolean {
  return attribute.authority === "owner" && !attribute.sources.includes(identity.owner ?? "");
}

function heirTo({ attribute, identity, name, slot }: Case): Settled | undefined {
  for (const from of except(attribute.precedence, [slot, ...attribute.twoWay])) {
    const values = identity.links[from]?.words?.[name]?.values;
    if (values?.length) return { values, from };
  }
  return undefined;
}
