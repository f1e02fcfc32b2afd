import type { Entry } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import { NO_VALUES, type Value } from "../../model/values.ts";
import { changedAt } from "../changed-at.ts";
import { isMirrorBase } from "../mirrors.ts";
import { stampOfReferences } from "./active-directory-references.ts";
import type { Connection } from "./connection.ts";
import type { Field } from "./fields.ts";
import { decodeEntry } from "./ldapts-adapter.ts";
import type { Reading } from "./reading.ts";
import type { Scope } from "./scope.ts";
import { entryAt, unnamed } from "./search.ts";

/** An entry as the server shows it, whether or not it can be used. */
export interface Found {
  dn: string;
  anchors: readonly Value[];
  stamp?: string;
  /** The value of each of the scope's clocks. */
  clocks?: (Value | undefined)[];
  /** The attributes that hold an empty value, such as a group's placeholder. */
  withEmptyValue?: string[];
  readonly attributes: Record<string, readonly Value[]>;
  /** Attributes that Active Directory cut short, each with the index of its next value. */
  unfinished?: { readonly field: Field; readonly from: number }[];
}

const UNFINISHED_RANGE = /;range=\d+-(\d+)/i;

export function decodeFound(bytes: Buffer, scope: Scope): Found {
  const found: Found = { dn: "", anchors: NO_VALUES, attributes: {}, unfinished: undefined };
  found.dn = decodeEntry(bytes, scope.fields.find, (field, all, description) => {
    const last = description !== field.description && UNFINISHED_RANGE.exec(description)?.[1];
    if (last) found.unfinished = [...(found.unfinished ?? []), { field, from: Number(last) + 1 }];
    const values = all.includes("") ? all.filter(Boolean) : all;
    if (values !== all) found.withEmptyValue = [...(found.withEmptyValue ?? []), field.description];
    if (values.length === 0) return;
    if (scope.clocks.includes(field)) {
      found.clocks ??= [];
      found.clocks[scope.clocks.indexOf(field)] = values[0];
    }
    if (field === scope.anchor) found.anchors = decoded(values, scope.anchorReading);
    if (scope.stamps.includes(field)) found.stamp = [found.stamp ?? "", ...values].sort().at(-1);
    for (const key of field.keys) {
      const read = decoded(values, field.readings.get(key));
      if (read.length > 0) found.attributes[key] = read;
    }
  });
  return found;
}

function decoded(values: readonly Value[], reading: Reading | undefined): readonly Value[] {
  return reading ? values.flatMap((value) => reading.decode(value) ?? []) : values;
}

export function entryOf(found: Found, anchor: string, { references }: Scope): Entry {
  const { dn, attributes } = found;
  const stamp =
    references.length > 0
      ? (found.stamp ?? "") + stampOfReferences(attributes, references)
      : found.stamp;
  const entry =
    stamp === undefined ? { anchor, dn, attributes } : { anchor, dn, stamp, attributes };
  const time = found.clocks && changedAt(found.clocks);
  return time === undefined ? entry : { ...entry, changedAt: time };
}

export function anchorOf(found: Found | undefined): string | undefined {
  return found?.anchors.length === 1 ? found.anchors[0] : undefined;
}

/** The entry at `dn`, unless there is none that a read of the scope would show. */
export async function lookUp(
  connection: Connection,
  scope: Scope,
  dn: string,
  attributes: readonly string[],
): Promise<Found | undefined> {
  if (isMirrorBase(scope, dn)) return undefined;
  const found = await searchOne(connection, scope, dn, attributes);
  if (found?.unfinished) await finishRanges(connection, scope, found);
  return found;
}

/** The entry at `dn`, which must be the one with this anchor. Throws `ObjectError`. */
export async function lookUpOurs(
  connection: Connection,
  scope: Scope,
  dn: string,
  anchor: string,
  attributes: readonly string[] = [],
): Promise<Found> {
  const found = await lookUp(connection, scope, dn, [scope.anchor.description, ...attributes]);
  if (!found || anchorOf(found) !== anchor) throw new ObjectError(notOursAnyMore(dn));
  return found;
}

export function notOursAnyMore(dn: string | undefined): string {
  return `The entry that was read is no longer at ${dn}, so nothing there was touched.`;
}

/** Reads the rest of each attribute that came in part. */
export async function finishRanges(connection: Connection, scope: Scope, found: Found) {
  for (const { field, from } of found.unfinished ?? []) {
    const rest = await readRanges(connection, scope, found.dn, field, from);
    for (const key of field.keys) {
      found.attributes[key] = [...new Set(rest.concat(found.attributes[key] ?? []))];
    }
  }
}

async function readRanges(
  connection: Connection,
  scope: Scope,
  dn: string,
  field: Field,
  from: number,
): Promise<readonly Value[]> {
  const part = await searchOne(connection, scope, dn, [`${field.description};range=${from}-*`]);
  const values = valuesOf(part, field);
  const next = part?.unfinished?.[0]?.from ?? Number.POSITIVE_INFINITY;
  if (!values || next <= from) {
    const problem = `${connection.url} gave only the first ${from} values of ${field.description}`;
    throw new RejoinError(
      `${problem} in ${unnamed(dn)}. It may have changed meanwhile: run again.`,
    );
  }
  if (!part?.unfinished) return values;
  return values.concat(await readRanges(connection, scope, dn, field, next));
}

function valuesOf(found: Found | undefined, field: Field): readonly Value[] | undefined {
  return found?.attributes[field.keys[0] ?? ""];
}

async function searchOne(
  connection: Connection,
  scope: Scope,
  dn: string,
  attributes: readonly string[],
): Promise<Found | undefined> {
  const bytes = await entryAt(connection, { dn, filter: scope.filter, attributes });
  return bytes && decodeFound(bytes, scope);
}
