import type { Place, Trial } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { useLoad } from "../api/use-load.ts";
import { Await } from "../parts/await.tsx";
import { PlaceLink } from "../parts/links.tsx";
import { Text } from "../parts/text.tsx";
import { Values } from "../parts/values.tsx";

export function TrialResult({ expression, on }: { expression: string; on: Place }) {
  const wish = { expression, on };
  const loaded = useLoad(JSON.stringify(wish), () => act("/rules/try", {}, wish));
  return <Await loaded={loaded}>{(trial) => <Result trial={trial} on={on} />}</Await>;
}

function Result({ trial: { subject, result, fault, reads }, on }: { trial: Trial; on: Place }) {
  return (
    <div class="trial">
      <span class="muted">
        For <PlaceLink to={on} label={subject} />
      </span>
      <output aria-label="Result">
        {result ? (
          <Values of={result} />
        ) : (
          <span class="fault">
            <Text of={fault} />
          </span>
        )}
      </output>
      {reads.map((read) => (
        <div key={read.attribute}>
          <span class="id muted">{read.attribute} = </span>
          <Values of={read} />
        </div>
      ))}
    </div>
  );
}
