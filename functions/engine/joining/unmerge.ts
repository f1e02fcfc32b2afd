import type { IdentityType, MetaverseAttribute, Space } from "../../config/topology.ts";
import type { ValueChange } from "../../model/journal.ts";
import {
  type Identity,
  type Settled,
  unlessEmpty,
  withKey,
  withLink,
} from "../../model/records.ts";
import { type Attributes, except, sameValues, union, type Value } from "../../model/values.ts";
import { attributeNamed, negotiates, originOf, valuesOf } from "../values/precedence.ts";
import { reconsider } from "../values/presence.ts";
import { withoutLink } from "./links.ts";
import { predecessorOf, type Tenure } from "./tenure.ts";

// When an object is deleted, what it has said stays true. When a person says that it never was this
// identity's, all that came from it must go, and what that displaced must come back.

/** A link that should not have been made. */
export interface Mistake {
  readonly type: IdentityType;
  readonly space: Space;
  readonly identity: Identity;
  readonly tenure?: Tenure;
}

interface Dispute extends Mistake {
  readonly name: string;
  readonly attribute: MetaverseAttribute;
  readonly settled: Settled;
}

/** The identity as it would be without that link. */
export function unmerged(mistake: Mistake, now: number): Identity {
  const { type, space, identity } = mistake;
  const { unique, owner } = identity;
  const rest: Identity = {
    ...withoutLink(identity, space.slot),
    unique: unlessEmpty(withKey(unique, space.slot, undefined)),
    // Another source takes over, if there is one.
    owner: owner === space.slot && !identity.departed ? undefined : owner,
    settled: settledWithout(mistake),
  };
  return reconsider(type, rest, now, formerSelf(mistake));
}

function settledWithout(mistake: Mistake): Identity["settled"] {
  const kept: Record<string, Settled> = {};
  for (const [name, settled] of Object.entries(mistake.identity.settled ?? {})) {
    const attribute = attributeNamed(mistake.type, name);
    const restored = attribute && resettled({ ...mistake, name, attribute, settled });
    if (restored) kept[name] = restored;
  }
  return unlessEmpty(kept);
}

function resettled(dispute: Dispute): Settled | undefined {
  const { type, space, identity, tenure, name, attribute, settled } = dispute;
  if (attribute.authority === "merge") {
    const brought = tenure?.arrival?.changes[name];
    return { ...settled, values: except(settled.values, except(brought?.after, brought?.before)) };
  }
  if (settled.from !== space.slot) return settled;
  if (originOf(type, identity, name) !== space.slot) return undefined;
  if (tenure) return displaced(dispute, tenure);
  // A system that only agrees may be repeating what we wrote to it.
  const words = otherWords(dispute).filter(({ values }) => values.length > 0);
  return words.find(({ values }) => !sameValues(values, settled.values)) ?? words[0];
}

/** What stood before this slot last took the attribute over. */
function displaced(dispute: Dispute, { since }: Tenure): Settled | undefined {
  const { space, name, attribute, settled } = dispute;
  let { values } = settled;
  let from: string | undefined = space.slot;
  for (const entry of since.toReversed()) {
    if (from !== space.slot) break;
    if (entry.kind !== "values" || !entry.changes[name]) continue;
    values = undone(values, entry.changes[name]);
    from = entry.origins[name]?.before;
  }
  if (from === undefined || !negotiates(attribute, from)) return undefined;
  const words = otherWords(dispute);
  if (from === space.slot)
    return words.find((word) => sameValues(word.values, values)) ?? { values, from };
  // A system that we never write to still says what is right, which may be newer.
  const isUnwritten = !attribute.twoWay.includes(from);
  return words.find((word) => isUnwritten && word.from === from) ?? { values, from };
}

/** What the other links last said, best first. */
function otherWords({ space, identity, name, attribute }: Dispute): Settled[] {
  return except(attribute.precedence, [space.slot]).flatMap((from) => {
    const word = identity.links[from]?.words?.[name];
    return word ? { values: word.values, from } : [];
  });
}

function undone(values: readonly Value[], { before, after, partial }: ValueChange) {
  return partial ? union(except(values, after), before) : before;
}

/** If a newcomer was taken for a leaver, it is by the leaver's own keys and name that they depart again. */
function formerSelf({ type, space, identity, tenure }: Mistake): Identity {
  const predecessor = tenure && predecessorOf(tenure);
  if (!tenure || !predecessor?.anchor || !space.project) return identity;
  const { anchor, dn } = predecessor;
  const values = valuesBefore(tenure, valuesOf(type, identity));
  const link = { anchor, dn, by: "projection", values };
  const { links } = withLink(identity, space.slot, undefined);
  return { ...identity, links: { [space.slot]: link, ...links }, settled: undefined };
}

function valuesBefore({ earlier, since }: Tenure, now: Attributes): Attributes {
  const departure = earlier.findLastIndex(({ kind }) => kind === "departed" || kind === "returned");
  const absence = earlier[departure]?.kind === "departed" ? earlier.slice(departure) : [];
  const values = { ...now };
  for (const entry of [...absence, ...since].toReversed()) {
    for (const [name, change] of Object.entries(entry.kind === "values" ? entry.changes : {})) {
      values[name] = undone(values[name] ?? [], change);
    }
  }
  return values;
}
