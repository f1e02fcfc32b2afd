import type { XlsxSettings } from "../../config/kinds/xlsx.ts";
import { oneOf } from "../../config/nearest.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { fold } from "../../model/values.ts";
import type { Connector, Page } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import {
  type Cells,
  type Header,
  headerIn,
  likeliestHeader,
  MAX_HEADER_LINE,
  namesAllColumns,
  withHead,
} from "../flat/header.ts";
import { readPages } from "../flat/read.ts";
import { labelOf, type Sheet, sheetOf } from "../flat/sheet.ts";
import { PLAIN } from "../flat/spelling.ts";
import { Table, type TableRow } from "../flat/table.ts";
import { Archive } from "./archive.ts";
import { readRows, type SheetRow } from "./rows.ts";
import { readWorkbook, type Workbook, type Worksheet } from "./workbook.ts";

export function xlsxConnector(plan: ConnectorPlan<XlsxSettings>, file: StoredFile): Connector {
  const sheet = sheetOf(plan, file.location);
  const name = plan.settings.sheet;
  return new FileConnector(plan, file, {
    async *readBytes(bytes) {
      const workbook = await readWorkbook(await Archive.open(bytes, file.location));
      const worksheet = name ? sheetNamed(name, workbook) : await sheetWithColumns(workbook, sheet);
      yield* readSheet(workbook, worksheet, sheet);
    },
  });
}

function sheetNamed(name: string, { sheets, archive }: Workbook): Worksheet {
  const found = sheets.find((worksheet) => fold(worksheet.name) === fold(name));
  if (found) return found;
  throw new RejoinError(
    `${archive.location} has no sheet "${name}". Set \`sheet\` to ${namesOf(sheets)}.`,
  );
}

/** Never just the first, since to drag a tab would then change who works here. */
async function sheetWithColumns(workbook: Workbook, sheet: Sheet): Promise<Worksheet> {
  const shown = workbook.sheets.filter(({ isHidden }) => !isHidden);
  const fitting: Worksheet[] = [];
  for (const worksheet of shown) {
    if (shown.length === 1 || (await hasColumns(workbook, worksheet, sheet)))
      fitting.push(worksheet);
  }
  const [only, rival] = fitting;
  if (only && !rival) return only;
  throw new RejoinError(
    rival
      ? `${sheet.location} has the columns in more than one sheet. Set \`sheet\` to ${namesOf(fitting)}.`
      : `${sheet.location} has no sheet with every column in the rules. Set \`sheet\` to ${namesOf(workbook.sheets)}, to learn which is missing.`,
  );
}

async function hasColumns(
  workbook: Workbook,
  worksheet: Worksheet,
  sheet: Sheet,
): Promise<boolean> {
  const tops = withHead(readRows(workbook, worksheet), async function* (head) {
    yield topOf(head, sheet);
  });
  for await (const top of tops) if (top && namesAllColumns(top, sheet)) return true;
  return false;
}

function readSheet(workbook: Workbook, worksheet: Worksheet, whole: Sheet): AsyncIterable<Page> {
  const placeOf = (line: number) => `${whole.location}, sheet "${worksheet.name}", row ${line}`;
  const sheet = { ...whole, placeOf };
  const batches = withHead(readRows(workbook, worksheet), async function* (head, from) {
    const top = topOf(head, sheet);
    if (!top) return;
    const layout = new Table(headerIn(top, sheet), sheet, PLAIN);
    for await (const batch of from(head.findIndex(({ line }) => line === top.line))) {
      const rows = batch.map((row) => underHeader(row, layout.header, sheet));
      yield { layout, rows: rows.filter(layout.isData) };
    }
  });
  return readPages(batches, sheet);
}

function topOf(head: readonly SheetRow[], sheet: Sheet): Cells | undefined {
  const rows = head
    .slice(0, MAX_HEADER_LINE)
    .map(({ line, cells }) => ({ line, cells: Array.from(cells, (cell) => cell ?? "") }));
  return likeliestHeader(rows, sheet);
}

/** Notes beside the table are left out, and so are faults in columns that no rule names. */
function underHeader({ line, cells, faults }: SheetRow, header: Header, sheet: Sheet): TableRow {
  const row = { line, cells: header.keys.map((_, index) => cells[index] ?? "") };
  if (!faults) return row;
  for (const [name, index] of header.columns) {
    if (faults.has(index)) return { ...row, fault: `${labelOf(sheet, name)} ${faults.get(index)}` };
  }
  return row;
}

function namesOf(sheets: readonly Worksheet[]): string {
  return oneOf(sheets.map(({ name }) => name));
}
