import { useState } from "preact/hooks";
import type { InboxEntry, InboxQuery } from "../../api/types.ts";
import { BulkBar, type Selection } from "./bulk-bar.tsx";
import { Item } from "./item.tsx";
import { canGoInBulk } from "./offers.ts";

interface Props {
  entries: readonly InboxEntry[];
  filter: InboxQuery;
  hasMore: boolean;
}

export function Items({ entries, filter, hasMore }: Props) {
  const [selection, select] = useState<Selection>([]);
  const eligible = entries.filter(canGoInBulk);
  const chosen = eligible.filter(({ id }) => selection === "all" || selection.includes(id));
  const hasBulk = eligible.length > 1 || (hasMore && eligible.length > 0);

  function tickFor(entry: InboxEntry) {
    const isOn = chosen.includes(entry);
    const next = isOn ? chosen.filter((one) => one !== entry) : [...chosen, entry];
    return { isOn, toggle: () => select(next.map(({ id }) => id)) };
  }

  return (
    <>
      {hasBulk && (
        <BulkBar
          eligible={eligible}
          chosen={chosen}
          filter={filter}
          hasMore={hasMore}
          isAll={selection === "all"}
          onSelect={select}
        />
      )}
      {entries.map((entry) => (
        <Item
          key={entry.id}
          entry={entry}
          tick={hasBulk && canGoInBulk(entry) ? tickFor(entry) : undefined}
        />
      ))}
    </>
  );
}
