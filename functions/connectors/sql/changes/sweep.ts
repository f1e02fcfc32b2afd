import { sql } from "kysely";
import type { Entry } from "../../../model/change.ts";
import { digestOf } from "../../../model/ids.ts";
import type { Mark } from "../../contract.ts";
import { at } from "../clauses.ts";
import type { Layout } from "../layout.ts";
import { readPages } from "../read.ts";
import type { Session } from "../session.ts";

/** A stamp covers all that is read, so a sweep finds what moved no version, as in a child table. */
export function stamped(entry: Entry): Entry {
  return { ...entry, stamp: stampOf(entry) };
}

export async function* listMarks(session: Session, layout: Layout) {
  const { type, relation } = layout;
  // Said first, since an anchor that two rows have cannot be fetched.
  if (await hasTwins(session, layout)) {
    yield { type, marks: [], rejects: [`${relation.label} has rows that share an anchor.`] };
  }
  for await (const { entries, rejects } of readPages(session, layout)) {
    const marks = entries.map((entry): Mark => ({ anchor: entry.anchor, stamp: stampOf(entry) }));
    yield { type, marks, rejects };
  }
}

async function hasTwins(session: Session, { relation, key, isUnique }: Layout): Promise<boolean> {
  if (isUnique) return false;
  const columns = sql.join(key.map((column) => at(column)));
  const twins = sql`select 1 as n from ${relation.source} t group by ${columns} having count(*) > 1`;
  const [counted] = await session.rows(sql`select count(*) from (${twins}) twins`);
  return counted?.[0] !== "0";
}

function stampOf({ attributes }: Entry): string {
  return digestOf(JSON.stringify(attributes), 16);
}
