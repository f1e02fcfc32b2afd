import type { Entry } from "../../../model/change.ts";
import { ObjectError } from "../../../model/errors.ts";
import { NO_VALUES } from "../../../model/values.ts";
import { anchorOf } from "../anchors.ts";
import type { Column, Row } from "../dialect.ts";
import { entryMaker } from "../entries.ts";
import type { Layout } from "../layout.ts";
import { columnsRead } from "../select.ts";
import type { Session } from "../session.ts";
import { addValues } from "./children.ts";
import { confirmed, type Done, rowsOf } from "./confirm.ts";
import { byShape, type Write } from "./prepared.ts";

/** By native type, the values that a plain table holds exactly as they are, or else refuses. */
const KEPT_AS_SENT = new Map([
  ...["text", "character varying"].map((type) => [type, /[^ ]$/] as const),
  ...["smallint", "integer", "bigint"].map((type) => [type, /^-?[1-9]\d*$/] as const),
  ["date", /^.{10}$/],
]);

export async function add(session: Session, layout: Layout, all: readonly Write[]) {
  const outcomes = new Map<Write, Done>();
  for (const { columns, writes } of byShape(layout, all)) {
    const uncertain = withoutCertain(layout, writes);
    const fields = [...uncertain.fields, ...uncertain.children];
    const entries = await insert(session, uncertain, columns, writes);
    writes.forEach((write, index) => {
      const entry = entries[index];
      if (!entry) throw new ObjectError("the new row has no anchor, or a trigger dropped it");
      outcomes.set(write, confirmed(write, entry, fields));
    });
  }
  return outcomes;
}

/** Leaves out the columns that need not be read back. */
function withoutCertain(layout: Layout, writes: readonly Write[]): Layout {
  if (!layout.relation.isPlain) return layout;
  const fields = layout.fields.filter(({ attribute, column }) => {
    const pattern = KEPT_AS_SENT.get(column.native);
    return !pattern || !writes.every(({ set }) => pattern.test(set[attribute]?.[0] ?? ""));
  });
  return { ...layout, fields };
}

/** Gives the new objects as a read would, in order. */
async function insert(
  session: Session,
  layout: Layout,
  columns: readonly Column[],
  writes: readonly Write[],
): Promise<readonly (Entry | undefined)[]> {
  const { dialect } = session;
  const { key, children, relation } = layout;
  const returnsAll = dialect.returnsValues && layout.isUnique && children.length === 0;
  const made = await dialect.insert(session, {
    table: relation.source,
    columns,
    rows: writes.map(({ cells }) => cells),
    returning: returnsAll ? columnsRead(layout) : key,
  });
  if (returnsAll) return made.map(entryMaker(layout));
  if (made.length < writes.length || made.some((row) => !anchorOf(key, row))) return [];

  for (const child of children) {
    const valuesFor = (row: Row, index: number) => ({
      key: row,
      values: writes[index]?.set[child.attribute] ?? NO_VALUES,
    });
    await addValues(session, child, made.map(valuesFor));
  }
  const anchorFor = (row: Row) => (made.length > 1 && anchorOf(key, row)) || "";
  return rowsOf(
    session,
    layout,
    made.map((row) => ({ anchor: anchorFor(row), key: row })),
  );
}
