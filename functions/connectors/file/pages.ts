import type { Entry } from "../../model/change.ts";
import type { Mark, Page } from "../contract.ts";

/** What `check` says of a file. It tells which of `names`, given with their spellings, no object has. */
export async function describePages(
  pages: AsyncIterable<Page>,
  location: string,
  names: ReadonlyMap<string, string> = new Map(),
): Promise<string> {
  const unseen = new Map(names);
  let count = 0;
  let unusable = 0;
  let example = "";
  for await (const { entries, rejects } of pages) {
    count += entries.length;
    unusable += rejects.length;
    example ||= rejects[0] ?? "";
    for (const name of unseen.keys()) {
      if (entries.some(({ attributes }) => name in attributes)) unseen.delete(name);
    }
  }
  const lacking =
    count > 0 && unseen.size > 0 ? ` (none has ${[...unseen.values()].join(" or ")})` : "";
  const found = `${count} ${count === 1 ? "object" : "objects"} in ${location}${lacking}`;
  return unusable === 0 ? found : `${found}, and ${unusable} that cannot be used: ${example}`;
}

/** It costs a pass over the whole file, however few the marks. */
export async function entriesMarked(
  pages: AsyncIterable<Page>,
  type: string,
  marks: readonly Mark[],
): Promise<Entry[]> {
  const wanted = new Set(marks.map(({ anchor }) => anchor));
  const found: Entry[] = [];
  for await (const page of pages) {
    if (page.type !== type) continue;
    // A copy, since a slice of text would keep its whole chunk of the file in memory.
    for (const entry of page.entries) {
      if (wanted.has(entry.anchor)) found.push(structuredClone(entry));
    }
  }
  return found;
}
