import type { Change, Outcome } from "../../model/change.ts";
import { ObjectError } from "../../model/errors.ts";
import type { Attributes, Value } from "../../model/values.ts";
import { type Edit, END } from "../file/edits.ts";
import { done, type Modify, outcomesOf, type Revision, replacementsOf } from "../file/format.ts";
import { type Lines, lineEndOf, placeOf } from "../file/lines.ts";
import { quoteCell, spelledCells } from "./cells.ts";
import { type Header, newHeader, type Sheet } from "./header.ts";
import { formatValues, readValues } from "./lists.ts";
import type { Row } from "./rows.ts";
import { isHeader, readTable, shapeFault, valueIn, valuesIn } from "./table.ts";

interface Draft {
  readonly sheet: Sheet;
  readonly header: Header;
  /** The rows that hold each anchor that a change names. */
  readonly rows: Map<string, Row[]>;
  readonly added: Set<string>;
  readonly edits: Edit[];
}

export async function revise(
  lines: Lines,
  sheet: Sheet,
  changes: readonly Change[],
): Promise<Revision> {
  const rows = new Map<string, Row[]>(changes.map((change) => [anchorOf(change, sheet), []]));
  let found: Header | undefined;
  for await (const part of readTable(lines, sheet)) {
    found = part.header;
    for (const row of part.rows) {
      // A copy, since a slice of text would keep its whole chunk of the file in memory.
      rows
        .get(valueIn(row, found, sheet.anchor))
        ?.push({ ...row, text: structuredClone(row.text) });
    }
  }
  const header = found ?? newHeader(sheet);
  const draft: Draft = { sheet, header, rows, added: new Set(), edits: [] };
  const outcomes = outcomesOf(changes.entries(), (change) => apply(draft, change));
  if (!found && draft.edits.length > 0) {
    const text = header.cells.map((name) => quoteCell(name, header.delimiter));
    // It replaces the file, which has at most blank lines and a `sep=` line.
    draft.edits.unshift({ line: 1, remove: END - 1, insert: [text.join(header.delimiter)] });
  }
  return { edits: draft.edits, outcomes };
}

function anchorOf(change: Change, sheet: Sheet): string {
  return change.type === "add" ? (change.set[sheet.anchor]?.[0] ?? "").trim() : change.anchor;
}

function apply(draft: Draft, change: Change): Outcome {
  const anchor = anchorOf(change, draft.sheet);
  switch (change.type) {
    case "add":
      return add(draft, anchor, change.set);
    case "modify":
      return modify(draft, change);
    case "delete": {
      const row = onlyRow(draft, anchor);
      draft.edits.push({ line: row.line, remove: row.lineCount, insert: [] });
      return done(anchor);
    }
    case "rename":
      throw new ObjectError("A row has no name to change.");
  }
}

function add(draft: Draft, anchor: string, set: Attributes): Outcome {
  const { sheet, header } = draft;
  const label = sheet.labels.get(sheet.anchor);
  if (anchor === "") throw new ObjectError(`A new row needs a value for ${label}. Export one.`);
  if (draft.rows.get(anchor)?.length || draft.added.has(anchor)) {
    throw new ObjectError(`${sheet.location} already has a row with ${label} ${anchor}.`);
  }
  const { text, readBack } = fill(draft, new Array(header.cells.length).fill(""), set);
  draft.added.add(anchor);
  draft.edits.push({ line: END, remove: 0, insert: [text] });
  return done(anchor, set, readBack);
}

function modify(draft: Draft, change: Modify): Outcome {
  const { sheet, header } = draft;
  const { anchor } = change;
  const row = onlyRow(draft, anchor);
  const set = replacementsOf(change, (name) => valuesIn(row, header, sheet, name));
  const { text, readBack } = fill(draft, spelledCells(row, header.delimiter), set);
  if (sheet.anchor in set && readBack[sheet.anchor]?.[0] !== anchor) {
    throw new ObjectError(`${sheet.labels.get(sheet.anchor)} is the anchor, so it cannot change.`);
  }
  draft.edits.push({ line: row.line, remove: row.lineCount, insert: [text + lineEndOf(row.text)] });
  return done(anchor, set, readBack);
}

function onlyRow({ sheet, header, rows }: Draft, anchor: string): Row {
  const [row, twin] = rows.get(anchor) ?? [];
  const key = `${sheet.labels.get(sheet.anchor)} ${anchor}`;
  if (!row) throw new ObjectError(`${sheet.location} has no row with ${key}.`);
  const fault = twin
    ? `${key} is on line ${twin.line} too. Remove one.`
    : shapeFault(row.cells, header);
  if (fault) throw new ObjectError(`${placeOf(sheet.location, row.line)}: ${fault}`);
  return row;
}

/** Puts `set` into `cells`. Gives the row's text, and what a read will show of `set`. */
function fill({ sheet, header }: Draft, cells: string[], set: Attributes) {
  const readBack: Record<string, Value[]> = {};
  for (const [name, values] of Object.entries(set)) {
    const index = header.columns.get(name);
    if (index === undefined) throw new ObjectError(`No rule names the column ${name}.`);
    const separator = sheet.separators.get(name);
    const cell = formatValues(values, separator, sheet.labels.get(name) ?? name);
    cells[index] = quoteCell(cell, header.delimiter);
    if (cell !== "") readBack[name] = readValues(cell, separator);
  }
  if (isHeader(cells, header) || shapeFault(cells, header)) {
    throw new ObjectError("The row would read as a repeated header or a total.");
  }
  const text = cells.join(header.delimiter);
  if (text.length >= sheet.maxRowLength) {
    throw new ObjectError(`The row would reach the limit of ${sheet.maxRowLength} characters.`);
  }
  return { text, readBack };
}
