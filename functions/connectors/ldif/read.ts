import { parseDn } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { CLOCKS, changedAt } from "../changed-at.ts";
import type { Page } from "../contract.ts";
import { type Lines, placeOf } from "../file/lines.ts";
import { holds } from "../mirrors.ts";
import { readBlocks } from "./blocks.ts";
import { readValue } from "./fields.ts";
import { type LdifRecord, parseRecord } from "./records.ts";
import { anchorOf, attributesOf, hasClass, lookupIn, namesRead, type Scope } from "./scope.ts";

export async function* readPages(
  lines: Lines,
  location: string,
  scopes: readonly Scope[],
): AsyncIterable<Page> {
  for await (const blocks of readBlocks(lines, location)) {
    const records = blocks.flatMap((block) => parseRecord(block, location) ?? []);
    for (const scope of scopes) {
      const page = pageOf(records, scope);
      if (page.entries.length + page.rejects.length > 0) yield page;
    }
  }
}

function pageOf(records: readonly LdifRecord[], scope: Scope): Page {
  const entries = [];
  const rejects = [];
  for (const record of records) {
    try {
      const entry = entryOf(record, scope);
      if (entry) entries.push(entry);
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      rejects.push(`${placeOf(scope.location, record.dn.line)}: ${error.message}`);
    }
  }
  return { type: scope.type, entries, rejects };
}

function entryOf(record: LdifRecord, scope: Scope) {
  const values = lookupIn(record.fields);
  if (!hasClass(values, scope.classes[0])) return undefined;
  const dn = readValue(record.dn);
  parseDn(dn); // A broken DN would otherwise pass for one outside the base, and so for a leaver.
  if (!holds(scope, dn)) return undefined;
  const attributes = attributesOf(values, namesRead(record.fields, scope));
  const entry = { anchor: anchorOf(dn, values, scope), dn, attributes, line: record.dn.line };
  if (!scope.timed) return entry;
  return { ...entry, changedAt: changedAt(CLOCKS.map((name) => values(name.toLowerCase())[0])) };
}
