import type { AnswerOffer, InboxEntry } from "../../api/types.ts";

const STATUS_AFTER = { approve: "approved", reject: "rejected" } as const;

/** The answers that this person may give, less the one that has been given. */
export function openAnswers({ answers, status }: InboxEntry): AnswerOffer[] {
  return answers.filter(({ answer, refusal }) => !refusal && STATUS_AFTER[answer] !== status);
}

export function canGoInBulk(entry: InboxEntry): boolean {
  return entry.status === "open" && openAnswers(entry).length > 0;
}

/** The items' own word for an answer, if they all have the same. */
export function commonLabel(entries: readonly InboxEntry[], answer: AnswerOffer["answer"]) {
  const offers = entries.flatMap(({ answers }) =>
    answers.filter((offer) => offer.answer === answer),
  );
  const [label, other] = new Set(offers.map(({ label }) => label));
  return other ? undefined : label;
}
