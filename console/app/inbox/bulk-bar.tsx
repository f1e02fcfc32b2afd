import type { InboxEntry, InboxQuery } from "../../api/types.ts";
import { Button } from "../parts/button.tsx";
import { Checkbox } from "../parts/fields.tsx";
import { dialog } from "../state/overlays.ts";
import { numeral } from "../text/numbers.ts";
import { capitalized } from "../text/words.ts";
import { BulkDialog } from "./bulk-dialog.tsx";
import { commonLabel } from "./offers.ts";

/** Some ids, or all that the filter matches, shown or not. */
export type Selection = readonly string[] | "all";

interface Props {
  eligible: readonly InboxEntry[];
  chosen: readonly InboxEntry[];
  filter: InboxQuery;
  hasMore: boolean;
  isAll: boolean;
  onSelect(selection: Selection): void;
}

const ANSWERS = ["approve", "reject"] as const;

export function BulkBar({ eligible, chosen, filter, hasMore, isAll, onSelect }: Props) {
  const isWhole = chosen.length === eligible.length;
  const count = isAll ? "All that match" : numeral(chosen.length);

  function answerButton(answer: (typeof ANSWERS)[number]) {
    // Items that are not shown may be of other kinds.
    const own = isAll && !filter.kind ? undefined : commonLabel(chosen, answer);
    const label = own ?? capitalized(answer);
    const wish = isAll ? { answer, filter } : { answer, ids: chosen.map(({ id }) => id) };
    const ask = () =>
      dialog.set(<BulkDialog label={label} wish={wish} onDone={() => onSelect([])} />);
    return (
      <Button key={answer} kind={answer === "approve" ? "primary" : "plain"} onClick={ask}>
        {label}
      </Button>
    );
  }

  return (
    <section class={chosen.length > 0 ? "bulk bulk-active" : "bulk"} aria-label="Selection">
      <Checkbox
        label={chosen.length > 0 ? `${count} selected` : "Select all shown"}
        checked={isWhole}
        onChange={(isOn) => onSelect(isOn ? eligible.map(({ id }) => id) : [])}
      />
      {isWhole && hasMore && !isAll && (
        <Button kind="quiet" onClick={() => onSelect("all")}>
          Select all that match
        </Button>
      )}
      {chosen.length > 0 && <div class="row">{ANSWERS.map(answerButton)}</div>}
    </section>
  );
}
