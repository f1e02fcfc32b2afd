import type { CsvSettings } from "../../config/kinds/csv.ts";
import type { Lines } from "../file/lines.ts";
import { withHead } from "../flat/header.ts";
import type { Batches, Layout } from "../flat/layout.ts";
import type { Sheet } from "../flat/sheet.ts";
import { hasContent, Table } from "../flat/table.ts";
import { quoteCell, quoted, spelledCells } from "./cells.ts";
import { GUARDS } from "./guard.ts";
import { type Top, topOf } from "./header.ts";
import { type Row, readRows } from "./rows.ts";

export function readTable(lines: Lines, sheet: Sheet, settings: CsvSettings): Batches<Row> {
  return withHead(lines, async function* (head, from) {
    const top = topOf(head, sheet, settings);
    const table = new Table(top.header, sheet, GUARDS[settings.guard ?? "formulas"]);
    const dialect = { location: sheet.location, delimiter: top.delimiter };
    let layout: Layout<Row> | undefined;
    for await (const rows of readRows(from(top.line - 1), top.line, dialect, sheet.maxRowLength)) {
      layout ??= layoutOf(table, top, quotesEveryCell(rows, top));
      yield { layout, rows: rows.filter(table.isData) };
    }
  });
}

/** Going by the header and the first row. */
function quotesEveryCell(rows: readonly Row[], { delimiter }: Top): boolean {
  const samples = rows.filter(({ cells }) => hasContent(cells)).slice(0, 2);
  const cells = samples.flatMap((row) => spelledCells(row, delimiter)).filter(Boolean);
  return cells.length > 0 && cells.every((cell) => cell.startsWith('"'));
}

function layoutOf(table: Table, { delimiter, opening }: Top, quotesAll: boolean): Layout<Row> {
  const spell = (cell: string) => (quotesAll ? quoted(cell) : quoteCell(cell, delimiter));
  return {
    ...table,
    opening,
    render(set, row) {
      const { cells, readBack } = table.fill(set, row);
      const old = row ? spelledCells(row, delimiter) : [];
      const spelled = cells.map((cell, index) =>
        cell === row?.cells[index] ? old[index] : spell(cell),
      );
      return { lines: [spelled.join(delimiter)], readBack };
    },
  };
}
