import type { Diff } from "../../api/types.ts";
import { hrefOfPlace } from "../state/route.ts";
import { capitalized } from "../text/words.ts";
import { AttributeDiffs } from "./attribute-diffs.tsx";
import { Badge, type Tone } from "./badge.tsx";
import { PlaceLink, RunLink } from "./links.tsx";
import { Text } from "./text.tsx";
import { Time } from "./time.tsx";

const TONES: Partial<Record<Diff["kind"] | NonNullable<Diff["type"]>, Tone>> = {
  add: "good",
  modify: "info",
  rename: "info",
  delete: "bad",
  item: "warn",
  unowned: "warn",
  "not restored": "warn",
};

/** A timeline is about one identity, and says when and in which run. */
export function Diffs({ of: diffs, isTimeline }: { of: readonly Diff[]; isTimeline?: boolean }) {
  return (
    <ol class="entries">
      {diffs.map((diff, index) => (
        <Entry key={index} diff={diff} isTimeline={isTimeline} />
      ))}
    </ol>
  );
}

function Entry({ diff, isTimeline }: { diff: Diff; isTimeline?: boolean }) {
  const { kind, type = kind, summary, connector, identity, object, at, run } = diff;
  return (
    <li>
      <div class="entry-kind">
        <Badge tone={TONES[type]} label={type === "item" ? "Inbox" : capitalized(type)} />
      </div>
      <div class="entry-body">
        <div class="entry-head">
          <p>
            {identity && !isTimeline && (
              <strong>
                <PlaceLink to={{ identity: identity.id }} label={identity.label} />{" "}
              </strong>
            )}
            <Text of={summary} />
          </p>
          <span class="entry-meta">
            {object ? <a href={hrefOfPlace(object)}>Object in {connector}</a> : connector}
            {isTimeline && run && <RunLink run={run} />}
            {isTimeline && at && <Time at={at} />}
          </span>
        </div>
        <AttributeDiffs of={diff.attributes} />
      </div>
    </li>
  );
}
