import type { Why } from "../../api/types.ts";
import { Card } from "../parts/card.tsx";
import { Text } from "../parts/text.tsx";
import { hrefOf } from "../state/route.ts";
import { capitalized } from "../text/words.ts";

export function Reason({ why: { cause, detail, item } }: { why: Why }) {
  return (
    <p class="reason">
      <strong>{capitalized(cause)}:</strong> <Text of={detail} />{" "}
      {item && <a href={hrefOf(`inbox/${item}`)}>Open in the inbox</a>}
    </p>
  );
}

export function ReasonsCard({ title, reasons }: { title: string; reasons: readonly Why[] }) {
  if (reasons.length === 0) return null;
  return (
    <Card title={title}>
      <div class="padded">
        {reasons.map((why) => (
          <Reason key={why.detail} why={why} />
        ))}
      </div>
    </Card>
  );
}
