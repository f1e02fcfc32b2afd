import { RejoinError } from "../../model/errors.ts";
import { placeOf } from "../file/lines.ts";
import type { Block, Unfolded } from "./blocks.ts";
import { type Field, parseField } from "./fields.ts";

/** An entry as the file spells it. */
export interface LdifRecord {
  readonly dn: Field;
  readonly fields: readonly Field[];
  /** The number of its last line, counting the blank line after it. */
  readonly lastLine: number;
}

/** A record, taken apart as far as all kinds are alike. */
export interface Outline {
  readonly dn: Field;
  readonly controls: readonly Field[];
  /** An entry that stands by itself is one to add. */
  readonly changeType?: Field;
  readonly body: readonly Unfolded[];
}

/** Besides entries, ldapsearch prints referrals and its result. */
const SEARCH_OUTPUT = /^(ref|search|result):/;
const FAILED_SEARCH = /^result: *([1-9].*)/;
const VERSION = /^version: *1 *$/i;
/** These names are special only right after the DN: a changelog's entries have a `changeType`. */
const CONTROL = /^control:/i;
const CHANGE_TYPE = /^changetype:/i;

/** Nothing when the block holds no entry. A fault fails the read, since it may hide entries. */
export function parseRecord(block: Block, location: string): LdifRecord | undefined {
  const outline = outlineOf(block, location);
  if (!outline) return undefined;
  const { dn, changeType } = outline;
  if (changeType && changeType.content.toLowerCase() !== "add") {
    const advice = "Give a file of whole entries, or name this one as the `path` of a `feed`.";
    throw fault(location, changeType, `this is a change record. ${advice}`);
  }
  return { dn, fields: entryFields(outline, location), lastLine: block.lastLine };
}

export function outlineOf(block: Block, location: string): Outline | undefined {
  const { lines, excess } = block;
  if (excess) throw new RejoinError(excess);
  let next = isVersionLine(lines[0]?.text ?? "") ? 1 : 0;
  const first = lines[next++];
  if (!first) return undefined;
  if (SEARCH_OUTPUT.test(first.text)) {
    checkSearchOutput(block, location);
    return undefined;
  }
  const dn = parseField(first);
  if (dn?.name !== "dn") {
    throw fault(location, first, 'expected "dn:" or "version: 1". A record has no blank lines.');
  }
  function take(pattern: RegExp): Field | undefined {
    const line = lines[next];
    if (!line || !pattern.test(line.text)) return undefined;
    next++;
    return fieldOf(line, location);
  }
  const controls: Field[] = [];
  for (let control = take(CONTROL); control; control = take(CONTROL)) controls.push(control);
  return { dn, controls, changeType: take(CHANGE_TYPE), body: lines.slice(next) };
}

export function isVersionLine(text: string): boolean {
  return VERSION.test(text);
}

export function entryFields({ dn, body }: Outline, location: string): Field[] {
  if (body.length === 0) throw fault(location, dn, "the entry is empty. Was it cut short?");
  return body.map((line) => fieldOf(line, location));
}

/** A line after the DN. */
export function fieldOf(line: Unfolded, location: string): Field {
  const field = parseField(line);
  if (!field) {
    throw fault(location, line, 'expected "name: value". A continued line starts with a space.');
  }
  if (field.name === "dn") throw missingBlankLine(location, line);
  return field;
}

export function fault(location: string, { line }: { line: number }, message: string): RejoinError {
  return new RejoinError(`${placeOf(location, line)}: ${message}`);
}

function checkSearchOutput(block: Block, location: string): void {
  for (const line of block.lines) {
    if (parseField(line)?.name === "dn") throw missingBlankLine(location, line);
    const result = FAILED_SEARCH.exec(line.text)?.[1];
    if (!result) continue;
    const cause = `the search that made this file ended in ${JSON.stringify(result)}`;
    throw fault(location, line, `${cause}, so entries may be missing. Export it again.`);
  }
}

function missingBlankLine(location: string, at: { line: number }): RejoinError {
  return fault(location, at, "a blank line, with no spaces in it, must come before this entry.");
}
