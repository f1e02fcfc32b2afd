import type { Entry } from "../../model/change.ts";
import { checkDn } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { CLOCKS, changedAt } from "../changed-at.ts";
import type { Page } from "../contract.ts";
import { type Lines, placeOf } from "../file/lines.ts";
import { holds } from "../mirrors.ts";
import { type Block, readBlocks } from "./blocks.ts";
import { type Field, readValue } from "./fields.ts";
import { type LdifRecord, parseRecord } from "./records.ts";
import {
  anchorOf,
  attributesOf,
  hasClass,
  lookupIn,
  namesRead,
  passesFilter,
  type Scope,
  withLock,
} from "./scope.ts";

export interface Readable {
  readonly dn: Field;
  readonly fields: readonly Field[];
  /** Stands in for its DN as the anchor of last resort. */
  readonly firstName?: string;
  /** The file that the line of its DN is in. */
  readonly location?: string;
}

export async function* readRecords(lines: Lines, location: string): AsyncIterable<LdifRecord[]> {
  for await (const blocks of readBlocks(lines, location)) yield recordsIn(blocks, location);
}

function recordsIn(blocks: readonly Block[], location: string): LdifRecord[] {
  return blocks
    .map((block) => parseRecord(block, location))
    .filter((record) => record !== undefined);
}

/** An entry that is too long may be of any type, so each is told of it. */
export async function* readFile(
  lines: Lines,
  location: string,
  scopes: readonly Scope[],
): AsyncIterable<Page> {
  for await (const blocks of readBlocks(lines, location)) {
    const usable = blocks.filter(({ excess }) => !excess);
    yield* readPages([recordsIn(usable, location)], scopes);
    const rejects = blocks.flatMap(({ excess }) => excess ?? []);
    if (rejects.length > 0) yield* scopes.map(({ type }) => ({ type, entries: [], rejects }));
  }
}

export async function* readPages(
  batches: AsyncIterable<readonly Readable[]> | Iterable<readonly Readable[]>,
  scopes: readonly Scope[],
): AsyncIterable<Page> {
  for await (const records of batches) {
    for (const scope of scopes) {
      const page = pageOf(records, scope);
      if (page.entries.length + page.rejects.length > 0) yield page;
    }
  }
}

export function pageOf(records: readonly Readable[], scope: Scope): Page {
  const entries = [];
  const rejects = [];
  for (const record of records) {
    try {
      const entry = entryOf(record, scope);
      if (entry) entries.push(entry);
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      const place = placeOf(record.location ?? scope.location, record.dn.line);
      rejects.push(`${place}: ${error.message}`);
    }
  }
  return { type: scope.type, entries, rejects };
}

function entryOf(record: Readable, scope: Scope): (Entry & { line: number }) | undefined {
  const values = lookupIn(record.fields);
  if (!hasClass(values, scope.classes[0])) return undefined;
  const dn = readValue(record.dn);
  checkDn(dn); // A broken DN would otherwise pass for one outside the base, and so for a leaver.
  if (!holds(scope, dn) || !passesFilter(values, scope)) return undefined;
  const attributes = withLock(attributesOf(values, namesRead(record.fields, scope)), values, scope);
  const anchor = anchorOf(dn, values, scope, record.firstName);
  const entry = { anchor, dn, attributes, line: record.dn.line };
  if (!scope.timed) return entry;
  return { ...entry, changedAt: changedAt(CLOCKS.map((name) => values(name.toLowerCase())[0])) };
}
