import type { Flow } from "../../config/rules.ts";
import type { IdentityType, Mirror, Space } from "../../config/topology.ts";
import { dnKey, formatDn, isWithin, parseDn, splitDn } from "../../model/dn.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { isFact } from "../../model/facts.ts";
import { LOCK } from "../../model/locks.ts";
import { PLACE } from "../../model/mirror.ts";
import { oncePer } from "../../model/once-per.ts";
import { type StagedObject, withKey } from "../../model/records.ts";
import { remembered } from "../../model/remembered.ts";
import { type Attributes, isBytes, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import { locksByFlow } from "./locks.ts";

// In the metaverse, a DN inside the mirrored tree ends in this in place of its base.
const BASE = "{base}";
/** Text that only looks like that gets one more `!` on the way in, and loses it on the way out. */
const LOOKALIKE = /\{base\}!*$/;
const UNIQUE_IDENTIFIER = /#'[01]*'B$/;
const PLACE_NAMES: readonly string[] = Object.values(PLACE);

const copiesIn = oncePer((mirror: Mirror) => copying((value) => relative(mirror, value)));
const copiesOut = oncePer((mirror: Mirror) => copying((value) => absolute(mirror, value)));

/** A space's imports. In a mirror there is one for each attribute in any of these sets. */
export function importsOf(space: Space, ...sets: (object | undefined)[]): readonly Flow[] {
  const { mirror, inbound } = space;
  if (!mirror || !inbound.copiesAll) return inbound.flows;
  return withCopies(inbound.flows, sets, mirror.copies, copiesIn(mirror));
}

/** A space's exports, likewise. An attribute that no source copies is left alone. */
export function exportsOf(
  type: IdentityType,
  space: Space,
  ...sets: (object | undefined)[]
): readonly Flow[] {
  const { mirror, outbound } = space;
  if (!mirror || !outbound.copiesAll) return outbound.flows;
  const isCopied = (name: string) =>
    mirror.copies(name) &&
    !(name === LOCK && locksByFlow(space)) &&
    !type.attributes.get(name)?.refersTo.length &&
    type.spaces.some((source) => source.inbound.copiesAll && source.mirror?.copies(name));
  return withCopies(outbound.flows, sets, isCopied, copiesOut(mirror));
}

/** The values of a mirrored source's entry that name others in its tree. */
export function dnsCopiedFrom(
  { mirror, inbound }: Space,
  attributes: Attributes,
): readonly Value[] {
  if (!mirror || !inbound.copiesAll) return NO_VALUES;
  return Object.values(attributes).flatMap((values) =>
    values.filter((value) => liesWithin(value, mirror.base)),
  );
}

/** The key of the DN that an entry has once all above it are in their places. */
export function finalKey({ base }: Mirror, values: Attributes): string {
  return dnKey(`${values[PLACE.path]?.[0]},${base}`);
}

/**
 * An entry that still names others by the DNs that they had is taken to mean them. In a two-way
 * mirror its dead DNs would otherwise be copied over the other side's live ones.
 */
export function following(
  space: Space,
  object: StagedObject,
  moves: ReadonlyMap<string, string>,
): StagedObject {
  const { mirror, inbound, outbound } = space;
  if (!mirror || !inbound.copiesAll || !outbound.copiesAll) return object;
  const moved = (dn: Value) => (liesWithin(dn, mirror.base) && moves.get(dnKey(dn))) || dn;
  let { ownWord } = object;
  for (const [name, values] of Object.entries({ ...object.attributes, ...ownWord })) {
    const meant = [...new Set(values.map((value) => withDn(value, moved)))];
    if (mirror.copies(name) && !sameValues(meant, values)) ownWord = withKey(ownWord, name, meant);
  }
  return ownWord === object.ownWord ? object : { ...object, ownWord };
}

/** Where an entry belongs. Nothing while its parent is not there, if that is mirrored too. */
export function mirroredDn(
  mirror: Mirror,
  values: Attributes,
  nameOf: (id: string) => string | undefined,
): string | undefined {
  const [rdn] = values[PLACE.rdn] ?? NO_VALUES;
  const [parentId] = values[PLACE.parent] ?? NO_VALUES;
  const above = values[PLACE.path]?.[0]?.split(",").slice(1) ?? [];
  const parent =
    parentId && above.length > 0 ? nameOf(parentId) : [...above, mirror.base].join(",");
  return rdn && parent ? `${rdn},${parent}` : undefined;
}

export function orphaned({ connector }: Space): string {
  return `its parent is not in ${connector}, since it could not be made or is out of scope`;
}

/** A server may escape and space a DN in its own way, but a name in another case is a new name. */
export function isOtherName(dn: string, other: string): boolean {
  if (dn === other) return false;
  const nameIn = (text: string) => splitDn(text).rdn.map((part) => part.value);
  return dnKey(dn) !== dnKey(other) || !sameValues(nameIn(dn), nameIn(other));
}

function withCopies(
  stated: readonly Flow[],
  sets: readonly (object | undefined)[],
  isCopied: (name: string) => boolean,
  copyOf: (name: string) => Flow,
): Flow[] {
  const flows = [...stated];
  const seen = new Set([...PLACE_NAMES, ...stated.map((flow) => flow.to)]);
  for (const set of sets) {
    for (const to in set) {
      if (seen.has(to) || isFact(to) || !isCopied(to)) continue;
      seen.add(to);
      flows.push(copyOf(to));
    }
  }
  return flows;
}

/** Gives the flow that copies an attribute. Each entry asks for much the same ones. */
function copying(rebase: (value: Value) => Value): (name: string) => Flow {
  return remembered((to) => ({
    to,
    inputs: [to],
    sources: [to],
    evaluate: (attributes) => attributes[to]?.map((value) => withDn(value, rebase)) ?? NO_VALUES,
    once: false,
    unique: false,
    secret: false,
  }));
}

/** Changes a value, but for the bit string that may follow the DN in a `uniqueMember`. */
function withDn(value: Value, change: (dn: Value) => Value): Value {
  const suffix = value.endsWith("'B") ? UNIQUE_IDENTIFIER.exec(value)?.[0] : undefined;
  return suffix ? change(value.slice(0, -suffix.length)) + suffix : change(value);
}

function relative({ base }: Mirror, value: Value): Value {
  if (LOOKALIKE.test(value)) return `${value}!`;
  if (!liesWithin(value, base)) return value;
  if (value.endsWith(base)) return value.slice(0, -base.length) + BASE;
  if (!isDn(value)) return value;
  const inner = formatDn(parseDn(value).slice(0, -parseDn(base).length));
  return inner === "" ? BASE : `${inner},${BASE}`;
}

function absolute({ base }: Mirror, value: Value): Value {
  if (value.endsWith(BASE)) return value.slice(0, -BASE.length) + base;
  return LOOKALIKE.test(value) ? value.slice(0, -1) : value;
}

function liesWithin(value: Value, base: string): boolean {
  return value.includes("=") && !isBytes(value) && isWithin(value, base);
}

function isDn(text: string): boolean {
  return unlessFaulty(() => parseDn(text)) !== undefined;
}
