import { ObjectError } from "../../../model/errors.ts";
import { cellIfFits } from "../cells.ts";
import { type Child, type Layout, narrowedTo } from "../layout.ts";
import type { Session } from "../session.ts";
import { deleteRows } from "./children.ts";
import { type Done, rowsOf } from "./confirm.ts";
import type { Write } from "./prepared.ts";

/** `referrers` list these objects as members. Their rows go first, or a foreign key would object. */
export async function remove(
  session: Session,
  layout: Layout,
  writes: readonly Write[],
  referrers: readonly Child[],
) {
  if (writes.length === 0) return new Map<Write, Done>();
  await rowsOf(
    session,
    narrowedTo(layout, () => false),
    writes,
  );
  for (const referrer of referrers) {
    const { column } = referrer;
    const cells = writes.flatMap(({ anchor }) => cellIfFits(column, anchor) ?? []);
    await deleteRows(session, referrer, { columns: [column], rows: cells.map((cell) => [cell]) });
  }
  const rows = writes.map(({ key }) => key);
  for (const child of layout.children) {
    await deleteRows(session, child, { columns: child.key, rows });
  }
  const count = await deleteRows(session, layout, { columns: layout.key, rows });
  if (count < rows.length) throw new ObjectError("a policy or trigger kept the row");
  return new Map<Write, Done>(
    writes.map((write) => [write, { status: "done", anchor: write.anchor }]),
  );
}
