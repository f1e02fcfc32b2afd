import type { InboxEntry } from "../../api/types.ts";
import { AttributeDiffs } from "../parts/attribute-diffs.tsx";
import { Facts } from "../parts/facts.tsx";
import { RunLink } from "../parts/links.tsx";
import { Text } from "../parts/text.tsx";
import { Time } from "../parts/time.tsx";
import { counting, numeral } from "../text/numbers.ts";
import { capitalized } from "../text/words.ts";

type Detail<Name extends keyof InboxEntry> = NonNullable<InboxEntry[Name]>;

export function Hold({ hazard, cause, count, sample, undone }: Detail<"hold">) {
  const facts = {
    Size: <strong>{counting(count, "change")}</strong>,
    Kind: capitalized(hazard),
    Cause: <Text of={capitalized(cause)} />,
    "Undone run": undone && <RunLink run={undone} />,
  };
  return (
    <>
      <ul class="sample" aria-label="Sample">
        {sample.map((line) => (
          <li key={line}>
            <Text of={line} />
          </li>
        ))}
        {count > sample.length && <li class="faint">A sample of the {numeral(count)}</li>}
      </ul>
      <Facts of={facts} />
    </>
  );
}

export function Approval({ event, attributes, needs, approvedBy, expiresAt }: Detail<"approval">) {
  const facts = {
    Change: capitalized(event),
    Needs: <Text of={needs} />,
    "Approved by": approvedBy.length > 0 ? <Text of={approvedBy.join(", ")} /> : undefined,
    Expires: <Time at={expiresAt} inFull />,
  };
  return (
    <>
      <AttributeDiffs of={attributes} />
      <Facts of={facts} />
    </>
  );
}

export function Failure({ attempts, nextTry }: Detail<"failure">) {
  return <Facts of={{ Attempts: numeral(attempts), "Next try": <NextTry at={nextTry} /> }} />;
}

function NextTry({ at }: { at: string | undefined }) {
  if (!at) return "When its data changes, or someone retries it";
  return Date.parse(at) > Date.now() ? <Time at={at} inFull /> : "With the next run";
}
