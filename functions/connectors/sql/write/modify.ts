import { edited } from "../../../model/change.ts";
import { ObjectError } from "../../../model/errors.ts";
import { except } from "../../../model/values.ts";
import { loosely } from "../cells.ts";
import { inParts, mostRowsOf } from "../clauses.ts";
import { type Child, type Layout, narrowedTo } from "../layout.ts";
import type { Session } from "../session.ts";
import { addMissingValues, removeValues } from "./children.ts";
import { confirmed, type Done, rowsOf } from "./confirm.ts";
import { byShape, NO_SUCH_ROW, prepare, type Write } from "./prepared.ts";

export async function modify(session: Session, layout: Layout, asked: readonly Write[]) {
  const writes = await withEditedColumnsSet(session, layout, asked);
  await updateColumns(session, layout, writes);
  const misjudged = new Set<Write>();
  for (const child of layout.children) {
    await replaceValues(session, layout, child, writes);
    for (const write of await editValues(session, child, writes)) misjudged.add(write);
  }

  // An edited list is not read back, so its cost does not grow with the list.
  const written = narrowedTo(layout, (attribute) => writes.some(({ set }) => attribute in set));
  const fields = [...written.fields, ...written.children];
  const entries = await rowsOf(session, written, writes);
  const outcomes = new Map<Write, Done>();
  asked.forEach((original, index) => {
    const [write, entry] = [writes[index], entries[index]];
    if (!write || !entry) return;
    const done = confirmed(write, entry, fields);
    outcomes.set(original, misjudged.has(write) ? { ...done, misjudged: true } : done);
  });
  return outcomes;
}

/** A column holds one value, so to edit it is to set it. */
async function withEditedColumnsSet(session: Session, layout: Layout, writes: readonly Write[]) {
  const fields = layout.fields.filter(({ attribute }) =>
    writes.some(({ edits }) => attribute in edits),
  );
  if (fields.length === 0) return writes;
  const before = await rowsOf(session, { ...layout, fields, children: [] }, writes);
  return writes.map(({ anchor, set, edits }, index) => {
    const results = fields.flatMap(({ attribute }) => {
      const edit = edits[attribute];
      return edit ? [[attribute, edited(before[index]?.attributes[attribute], edit)] as const] : [];
    });
    const whole = { ...set, ...Object.fromEntries(results) };
    return prepare(layout, { type: "modify", anchor, set: whole, edits });
  });
}

async function updateColumns(session: Session, layout: Layout, all: readonly Write[]) {
  const { dialect } = session;
  const { key, relation } = layout;
  for (const { columns, writes } of byShape(layout, all)) {
    if (columns.length === 0) continue;
    const cells = writes.map((write) => [...write.key, ...write.cells]);
    const parameters = (columns.length + 1) * (key.length + 1);
    for (const rows of inParts(cells, mostRowsOf(dialect, parameters))) {
      const statement = dialect.update({ table: relation.source, key, columns, rows });
      const { count } = await session.run(statement);
      if (count < rows.length) throw new ObjectError(`${NO_SUCH_ROW}, or it may not be changed`);
    }
  }
}

/** The rows of values that stay are left as they are, with whatever else they hold. */
async function replaceValues(
  session: Session,
  layout: Layout,
  child: Child,
  all: readonly Write[],
) {
  const { attribute } = child;
  const writes = all.filter(({ set }) => attribute in set);
  const before = await rowsOf(session, { ...layout, fields: [], children: [child] }, writes);
  const lists = writes.map(({ key, set }, index) => {
    const [held, wanted] = [before[index]?.attributes[attribute], set[attribute]];
    const spare = except(held, wanted);
    // A spare value takes along any that the server holds to be equal.
    const looks = new Set(spare.map(loosely));
    const safe = held?.filter((value) => !looks.has(loosely(value)));
    return { spare: { key, values: spare }, lacking: { key, values: except(wanted, safe) } };
  });
  const part = (name: "spare" | "lacking") => lists.map((list) => list[name]);
  await removeValues(session, child, part("spare"));
  await addMissingValues(session, child, part("lacking"));
}

/** Gives the writes whose lists may not have held what their edits took them to. */
async function editValues(session: Session, child: Child, all: readonly Write[]) {
  const writes = all.filter(({ edits }) => child.attribute in edits);
  const lists = (part: "add" | "remove") =>
    writes.map(({ key, edits }) => ({ key, values: edits[child.attribute]?.[part] ?? [] }));
  const wereThere = await removeValues(session, child, lists("remove"));
  const present = await addMissingValues(session, child, lists("add"));
  return !wereThere || present > 0 ? writes : [];
}
