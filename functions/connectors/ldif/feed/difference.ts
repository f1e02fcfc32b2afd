import { changedAttributes } from "../../../model/values.ts";
import type { ChangePage, Page } from "../../contract.ts";

/** What became of the entries of one type. Nothing if only a full read can report it. */
export function differenceOf(
  before: Page,
  after: Page,
  /** The anchors of the entries that no record touches. */
  others: ReadonlySet<string>,
): ChangePage | undefined {
  const hasDuplicates = ({ entries }: Page) =>
    new Set(entries.map(({ anchor }) => anchor)).size < entries.length ||
    entries.some(({ anchor }) => others.has(anchor));
  if (before.rejects.join() !== after.rejects.join() || [before, after].some(hasDuplicates)) {
    return undefined;
  }
  const left = new Map(before.entries.map((entry) => [entry.anchor, entry]));
  const entries = after.entries.flatMap(({ line: _, ...entry }): ChangePage["entries"] => {
    const old = left.get(entry.anchor);
    left.delete(entry.anchor);
    if (!old) return [{ ...entry, net: "add" }];
    if (old.dn !== entry.dn) return [{ ...entry, net: "rename" }];
    const isSame = changedAttributes(old.attributes, entry.attributes).length === 0;
    return isSame ? [] : [{ ...entry, net: "modify" }];
  });
  const gone = [...left.values()].map(({ anchor, dn }) => ({ anchor, dn }));
  return { type: after.type, entries, gone };
}
