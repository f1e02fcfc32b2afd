import type { Entry } from "../../model/change.ts";
import type { Page } from "../contract.ts";
import { keyOf } from "./anchors.ts";
import { inParts, mostRowsOf } from "./clauses.ts";
import type { Row, Sql } from "./dialect.ts";
import { entryMaker } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { selectObjects } from "./select.ts";
import type { Session } from "./session.ts";

export async function* readPages(
  session: Session,
  layout: Layout,
  condition?: Sql,
): AsyncGenerator<Page> {
  const entryOf = entryMaker(layout);
  const key = layout.key.map(({ name }) => name).join(" or ");
  for await (const rows of session.stream(selectObjects(session.dialect, layout, condition))) {
    const entries = [];
    const rejects = [];
    for (const row of rows) {
      const entry = entryOf(row);
      if (entry) entries.push(entry);
      else rejects.push(`${layout.relation.label} has a row with no ${key}, which is its anchor.`);
    }
    yield { type: layout.type, entries, rejects };
  }
}

/** The objects whose keys equal these by the server's rules, which may ignore case. */
export async function entriesAt(session: Session, layout: Layout, keys: readonly Row[]) {
  const { dialect } = session;
  const entryOf = entryMaker(layout);
  const entries: Entry[] = [];
  const mostRows = mostRowsOf(dialect, layout.key.length * (1 + layout.children.length));
  for (const rows of inParts(keys, mostRows)) {
    const query = selectObjects(dialect, layout, dialect.among({ columns: layout.key, rows }));
    for (const row of await session.rows(query)) {
      const entry = entryOf(row);
      if (entry) entries.push(entry);
    }
  }
  return entries;
}

/** The objects that have these very anchors. */
export async function fetchEntries(session: Session, layout: Layout, anchors: readonly string[]) {
  const wanted = new Set(anchors);
  const keys = [...wanted].map((anchor) => keyOf(layout.key, anchor));
  const entries = await entriesAt(
    session,
    layout,
    keys.filter((key) => key !== undefined),
  );
  return entries.filter(({ anchor }) => wanted.has(anchor));
}
