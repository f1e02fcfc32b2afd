import type { Wait } from "./approval.ts";
import type { Change, Entry } from "./change.ts";
import type { Attributes, Value } from "./values.ts";

/** Our copy of an object, in its connector space. */
export interface StagedObject extends Entry {
  /** A hint: the link exists only if that identity names this object too. */
  readonly identity?: string;
  /** A complete read did not show it. It stays until the brake lets it go. */
  readonly missing?: true;
  /** It is outside the scope of imports, or has yet to be shown to be inside. */
  readonly excluded?: true;
  /** If it is outside that scope, a write of ours put it there, and so it is still ours to write. */
  readonly putOutside?: true;
  /** The attributes that hold what we wrote, not what the system says. */
  readonly ours?: "all" | readonly string[];
  /** In attributes that we share with others, the values that we answer for. */
  readonly placed?: Attributes;
  /** What the system said before we wrote a form of that same value back to it. */
  readonly ownWord?: Attributes;
  /** What we sent, where the system keeps it in another spelling. */
  readonly sent?: Attributes;
  /** The net effect on it of the last run that wrote to it. */
  readonly written?: { readonly epoch: number; readonly effect: Change["type"] };
}

export interface Link {
  readonly anchor: string;
  readonly dn?: string;
  /** Its DN before the last rename, which a server may leave standing in references. */
  readonly formerDn?: string;
  /** `projection`, `manual projection`, `provisioning`, `decision`, or the label of a join rule. */
  readonly by: string;
  /** What this object contributes, whether or not it wins. A reference is an identity's id. */
  readonly values?: Attributes;
  /** What it last said of each attribute that is settled by negotiation. */
  readonly words?: Readonly<Record<string, Word>>;
  /** When the object is in force, and that now is not such a time. */
  readonly period?: { readonly from?: number; readonly until?: number };
  readonly idle?: true;
  /** The object is outside the scope of imports. The link only keeps a second from being made. */
  readonly excluded?: true;
  /** The account was found, and its person has never been in the scope of exports. */
  readonly unclaimed?: true;
  /** The account is disabled because its person left, so a rehire enables it. */
  readonly disabled?: true;
  /** What the attributes that disable it held before, which a rehire gets back. */
  readonly overwritten?: Attributes;
  /** When its person lost the right to it. A period of grace runs from then. */
  readonly leftAt?: number;
  /** The attributes that are set once, and that the account was made without. */
  readonly deferred?: readonly string[];
  readonly reserved?: Reservations;
  readonly inbound?: Memory;
  readonly outbound?: Memory;
}

export interface Word {
  readonly values: readonly Value[];
  /** Of a reference's names, to tell an edit from a change in what they resolve to. */
  readonly digest?: string;
  /** What an edit there would have settled, had that been the owner's system. */
  readonly overruled?: readonly Value[];
}

/** The value that negotiation has settled on. It outlasts the object that it came from. */
export interface Settled {
  readonly values: readonly Value[];
  readonly from: string;
  /** When it was edited; absent for a value that was just found there. */
  readonly at?: number;
}

/** The last change on one side of a link, and what event rules have made of those so far. */
export interface Memory {
  readonly event: Change["type"];
  /** All that is watched, with or without values. Absent until the rules have first run. */
  readonly seen?: Attributes;
  readonly old: Attributes;
  /** A digest of what each flow gave. When that changes, its override ends. */
  readonly flowed: Readonly<Record<string, string>>;
  /** Values that a rule has set, or null where it has held a change back. */
  readonly overrides: Readonly<Record<string, readonly Value[] | null>>;
  readonly waits?: Readonly<Record<string, Wait>>;
}

/** What each direction of a space read when it last had no rules, and so left no memories. */
export interface FormerInputs {
  readonly inbound?: readonly string[];
  readonly outbound?: readonly string[];
}

/** Unique values that are set aside for an account, each with the value that its flow asked for. */
export type Reservations = Readonly<
  Record<string, { readonly wanted: Value; readonly value: Value }>
>;

/** An account that is staged and not yet exported. */
export interface Provisional {
  readonly dn?: string;
  readonly reserved?: Reservations;
}

type BySlot<T> = Readonly<Record<string, T>>;

/** One person or group in the metaverse. Its values follow from its links, by their authority. */
export interface Identity {
  readonly id: string;
  readonly type: string;
  readonly links: BySlot<Link>;
  /** Present while it is not here: what the join rules, and what a person, can know a rehire by. */
  readonly departed?: { readonly keys: Attributes; readonly label: string };
  /** The unique values of its accounts, kept after the accounts are gone. */
  readonly unique?: BySlot<Readonly<Record<string, Value>>>;
  readonly provisional?: BySlot<Provisional>;
  /** A slot, in a type whose entries have owners. */
  readonly owner?: string;
  /** What waited for approval when a link ended. The next link in that slot takes it up. */
  readonly unsettled?: BySlot<{
    readonly inbound?: Memory["waits"];
    readonly outbound?: Memory["waits"];
  }>;
  readonly settled?: Readonly<Record<string, Settled>>;
  /** The facts that come from other identities, and the computed groups that it is in. */
  readonly derived?: Attributes;
}

/** A write that is about to be sent, with all that is needed to record it afterwards. */
export interface Intent {
  readonly identity: string;
  readonly change: Change;
  /** A digest of each list that it edits, as that will be if nobody else edits it too. */
  readonly expected?: Readonly<Record<string, string>>;
  /** For the journal: what it replaces or deletes, what called for it, and what event rules chose. */
  readonly was?: Attributes;
  readonly by: string;
  readonly ruled?: readonly string[];
  readonly ownWord?: Attributes;
  /** The attributes in which it replaces that system's own word. */
  readonly theirs?: readonly string[];
  /** It takes writes back. These attributes are `theirs` again, and the account may not be linked. */
  readonly restores?: { readonly theirs: readonly string[]; readonly staysOurs: boolean };
  /** Whether the account is disabled once this is done, if that changes. */
  readonly disabled?: boolean;
  /** For the link of a new account. */
  readonly outbound?: Memory;
  readonly deferred?: Link["deferred"];
}

/** The two ends of a link. */
export type Side = "object" | "identity";

/** A copy of `record` in which `key` has this value, or for undefined is absent. */
export function withKey<T>(
  record: Readonly<Record<string, T>> | undefined,
  key: string,
  value: T | undefined,
): Record<string, T> {
  if (value !== undefined) {
    const copy: Record<string, T> = Object.assign({}, record);
    copy[key] = value;
    return copy;
  }
  const { [key]: _removed, ...rest } = record ?? {};
  return rest;
}

export function withLink(identity: Identity, slot: string, link: Link | undefined): Identity {
  return { ...identity, links: withKey(identity.links, slot, link) };
}

/** Nothing in place of an empty record, which would only take up room in the store. */
export function unlessEmpty<T extends object>(record: T): T | undefined {
  for (const _key in record) return record;
  return undefined;
}

/** Whether two records hold the same. Versions of one share most of their parts, which are skipped. */
export function isSameRecord(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (!hasParts(one) || !hasParts(other)) return false;
  for (const key in one) if (!isSameRecord(one[key], other[key])) return false;
  for (const key in other) if (other[key] !== undefined && !(key in one)) return false;
  return true;
}

function hasParts(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null;
}
