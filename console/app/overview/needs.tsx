import type { Need } from "../../api/types.ts";
import { Card } from "../parts/card.tsx";
import { Icon, type IconName } from "../parts/icon.tsx";
import { Text } from "../parts/text.tsx";
import { hrefOf } from "../state/route.ts";

const ICONS: Record<Need["kind"], IconName> = {
  connector: "failure",
  run: "failure",
  file: "failure",
  held: "pause",
  approval: "pending",
  ambiguous: "join",
  error: "warning",
  drift: "drift",
};

export function Needs({ needs }: { needs: readonly Need[] }) {
  if (needs.length === 0) return <Card title="Needs a person" note="Nothing, for now." />;
  return (
    <Card title="Needs a person">
      <ul class="needs">
        {needs.map((need) => (
          <li key={need.summary} class={need.count ? "warn" : "bad"}>
            <a href={hrefFor(need)}>
              <Icon name={ICONS[need.kind]} />
              <Text of={need.summary} />
            </a>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function hrefFor({ kind, subject }: Need): string {
  if (kind === "run") return hrefOf(`runs/${subject}`);
  if (kind === "connector") return hrefOf("runs");
  if (kind === "file") return hrefOf("rules");
  return kind === "drift" ? hrefOf("drift") : hrefOf("inbox", { kind });
}
