import type { Flow, Reference } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import type { Ask } from "../../model/approval.ts";
import type { Change, Edit } from "../../model/change.ts";
import { fact } from "../../model/facts.ts";
import type { Hazard, HazardKind } from "../../model/hazard.ts";
import { digestOf } from "../../model/ids.ts";
import { type StagedObject, unlessEmpty } from "../../model/records.ts";
import { type Attributes, except, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import type { Difference } from "../accounts/export-flow.ts";
import { editBetween, isList, isMembership } from "../accounts/members.ts";
import { namingAttributes } from "../accounts/naming.ts";
import { nameKey } from "../joining/terms.ts";
import { heldIn, without } from "../staging/echo.ts";
import { someOf } from "./excerpts.ts";
import { isWatched } from "./verdicts.ts";

/** What a task may carry to say that a loss was approved already, or is no loss at all. */
export const excuse = {
  departure: "departure",
  withdrawn: (attribute: string) => `withdrawn/${attribute}`,
  formerName: (space: Space, name: string) => `name/${nameKey(space, name)}`,
  formerKey: (value: Value) => `key/${value}`,
  /** For the rest of a change that was released, and takes several writes. */
  released: (attribute: string) => `released/${attribute}`,
  renaming: "renaming",
  /** For a computed group: this member's departure was approved. */
  formerMember: (id: string) => `member/${id}`,
};

/** An account, how it should change, and the excuses that came with the task. */
export interface Situation {
  readonly space: Space;
  readonly object: StagedObject;
  readonly difference: Difference;
  readonly excuses: readonly string[];
}

interface Loss {
  readonly kind: "cleared" | "removed" | "overwritten";
  readonly attribute: string;
  readonly values: readonly Value[];
  readonly reference?: Reference;
  /** What takes the place of values that are overwritten. */
  readonly wanted?: readonly Value[];
}

export function hazardsOf(situation: Situation): Hazard[] {
  const { difference, excuses } = situation;
  // The account is disabled already, and was counted for that.
  if (difference.kind === "disable" && difference.newDn) return [];
  if (difference.kind !== "update") {
    const kind = difference.kind === "delete" ? "deleted" : "disabled";
    return excuses.includes(excuse.departure) ? [] : [{ kind, weight: 1, fingerprint: "" }];
  }
  const hazards: Hazard[] = [];
  const { newDn } = difference;
  if (newDn && !excuses.includes(excuse.renaming)) {
    hazards.push({
      kind: "renamed",
      weight: 1,
      fingerprint: digestOf(newDn),
      detail: `to ${newDn}`,
    });
  }
  const losses = lossesIn(situation, difference);
  for (const kind of ["cleared", "removed", "overwritten"] as const) {
    const lost = losses.filter((loss) => loss.kind === kind);
    if (lost.length === 0) continue;
    const weight = kind === "removed" ? lost.flatMap((loss) => loss.values).length : lost.length;
    const detail = lost.map((loss) => describeLoss(situation.space, loss)).join("; ");
    hazards.push({ kind, weight, fingerprint: digestOf(JSON.stringify(lost)), detail });
  }
  return hazards;
}

/** What approvers have granted does not stop at the brake as well. */
export function excusesFor(asks: readonly Ask[], { dn }: StagedObject): string[] {
  return asks.flatMap(({ name, values, answer }) => {
    if (answer !== "granted") return [];
    if (name === fact.event) return values[0] === "delete" ? excuse.departure : [];
    const renames = name === fact.parent || (dn && namingAttributes(dn).includes(name));
    return [excuse.released(name), ...(renames ? [excuse.renaming] : [])];
  });
}

function describeLoss(space: Space, { attribute, values, wanted }: Loss): string {
  const name = space.attributes.get(attribute) ?? attribute;
  if (space.secrets.includes(attribute)) return `${name} (secret)`;
  return wanted
    ? `${name} ${someOf(values)} → ${someOf(wanted)}`
    : `${name} loses ${someOf(values)}`;
}

/** The excuses that would each release a held loss of a reference. */
export function awaitedExcuses(situation: Situation, held: readonly HazardKind[]): string[] {
  const { space, difference } = situation;
  if (difference.kind !== "update" || held.length === 0) return [];
  return lossesIn(situation, difference).flatMap(({ kind, reference, values }) =>
    reference && held.includes(kind) ? values.map((name) => excuseFor(space, reference, name)) : [],
  );
}

export interface NextWrite {
  readonly change: Change;
  /** The lists that it leaves short of what is permitted. */
  readonly partial?: readonly string[];
}

/** The next write to an account: all that is wanted, less what the brake holds. */
export function permittedWrite(
  situation: Situation,
  held: readonly HazardKind[],
): NextWrite | undefined {
  const { difference, object } = situation;
  const { anchor, dn } = object;
  if (difference.kind === "delete") {
    return held.includes("deleted") ? undefined : { change: { type: "delete", anchor, dn } };
  }
  if (difference.kind === "disable") {
    const { set, newDn } = difference;
    if (dn && newDn) return { change: { type: "rename", anchor, dn, newDn } };
    return held.includes("disabled") ? undefined : { change: { type: "modify", anchor, dn, set } };
  }
  const { newDn } = difference;
  const set: Record<string, readonly Value[]> = { ...difference.set };
  const waiting = dn && newDn ? namingAttributes(dn) : [];
  for (const { kind, attribute, values } of held.length > 0
    ? lossesIn(situation, difference)
    : []) {
    if (!held.includes(kind)) continue;
    if (kind === "overwritten") waiting.push(attribute);
    set[attribute] = (set[attribute] ?? NO_VALUES).concat(values);
    if (sameValues(set[attribute], heldIn(object, attribute))) waiting.push(attribute);
  }
  const permitted = without(set, waiting);
  if (permitted) return modification(object, difference.flows, permitted);
  // A rename is the likeliest write to be refused, so it comes last and keeps nothing else waiting.
  return dn && newDn && !held.includes("renamed")
    ? { change: { type: "rename", anchor, dn, newDn } }
    : undefined;
}

function modification(object: StagedObject, flows: readonly Flow[], all: Attributes): NextWrite {
  const { anchor, dn, attributes } = object;
  const set = { ...all };
  const edits: Record<string, Edit> = {};
  const partial = [];
  for (const flow of flows) {
    const { to } = flow;
    if (!all[to] || !isList(flow, attributes[to], all[to])) continue;
    const { edit, isPartial } = editBetween(attributes[to], all[to]);
    delete set[to];
    edits[to] = edit;
    if (isPartial) partial.push(to);
  }
  const change = { type: "modify", anchor, dn, set, edits: unlessEmpty(edits) } as const;
  return { change, partial: partial.length > 0 ? partial : undefined };
}

function lossesIn(situation: Situation, { set, flows }: Difference & { kind: "update" }): Loss[] {
  return flows.flatMap((flow) => {
    const wanted = set[flow.to];
    return (
      (wanted && (lossIn(situation, flow, wanted) ?? overwriting(situation, flow, wanted))) ?? []
    );
  });
}

function lossIn(
  { space, object, difference, excuses }: Situation,
  flow: Flow,
  wanted: readonly Value[],
): Loss | undefined {
  const attribute = flow.to;
  const held = heldIn(object, attribute);
  const namesMembers = flow.reference !== undefined || isMembership(attribute);
  if (!namesMembers && wanted.length >= (flow.secret ? 1 : held.length)) return;
  if (difference.kind === "update" && difference.enables && space.disabled[attribute]) return;
  const excused = new Set(excuses);
  if (excused.has(excuse.released(attribute))) return;
  if (flow.inputs.some((name) => excused.has(excuse.withdrawn(name)))) return;
  const lost = except(held, wanted);
  if (!namesMembers) return { kind: "cleared", attribute, values: lost };
  // One reference in place of another, such as a new manager, takes nothing away. Nor do as many
  // names as before, where they are only text and a rename cannot be told from a replacement.
  if (flow.reference ? held.length === 1 && wanted.length === 1 : wanted.length >= held.length)
    return;
  const { reference } = flow;
  const values = lost.filter((name) => !excused.has(excuseFor(space, reference, name)));
  const kind = held.length === 1 && wanted.length === 0 ? "cleared" : "removed";
  return values.length > 0 ? { kind, attribute, values, reference } : undefined;
}

function overwriting(
  { space, object, difference, excuses }: Situation,
  flow: Flow,
  wanted: readonly Value[],
): Loss | undefined {
  const { to: attribute, reference } = flow;
  const held = object.attributes[attribute];
  if (!isWatched(space.brake, "overwritten") || !held) return;
  if (excuses.includes(excuse.released(attribute))) return;
  if (wanted.length === 0 || (difference.kind === "update" && difference.enables)) return;
  if (flow.inputs.some((name) => excuses.includes(excuse.withdrawn(name)))) return;
  const excused = new Set(excuses);
  const values = except(held, wanted).filter(
    (name) => !reference || !excused.has(excuseFor(space, reference, name)),
  );
  if (values.length === 0) return undefined;
  return { kind: "overwritten", attribute, values, wanted: except(wanted, held) };
}

function excuseFor(space: Space, reference: Reference | undefined, name: Value): string {
  return reference?.by ? excuse.formerKey(name) : excuse.formerName(space, name);
}
