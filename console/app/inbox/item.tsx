import type { InboxEntry } from "../../api/types.ts";
import { Badge, StateBadge } from "../parts/badge.tsx";
import { Text } from "../parts/text.tsx";
import { hrefOf, hrefOfPlace } from "../state/route.ts";

import { Answers } from "./answers.tsx";
import { Comparison } from "./comparison.tsx";
import { Approval, Failure, Hold } from "./details.tsx";
import { openAnswers } from "./offers.ts";

const BADGES = {
  held: { tone: "warn", icon: "pause", label: "Hold" },
  approval: { tone: "info", icon: "pending", label: "Approval" },
  ambiguous: { tone: "warn", icon: "join", label: "Ambiguous join" },
  error: { tone: "bad", icon: "warning", label: "Failed object" },
} as const;

interface Props {
  entry: InboxEntry;
  /** For a bulk answer. */
  tick?: { isOn: boolean; toggle(): void };
}

export function Item({ entry, tick }: Props) {
  const { id, kind, connector, summary, status, about, comparison, hold, approval, failure } =
    entry;
  const refusal = openAnswers(entry).length === 0 && entry.answers.at(-1)?.refusal;
  return (
    <article class="card item" aria-labelledby={id}>
      <div class="row item-head">
        {tick && (
          <input
            type="checkbox"
            aria-label={`Select: ${summary}`}
            checked={tick.isOn}
            onChange={tick.toggle}
          />
        )}
        <Badge {...BADGES[kind]} />
        {status !== "open" && <StateBadge state={status} />}
        <span class="muted">{connector}</span>
        <span class="entry-meta">
          {about && <a href={hrefOfPlace(about)}>{"identity" in about ? "Identity" : "Object"}</a>}
          <a class="id" href={hrefOf(`inbox/${id}`)}>
            {id}
          </a>
        </span>
      </div>
      <h2 id={id}>
        <Text of={summary} />
      </h2>
      {comparison && <Comparison entry={entry} comparison={comparison} />}
      {hold && <Hold {...hold} />}
      {approval && <Approval {...approval} />}
      {failure && <Failure {...failure} />}
      <div class="row item-foot">
        <Answers entry={entry} />
        {refusal && <span class="muted">{refusal}</span>}
      </div>
    </article>
  );
}
