import { cellIfFits, textOfCell } from "./cells.ts";
import type { Column, Row } from "./dialect.ts";

// The parts of a composite anchor are joined by a bar. A bar or backslash in one gets a backslash.
const SPECIAL = /[|\\]/g;
const PART = /((?:[^|\\]|\\[|\\])*)\|/gy;

/** From a row that starts with the key. Nothing if part of it is NULL, or all of it is empty. */
export function anchorOf(key: readonly Column[], row: Row): string | undefined {
  if (key.length === 1) return key[0] && row[0] ? textOfCell(key[0], row[0]) : undefined;
  const parts = [];
  for (const [index, column] of key.entries()) {
    const cell = row[index];
    if (typeof cell !== "string") return undefined;
    parts.push(textOfCell(column, cell).replace(SPECIAL, "\\$&"));
  }
  return parts.join("|");
}

/** Nothing if no row can have this anchor. */
export function keyOf(key: readonly Column[], anchor: string): Row | undefined {
  const parts = key.length === 1 ? [anchor] : partsOf(anchor);
  if (parts.length !== key.length) return undefined;
  const cells = key.flatMap((column, index) => cellIfFits(column, parts[index] ?? "") ?? []);
  return cells.length === key.length ? cells : undefined;
}

function partsOf(anchor: string): string[] {
  return Array.from(`${anchor}|`.matchAll(PART), ([, part = ""]) => part.replace(/\\(.)/g, "$1"));
}
