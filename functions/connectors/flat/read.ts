import { ObjectError } from "../../model/errors.ts";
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
      const unread = layout.faultOf(row) ?? readInto(attributes, names, row, layout);
      const anchors = attributes[sheet.anchor] ?? [];
      const fault = unread ?? anchorFault(anchors, layout.noun, sheet);
      if (fault) rejects.push(`${sheet.placeOf(row.line)}: ${fault}`);
      else entries.push({ anchor: anchors[0] ?? "", attributes, line: row.line });
    }
    if (rows.length > 0) yield { type: sheet.type, entries, rejects };
  }
}

/** Says why, if it cannot. */
function readInto<Row>(
  attributes: Record<string, Value[]>,
  names: readonly string[],
  row: Row,
  layout: Reader<Row>,
): string | undefined {
  try {
    for (const name of names) {
      const values = layout.valuesOf(row, name);
      if (values.length > 0) attributes[name] = values;
    }
    return undefined;
  } catch (error) {
    if (error instanceof ObjectError) return error.message;
    throw error;
  }
}

export function anchorFault(anchors: readonly Value[], noun: string, sheet: Sheet) {
  if (anchors.length === 1) return undefined;
  const label = labelOf(sheet, sheet.anchor);
  return anchors.length === 0
    ? `the ${noun} has no ${label}. Fill it in, or remove the ${noun}.`
    : `the ${noun} has ${anchors.length} values for ${label}. Keep one, or make a ${noun} for each.`;
}
