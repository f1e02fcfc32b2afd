import { ObjectError } from "../../model/errors.ts";
import { MOST_PIECES } from "../../model/limits.ts";
import type { Attributes, Value } from "../../model/values.ts";
import { type Edit, END } from "../file/edits.ts";
import { lengthOf } from "../file/lines.ts";
import { REQUIRED_MEMBERS } from "../required-members.ts";
import { MAX_RECORD_LENGTH } from "./blocks.ts";
import { type Field, formatField, readValue } from "./fields.ts";
import type { LdifRecord } from "./records.ts";
import { fieldsNamed, hasClass, type Lookup, type Scope } from "./scope.ts";

/** It leaves the reader room for the DN and for comments. */
const MOST_LINES = 0.9 * MOST_PIECES;

/** An entry as a batch of changes leaves it. */
export interface Draft {
  /** Absent for a new one. */
  readonly record?: LdifRecord;
  dn: string;
  /** Those to its attributes. */
  edits: readonly Edit[];
  fate: "stays" | "goesLast" | "deleted";
}

/** The lines of a new entry's attributes. */
export function formatEntry(set: Attributes, values: Lookup, scope: Scope): string[] {
  const lines = formatAttribute("objectclass", values, scope);
  for (const name in set) if (name !== "objectclass") formatAttribute(name, values, scope, lines);
  for (const name of REQUIRED_MEMBERS.keys()) {
    if (!(name in set)) formatAttribute(name, values, scope, lines);
  }
  checkSize(lengthOf(lines), lines.length);
  return lines;
}

/** Each attribute stays where its first value was; a new one goes last. No other line changes. */
export function replaceAttributes(
  fields: readonly Field[],
  names: readonly string[],
  values: Lookup,
  scope: Scope,
): Edit[] {
  const last = fields.at(-1);
  const end = last ? last.line + last.lineCount : END;
  let length = lengthOf(fields.map(({ text }) => text));
  let lineCount = lineCountOf(fields);
  const edits = names.flatMap((name) => {
    const insert = formatAttribute(name, values, scope);
    const old = fieldsNamed(fields, name);
    length += lengthOf(insert) - lengthOf(old.map(({ text }) => text));
    lineCount += insert.length - lineCountOf(old);
    if (old.length === 0) return [{ line: end, remove: 0, insert }];
    return old.map((field, index) => replaceField(field, index === 0 ? insert : []));
  });
  checkSize(length, lineCount);
  return edits;
}

/** What becomes of the lines that the entry has now. */
export function editsInPlace({ record, dn, edits, fate }: Draft): readonly Edit[] {
  if (!record) return [];
  const { line } = record.dn;
  if (fate !== "stays") return [{ line, remove: record.lastLine - line + 1, insert: [] }];
  if (dn === readValue(record.dn)) return edits;
  return edits.concat(replaceField(record.dn, formatField("dn", dn)));
}

/** The whole entry, at the end of the file. */
export function appended({ record, dn, edits }: Draft): Edit {
  const kept = record ? linesKept(record, edits) : [];
  const inserts = edits.map((edit) => edit.insert).filter((lines) => lines.length > 0);
  const insert = formatField("dn", dn).concat(kept, ...inserts, "");
  return { line: END, remove: 0, insert };
}

function linesKept({ fields }: LdifRecord, edits: readonly Edit[]): string[] {
  const replaced = new Set(edits.map(({ line }) => line));
  return fields.filter(({ line }) => !replaced.has(line)).map(({ text }) => text);
}

function replaceField({ line, lineCount }: Field, insert: readonly string[]): Edit {
  return { line, remove: lineCount, insert };
}

/** Adds to `lines`, since `flatMap` would take a third of the time of a whole write. */
function formatAttribute(
  name: string,
  values: Lookup,
  scope: Scope,
  lines: string[] = [],
): string[] {
  const label = name === "objectclass" ? "objectClass" : (scope.attributes.get(name) ?? name);
  for (const value of withPlaceholder(name, values)) {
    for (const line of formatField(label, value)) lines.push(line);
  }
  return lines;
}

function withPlaceholder(name: string, values: Lookup): readonly Value[] {
  const found = values(name);
  const groupClass = REQUIRED_MEMBERS.get(name);
  return found.length === 0 && groupClass && hasClass(values, groupClass) ? [""] : found;
}

function lineCountOf(fields: readonly Field[]): number {
  return fields.reduce((sum, { lineCount }) => sum + lineCount, 0);
}

/** Half the reader's limit, so that what is written stays readable however it is folded. */
function checkSize(length: number, lineCount: number): void {
  if (lineCount > MOST_LINES) {
    throw new ObjectError(`the entry would be longer than ${MOST_LINES} lines.`);
  }
  if (length <= MAX_RECORD_LENGTH / 2) return;
  throw new ObjectError(`the entry would be longer than ${MAX_RECORD_LENGTH / 2} characters.`);
}
