import type { Actions, BulkOutlook } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { Confirmation } from "../parts/confirmation.tsx";
import { Notice } from "../parts/notice.tsx";
import { announce } from "../state/overlays.ts";
import { counting } from "../text/numbers.ts";

type Wish = Actions["/inbox/bulk/preview"]["takes"];

interface Props {
  label: string;
  wish: Wish;
  onDone(): void;
}

export function BulkDialog({ label, wish, onDone }: Props) {
  const { data: outlook, error } = useLoad("bulk", () => firstLot(wish));

  async function give({ ids, count, seen, next }: BulkOutlook): Promise<void> {
    const { answered } = await act("/inbox/bulk", {}, { answer: wish.answer, ids, count, seen });
    announce(`${counting(answered, "item")} answered. The next run acts on it.`);
    if (next === undefined) onDone();
  }

  return (
    <Confirmation
      title={outlook ? `${label}: ${counting(outlook.count, "item")}` : label}
      consequence={outlook?.consequence}
      error={error}
      deeds={[
        {
          label,
          kind: wish.answer === "approve" ? "primary" : "danger",
          perform: outlook?.count ? () => give(outlook) : undefined,
        },
      ]}
    >
      {outlook?.left ? (
        <Notice tone="warn">
          This leaves out {counting(outlook.left, "item")}. {outlook.reasons.join(" ")}
        </Notice>
      ) : null}
      {outlook?.next !== undefined && (
        <Notice tone="warn">
          More items match than one answer covers. Answer again for the rest.
        </Notice>
      )}
    </Confirmation>
  );
}

/** The first lot that has anything which this person can answer. */
async function firstLot(wish: Wish): Promise<BulkOutlook> {
  const lot = await act("/inbox/bulk/preview", {}, wish);
  if (lot.count > 0 || lot.next === undefined) return lot;
  return firstLot({ ...wish, after: lot.next });
}
