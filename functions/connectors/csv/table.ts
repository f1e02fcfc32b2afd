import { RejoinError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import type { Lines } from "../file/lines.ts";
import { readCell } from "./cells.ts";
import { findHeader, type Header, MAX_HEADER_LINE, type Sheet } from "./header.ts";
import { readValues } from "./lists.ts";
import { type Row, readRows } from "./rows.ts";

const TOTAL_LABEL = /^(grand |sub-?)?totals?(:.*| .*\d.*)?$/i;

export interface TablePart {
  readonly header: Header;
  readonly rows: readonly Row[];
}

/** The rows that stand for objects, in batches. A blank file gives no batch. */
export async function* readTable(lines: Lines, sheet: Sheet): AsyncIterable<TablePart> {
  const batches = lines[Symbol.asyncIterator]();
  try {
    const head = await takeHead(batches);
    const header = findHeader(head, sheet);
    if (!header && head.length <= MAX_HEADER_LINE) return;
    if (!header) {
      throw new RejoinError(
        `${sheet.location} has no header in its first ${MAX_HEADER_LINE} lines. Remove the empty rows at its top.`,
      );
    }
    const body = resume(head.slice(header.line - 1), batches);
    for await (const rows of readRows(body, header.line, header, sheet.maxRowLength)) {
      yield { header, rows: rows.filter((row) => !isEmpty(row) && !isHeader(row.cells, header)) };
    }
  } finally {
    await batches.return?.();
  }
}

/** Empty when the row has none. */
export function valueIn(row: Row, header: Header, attribute: string): Value {
  return readCell(cellIn(row, header, attribute));
}

export function valuesIn(row: Row, header: Header, sheet: Sheet, attribute: string): Value[] {
  return readValues(cellIn(row, header, attribute), sheet.separators.get(attribute));
}

function cellIn(row: Row, header: Header, attribute: string): string {
  return row.cells[header.columns.get(attribute) ?? -1] ?? "";
}

/** Why these cells cannot be taken for an object's, if they cannot. */
export function shapeFault(cells: readonly string[], header: Header): string | undefined {
  if (isTotal(cells)) return "the row looks like a report's total, not an object. Remove it.";
  const expected = header.cells.length;
  if (cells.length === expected) return undefined;
  const advice =
    cells.length > expected ? "Quote any cell that holds a delimiter." : "Complete it.";
  return `the row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} where the header has ${expected}. ${advice}`;
}

async function takeHead(batches: AsyncIterator<readonly string[]>): Promise<string[]> {
  let head: string[] = [];
  while (head.length <= MAX_HEADER_LINE) {
    const next = await batches.next();
    if (next.done) break;
    head = head.concat(next.value);
  }
  return head;
}

async function* resume(head: readonly string[], batches: AsyncIterator<readonly string[]>): Lines {
  yield head;
  yield* { [Symbol.asyncIterator]: () => batches };
}

/** It would otherwise become a person called Total, with an account. */
function isTotal(cells: readonly string[]): boolean {
  const label = cells.findIndex((cell) => cell !== "");
  if (!TOTAL_LABEL.test(cells[label] ?? "")) return false;
  return cells.slice(label + 1).every((cell) => !/\p{L}/u.test(cell));
}

function isEmpty({ cells }: Row): boolean {
  return cells.every((cell) => cell.trim() === "");
}

/** Paged reports and joined files repeat it. */
export function isHeader(cells: readonly string[], header: Header): boolean {
  return header.cells.every((name, index) => cells[index]?.trim() === name.trim());
}
