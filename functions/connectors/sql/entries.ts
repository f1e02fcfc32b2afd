import type { Entry } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import { anchorOf } from "./anchors.ts";
import { millisecondOfCell, valueOfCell } from "./cells.ts";
import type { Cell, Row } from "./dialect.ts";
import type { Child, Layout } from "./layout.ts";
import { columnsRead } from "./select.ts";

/** Makes entries of the rows of `selectObjects`. A row without an anchor gives none. */
export function entryMaker(layout: Layout): (row: Row) => Entry | undefined {
  const { key, clock } = layout;
  const columns = columnsRead(layout);
  const fields = layout.fields.map((field) => ({ ...field, index: columns.indexOf(field.column) }));
  const children = layout.children.map((child, n) => ({ child, index: columns.length + 2 * n }));
  const clockIndex = clock && columns.indexOf(clock);

  return (row) => {
    const anchor = anchorOf(key, row);
    if (anchor === undefined) return undefined;
    const attributes: Record<string, Value[]> = {};
    for (const { attribute, column, index } of fields) {
      const value = valueOfCell(column, row[index]);
      if (value !== undefined) attributes[attribute] = [value];
    }
    for (const { child, index } of children) {
      const values = valuesIn(child, Number(row[index]), row[index + 1]);
      if (values.length > 0) attributes[child.attribute] = values;
    }
    if (clockIndex === undefined) return { anchor, attributes };
    return { anchor, attributes, changedAt: millisecondOfCell(row[clockIndex] ?? "") || undefined };
  };
}

/** Sorted, since a server gathers them in any order and a stamp must not vary. */
function valuesIn(child: Child, count: number, list: Cell | undefined): Value[] {
  if (count === 0) return [];
  const cells = parsed(list ?? "");
  if (cells.length !== count) {
    throw new RejoinError(
      `${child.relation.label} has more values for one object than the server will send at once. On MySQL, raise max_allowed_packet.`,
    );
  }
  const values = new Set<Value>();
  for (const cell of cells) values.add(valueOfCell(child.column, cell) ?? "");
  values.delete("");
  return [...values].sort();
}

function parsed(list: string): Cell[] {
  try {
    return JSON.parse(list);
  } catch {
    return [];
  }
}
