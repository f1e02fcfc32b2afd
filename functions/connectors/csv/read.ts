import type { Attributes, Value } from "../../model/values.ts";
import type { Page } from "../contract.ts";
import { type Lines, placeOf } from "../file/lines.ts";
import type { Header, Sheet } from "./header.ts";
import type { Row } from "./rows.ts";
import { readTable, shapeFault, valueIn, valuesIn } from "./table.ts";

export async function* readPages(lines: Lines, sheet: Sheet): AsyncIterable<Page> {
  const noAnchor = `the row has no ${sheet.labels.get(sheet.anchor)}. Fill it in, or remove the row.`;
  for await (const { header, rows } of readTable(lines, sheet)) {
    const entries = [];
    const rejects = [];
    for (const row of rows) {
      const anchor = valueIn(row, header, sheet.anchor);
      const fault = shapeFault(row.cells, header) ?? (anchor === "" ? noAnchor : undefined);
      if (fault) rejects.push(`${placeOf(sheet.location, row.line)}: ${fault}`);
      else entries.push({ anchor, attributes: attributesOf(row, header, sheet), line: row.line });
    }
    if (rows.length > 0) yield { type: sheet.type, entries, rejects };
  }
}

function attributesOf(row: Row, header: Header, sheet: Sheet): Attributes {
  const attributes: Record<string, Value[]> = {};
  for (const name of header.columns.keys()) {
    const values = valuesIn(row, header, sheet, name);
    if (values.length > 0) attributes[name] = values;
  }
  return attributes;
}
