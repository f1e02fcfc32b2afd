import type { DriftReport } from "../../api/types.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../state/route.ts";

export function History({
  reports,
  current,
}: {
  reports: readonly DriftReport[];
  current: string;
}) {
  return (
    <Card title="Reports">
      <ol class="history">
        {reports.map(({ id, startedAt, state, verdict }) => (
          <li key={id}>
            <a href={hrefOf(`drift/${id}`)} aria-current={id === current ? "true" : undefined}>
              <Time at={startedAt} />
              <StateBadge state={verdict?.status ?? state} />
            </a>
          </li>
        ))}
      </ol>
    </Card>
  );
}
