import type { Entry } from "../../../model/change.ts";
import { digestOf } from "../../../model/ids.ts";
import type { Mark } from "../../contract.ts";
import type { Layout } from "../layout.ts";
import { readPages } from "../read.ts";
import type { Session } from "../session.ts";

/** A stamp covers all that is read, so a sweep finds what moved no version, as in a child table. */
export function stamped(entry: Entry): Entry {
  return { ...entry, stamp: stampOf(entry) };
}

export async function* listMarks(session: Session, layout: Layout) {
  const listed = new Set<string>();
  for await (const page of readPages(session, layout)) {
    const marks = page.entries.map(
      (entry): Mark => ({ anchor: entry.anchor, stamp: stampOf(entry) }),
    );
    const rejects = [...page.rejects];
    for (const { anchor } of layout.isUnique ? [] : marks) {
      if (listed.has(anchor)) rejects.push(`${layout.relation.label} has ${anchor} twice.`);
      listed.add(anchor);
    }
    yield { type: layout.type, marks, rejects };
  }
}

function stampOf({ attributes }: Entry): string {
  return digestOf(JSON.stringify(attributes), 16);
}
