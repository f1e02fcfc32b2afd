import type { Naming, Space } from "../../config/topology.ts";
import type { Change } from "../../model/change.ts";
import {
  dnExcess,
  dnKey,
  formatRdn,
  isWithin,
  parseDn,
  type Rdn,
  splitDn,
} from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { PLACE } from "../../model/mirror.ts";
import { type Attributes, fold, isBytes, NO_VALUES, type Value } from "../../model/values.ts";
import type { Subject } from "./export-flow.ts";
import { finalKey, isOtherName, mirroredDn, orphaned } from "./mirror.ts";
import { numberedName } from "./numbering.ts";

/** No DN. The fault is raised only when the DN is needed, so that a rule can abort the change first. */
const NO_PARENT = "?";

/**
 * Where the rules put an account: the DN of its parent, or empty text for wherever it is, and the
 * attribute that names a new one. It flows like a value, so that an abort can hold a move back.
 */
export function placeFor(space: Space, attributes: Attributes, isNew: boolean) {
  if (space.mirror) return attributes[PLACE.path];
  const naming = space.provision?.naming;
  const rule = naming?.rules.find(({ when }) => when?.holds(attributes) ?? true);
  if (!naming || !rule || (!rule.parent && !isNew)) return undefined;
  const parent = rule.parent ? (rule.parent.evaluate(attributes)[0] ?? NO_PARENT) : "";
  return [parent, rule.rdn];
}

/** The DN of a new account with these attributes. */
export function dnFor({ space }: Subject, set: Attributes, place = NO_VALUES): string | undefined {
  const naming = space.provision?.naming;
  if (!naming) return undefined;
  const [parent, name] = place;
  if (!name) throw new ObjectError("no rule under `provision` gives it a name");
  const attribute = space.attributes.get(name) ?? name;
  const rdn = formatRdn([{ attribute, value: namingValue(attribute, set[name]) }]);
  return withinLimits(`${rdn},${parent ? checkedParent(naming, parent) : naming.base}`);
}

/**
 * The DN that an account must move to, if any. It stays named by the attribute that it is named
 * by, and stays in its subtree unless the topology gives a parent.
 */
export function newDnFor(
  { space, identity, values }: Subject,
  dn: string | undefined,
  set: Attributes,
  place: readonly Value[] | undefined,
  nameOf: (id: string) => string | undefined,
): string | undefined {
  if (dn === undefined || (!place && Object.keys(set).length === 0)) return undefined;
  if (space.mirror && space.provision) {
    if (!place) return undefined;
    const mirrored = mirroredDn(space.mirror, values, nameOf);
    if (mirrored) return isOtherName(dn, mirrored) ? mirrored : undefined;
    return awaitingParent(space, dn, finalKey(space.mirror, values), identity.id);
  }
  const naming = space.provision?.naming;
  const { rdn, parent } = splitDn(dn);
  const newRdn = rdn.map((part) => {
    const wanted = set[part.attribute.toLowerCase()];
    if (!wanted || wanted.includes(part.value.normalize("NFC"))) return part;
    const respelled = wanted.find((value) => fold(value) === fold(part.value));
    return { attribute: part.attribute, value: respelled ?? namingValue(part.attribute, wanted) };
  });
  const wantedParent = naming && place?.[0] ? checkedParent(naming, place[0]) : parent;
  const moves = wantedParent !== parent && dnKey(wantedParent) !== dnKey(parent);
  if (!moves && newRdn.every((part, index) => part === rdn[index])) return undefined;
  return withinLimits(`${formatRdn(newRdn)},${moves ? wantedParent : parent}`);
}

/** A server might take a DN that no read could then use. */
function withinLimits(dn: string): string {
  const excess = dnExcess(dn);
  if (excess) throw new ObjectError(`its DN would have more than ${excess}`);
  return dn;
}

/** An entry whose new parent is not there stands aside if it has the name of a container above. */
function awaitingParent(space: Space, dn: string, key: string, id: string): string | undefined {
  if (key === dnKey(dn)) return undefined;
  if (isWithin(key, dn)) return interimDn(space, dn, id);
  throw new ObjectError(orphaned(space));
}

/** A name for an account to stand aside under, if the rules will then move it on by themselves. */
export function interimDn(space: Space, dn: string, unique: string): string | undefined {
  const [name] = namingAttributes(dn);
  const follows = space.outbound.flows.some((flow) => flow.to === name && !flow.once);
  if (!follows && !space.mirror) return undefined;
  const { rdn, parent } = splitDn(dn);
  const interim = rdn.map((part, index) =>
    index === 0 ? { ...part, value: `rejoin-${unique}` } : part,
  );
  return `${formatRdn(interim)},${parent}`;
}

/** The same write, with a number after the name that it gives, and that name cut to fit. */
export function withNumberedName(change: Change, number: number, maxLength?: number): Change {
  const dn = change.type === "rename" ? change.newDn : change.dn;
  const { rdn: [first, ...others] = [], parent } = splitDn(dn ?? "");
  if (!first) return change;
  const value = numberedName(first.value, number, maxLength);
  if (value === first.value) return change;
  const numberedDn = `${formatRdn([{ ...first, value }, ...others])},${parent}`;
  if (change.type === "rename") return { ...change, newDn: numberedDn };
  if (change.type !== "add") return change;
  const set = { ...change.set, [first.attribute.toLowerCase()]: [value] };
  return { ...change, dn: numberedDn, set };
}

/** Whether the rules put an account under another parent than the one it has. */
export function changesParent(dn: string | undefined, place = NO_VALUES): boolean {
  const [parent] = place;
  if (dn === undefined || !parent || parent === NO_PARENT) return false;
  return dnKey(parent) !== dnKey(splitDn(dn).parent);
}

/** The attributes that a DN takes its first part from. */
export function namingAttributes(dn: string): string[] {
  return splitDn(dn).rdn.map(({ attribute }) => attribute.toLowerCase());
}

/** What a rename does to the attributes that we stage: the old RDN's values give way to the new. */
export function setByRename(space: Space, attributes: Attributes, dn: string, newDn: string) {
  const set: Record<string, readonly Value[]> = {};
  const [before, after] = [splitDn(dn).rdn, splitDn(newDn).rdn];
  for (const { attribute } of [...before, ...after]) {
    const name = attribute.toLowerCase();
    const valueIn = (rdn: Rdn) => rdn.find((part) => part.attribute.toLowerCase() === name)?.value;
    const [was, is] = [valueIn(before), valueIn(after)];
    if (was === is || !(space.attributes.has(name) || space.mirror?.copies(name))) continue;
    const replaced = [was, is].map((value) => value && fold(value));
    const others = (attributes[name] ?? []).filter((old) => !replaced.includes(fold(old)));
    set[name] = is === undefined ? others : [is, ...others];
  }
  return set;
}

function namingValue(attribute: string, values: readonly Value[] | undefined): Value {
  const value = values?.[0];
  if (!value?.trim() || isBytes(value)) {
    throw new ObjectError(`${attribute} names the account, and there is no text for it`);
  }
  return value;
}

function checkedParent({ base }: Naming, dn: string): string {
  if (dn === NO_PARENT) throw new ObjectError("there is no value for its parent");
  if (
    parseDn(dn)
      .flat()
      .some(({ value }) => value.trim() === "")
  ) {
    throw new ObjectError(`a part of its parent ${dn} has no value`);
  }
  // An account outside the base would never be read back, and so would be made again.
  if (!isWithin(dn, base)) throw new ObjectError(`its parent ${dn} is outside ${base}`);
  return dn;
}
