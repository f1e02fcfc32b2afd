import { RejoinError } from "../../model/errors.ts";
import { spaceId } from "../../model/ids.ts";
import type { AmbiguousItem, Decision, InboxItem } from "../../model/inbox.ts";
import { Forbidden } from "../refusals.ts";
import type { AnswerOffer, JoinOffer } from "../shapes/inbox.ts";
import { counting } from "../texts.ts";
import { decisionOn } from "./decide.ts";
import { EFFECTS, RELEASES } from "./wording.ts";

/** Who looks at the inbox. */
export interface Decider {
  /** Their login. */
  readonly name: string;
  /** Why they may not deal with items of this kind, if they may not. */
  barFrom(kind: InboxItem["kind"]): string | undefined;
}

type Answer = Pick<AnswerOffer, "answer" | "choice">;

const LABELS: Record<InboxItem["kind"], Record<Decision["answer"], string>> = {
  held: { approve: "Release", reject: "Reject" },
  approval: { approve: "Approve", reject: "Reject" },
  ambiguous: { approve: "Link", reject: "Different people" },
  error: { approve: "Retry", reject: "Stop retrying" },
};

/** Throws `RejoinError` if this person cannot give this answer. */
export function decisionBy(
  { name, barFrom }: Decider,
  item: InboxItem,
  { answer, choice }: Answer,
): Decision {
  const bar = barFrom(item.kind);
  if (bar) throw new Forbidden(bar);
  if (
    item.kind === "ambiguous" &&
    answer === "approve" &&
    !choice &&
    item.candidates.length !== 1
  ) {
    throw new RejoinError(
      `Item ${item.id} has ${item.candidates.length} candidates, so one must be chosen.`,
    );
  }
  return decisionOn(item, { answer, by: name, choice: choice?.toString() });
}

export function refusalOf(decider: Decider, item: InboxItem, answer: Answer): string | undefined {
  try {
    decisionBy(decider, item, answer);
    return undefined;
  } catch (error) {
    if (error instanceof RejoinError) return error.message;
    throw error;
  }
}

/** `subject` is the one who waits, in an ambiguous join. */
export function answersTo(decider: Decider, item: InboxItem, subject = "it"): AnswerOffer[] {
  const choices =
    item.kind === "ambiguous" ? item.candidates.map((_, index) => index + 1) : [undefined];
  const answers: Answer[] = [
    ...choices.map((choice) => ({ answer: "approve", choice }) as const),
    { answer: "reject" },
  ];
  return answers.map((given) => ({
    ...given,
    label: LABELS[item.kind][given.answer],
    consequence: consequenceOf(item, given, subject),
    refusal: refusalOf(decider, item, given),
  }));
}

/** For each object in it: the one who waits, and any candidate that is free. */
export function joinsFor({ barFrom }: Decider, item: AmbiguousItem): JoinOffer[] {
  const space = spaceId(item.connector, item.type);
  const objects = [
    ...(item.side === "object" ? [{ anchor: item.retry.task.id, choice: undefined }] : []),
    ...item.candidates.flatMap(({ id, side, unavailable }, index) =>
      side === "object" && !unavailable ? { anchor: id, choice: index + 1 } : [],
    ),
  ];
  const refusal = barFrom(item.kind);
  return objects.flatMap(({ anchor, choice }): JoinOffer[] => [
    { label: "Exclude", choice, refusal, wish: { action: "exclude", space, anchor } },
    { label: "Project", choice, refusal, wish: { action: "project", space, anchor } },
  ]);
}

function consequenceOf(item: InboxItem, { answer, choice = 1 }: Answer, subject: string): string {
  const effect = EFFECTS[item.kind][answer];
  switch (item.kind) {
    case "held": {
      const hold = `a hold on ${counting(item.count, "change")} in ${item.connector}`;
      return answer === "approve"
        ? `This releases ${hold}. ${RELEASES[item.hazard]} The next run ${effect}.`
        : `This refuses ${hold}. The next run ${effect}.`;
    }
    case "ambiguous":
      return answer === "approve"
        ? `The next run links ${subject} to ${item.candidates[choice - 1]?.label}, and values then flow between them by the rules.`
        : `The next run takes ${subject} to be none of these candidates, and may make a new identity or account by the rules.`;
    case "approval":
      return answer === "approve"
        ? `Once all who must have approved, the next run ${effect} exactly as shown.`
        : `This refuses the change. The next run ${effect}.`;
    case "error":
      return `The next run ${effect}.`;
  }
}
