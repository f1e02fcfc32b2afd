import type { Change, Edits } from "../../../model/change.ts";
import { ObjectError } from "../../../model/errors.ts";
import { type Attributes, NO_VALUES } from "../../../model/values.ts";
import { keyOf } from "../anchors.ts";
import { cellOf } from "../cells.ts";
import type { Cell, Column, Row } from "../dialect.ts";
import type { Layout } from "../layout.ts";

export const NO_SUCH_ROW = "no row has this anchor";

const NOTHING = {};

/** A change in the terms of its table. */
export interface Write {
  readonly type: "add" | "modify" | "delete";
  /** Empty for an add, as is `key`. */
  readonly anchor: string;
  readonly key: Row;
  readonly set: Attributes;
  readonly edits: Edits;
  /** The places in the layout's `fields` of those that it sets, each as one character. */
  readonly shape: string;
  readonly cells: Row;
}

/** Throws `ObjectError`. */
export function prepare(layout: Layout, change: Change): Write {
  if (change.type === "rename") throw new ObjectError("a row has no name to change");
  const { type } = change;
  const anchor = type === "add" ? "" : change.anchor;
  const key = type === "add" ? [] : keyOf(layout.key, anchor);
  if (!key) throw new ObjectError(NO_SUCH_ROW);
  const set: Attributes = type === "delete" ? NOTHING : change.set;
  const edits = (type === "modify" && change.edits) || NOTHING;

  let shape = "";
  const cells: Cell[] = [];
  layout.fields.forEach(({ attribute, column }, place) => {
    const values = set[attribute];
    // A new row gets the defaults of the columns that it has no value for.
    if (!values || (type === "add" && values.length === 0)) return;
    shape += String.fromCharCode(place);
    cells.push(cellOf(column, values));
  });
  for (const { attribute, column } of layout.children) {
    for (const value of set[attribute] ?? NO_VALUES) cellOf(column, [value]);
  }
  return { type, anchor, key, set, edits, shape, cells };
}

/** Writes to the same columns, which can share a statement. */
export function byShape(layout: Layout, writes: readonly Write[]) {
  const groups = new Map<string, { columns: Column[]; writes: Write[] }>();
  for (const write of writes) {
    const { shape } = write;
    const group = groups.get(shape) ?? { columns: columnsOf(layout, shape), writes: [] };
    if (group.writes.push(write) === 1) groups.set(shape, group);
  }
  return groups.values();
}

function columnsOf({ fields }: Layout, shape: string): Column[] {
  return [...shape].flatMap((place) => fields[place.charCodeAt(0)]?.column ?? []);
}
