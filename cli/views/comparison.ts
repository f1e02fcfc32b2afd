import type { Comparison } from "../../functions/operations/inbox/comparison.ts";
import { paint, plain } from "../terminal.ts";

const CANDIDATES_ABREAST = 3;
const WIDEST_CELL = 32;
const MARK = "≠ ";

/** The one who waits in the first column, and each candidate's differences marked. */
export function comparisonLines({ subject, rows }: Comparison): string[] {
  const lines: string[] = [];
  const count = rows[0]?.candidates.length ?? 0;
  for (let start = 0; start < count; start += CANDIDATES_ABREAST) {
    const end = Math.min(count, start + CANDIDATES_ABREAST);
    const numbers = Array.from({ length: end - start }, (_, index) => `  ${start + index + 1}.`);
    const body = rows.map((row) => [
      cell([row.attribute]),
      cell(row.subject),
      ...row.candidates
        .slice(start, end)
        .map(({ values, differs }) => (differs ? MARK : "  ") + cell(values)),
    ]);
    lines.push(...inColumns([["", cell([subject]), ...numbers], ...body]));
  }
  return lines;
}

function cell(values: readonly string[]): string {
  const characters = [...plain(values.join(", ") || "–")];
  if (characters.length > WIDEST_CELL)
    characters.splice(WIDEST_CELL - 1, Number.POSITIVE_INFINITY, "…");
  return characters.join("");
}

function inColumns(table: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
  const pad = (text: string, column: number) => {
    const padded = text.padEnd(widthOf(column));
    return column > 1 && text.startsWith(MARK) ? paint("yellow", padded) : padded;
  };
  return table.map((row) => row.map(pad).join("  ").trimEnd());
}
