import type { Value } from "../../model/values.ts";
import type { Page } from "../contract.ts";
import type { Batches, Reader } from "./layout.ts";
import { labelOf, type Sheet } from "./sheet.ts";

export async function* readPages<Row extends { readonly line: number }>(
  batches: Batches<Row, Reader<Row>>,
  sheet: Sheet,
): AsyncIterable<Page> {
  const names = [...sheet.labels.keys()];
  for await (const { layout, rows } of batches) {
    const entries = [];
    const rejects = [];
    for (const row of rows) {
      const attributes: Record<string, Value[]> = {};
      for (const name of names) {
        const values = layout.valuesOf(row, name);
        if (values.length > 0) attributes[name] = values;
      }
      const anchors = attributes[sheet.anchor] ?? [];
      const fault = layout.faultOf(row) ?? anchorFault(anchors, layout.noun, sheet);
      if (fault) rejects.push(`${sheet.placeOf(row.line)}: ${fault}`);
      else entries.push({ anchor: anchors[0] ?? "", attributes, line: row.line });
    }
    if (rows.length > 0) yield { type: sheet.type, entries, rejects };
  }
}

export function anchorFault(anchors: readonly Value[], noun: string, sheet: Sheet) {
  if (anchors.length === 1) return undefined;
  const label = labelOf(sheet, sheet.anchor);
  return anchors.length === 0
    ? `the ${noun} has no ${label}. Fill it in, or remove the ${noun}.`
    : `the ${noun} has ${anchors.length} values for ${label}. Keep one, or make a ${noun} for each.`;
}
