import type { AnswerOffer, InboxEntry } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { JoinDialog } from "../identities/join-dialog.tsx";
import { AttributeDiffs } from "../parts/attribute-diffs.tsx";
import { Button } from "../parts/button.tsx";
import { Confirmation } from "../parts/confirmation.tsx";
import { Text } from "../parts/text.tsx";
import { announce, dialog } from "../state/overlays.ts";
import { openAnswers } from "./offers.ts";

/** The buttons for an item as a whole, or for one of its candidates. */
export function Answers({ entry, choice }: { entry: InboxEntry; choice?: number }) {
  const answers = openAnswers(entry).filter((offer) => offer.choice === choice);
  const joins = entry.joins.filter((offer) => offer.choice === choice && !offer.refusal);
  const nameOf = (label: string) => (choice ? `${label} candidate ${choice}` : undefined);
  return (
    <>
      {answers.map((offer) => (
        <Button
          key={offer.label}
          kind={offer.answer === "approve" ? "primary" : "plain"}
          label={nameOf(offer.label)}
          onClick={() => dialog.set(<AnswerDialog entry={entry} offer={offer} />)}
        >
          {offer.label}
        </Button>
      ))}
      {joins.map(({ label, wish }) => (
        <Button
          key={label}
          label={nameOf(label)}
          onClick={() => dialog.set(<JoinDialog wish={wish} />)}
        >
          {label}
        </Button>
      ))}
    </>
  );
}

function AnswerDialog({ entry, offer }: { entry: InboxEntry; offer: AnswerOffer }) {
  const { id, seen, summary, approval } = entry;
  const { label, answer, choice, consequence } = offer;

  async function perform(): Promise<void> {
    const { status } = await act("/inbox/:id/answer", { id }, { answer, choice, seen });
    announce(
      status === "open"
        ? "Answered. It still waits for others."
        : "Answered. The next run acts on it.",
    );
  }

  return (
    <Confirmation
      title={`${label}?`}
      consequence={consequence}
      deeds={[{ label, kind: answer === "approve" ? "primary" : "danger", perform }]}
    >
      <p>
        <Text of={summary} />
      </p>
      {approval && <AttributeDiffs of={approval.attributes} />}
    </Confirmation>
  );
}
