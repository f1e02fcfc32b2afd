import type { RunDetail } from "../../api/types.ts";
import { BRISK, useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { Facts } from "../parts/facts.tsx";
import { Notice } from "../parts/notice.tsx";
import { Page } from "../parts/page.tsx";
import { Text } from "../parts/text.tsx";
import { Time } from "../parts/time.tsx";
import { dialog } from "../state/overlays.ts";
import { hrefOf } from "../state/route.ts";
import { useIsOperator } from "../state/session.ts";
import { duration } from "../text/times.ts";
import { Outcome } from "./outcome.tsx";
import { Phases } from "./phases.tsx";
import { RunChanges } from "./run-changes.tsx";
import { UndoDialog } from "./undo-dialog.tsx";

export function RunPage({ run }: { run: string }) {
  const loaded = useRead("/runs/:run", { run }, (detail) => (hasEnded(detail) ? undefined : BRISK));
  const detail = loaded.data;
  return (
    <Page
      title={detail?.title ?? "Run"}
      parent={{ label: "Runs", href: hrefOf("runs") }}
      badge={detail && <StateBadge state={detail.status} />}
      actions={detail && <UndoButton {...detail} />}
    >
      <Await loaded={loaded}>{(known) => <Run {...known} />}</Await>
    </Page>
  );
}

function hasEnded({ status }: RunDetail): boolean {
  return status !== "waiting" && status !== "running";
}

function Run(detail: RunDetail) {
  const { run, status, startedAt, by, seconds, errors, phases, report, undo } = detail;
  const facts = {
    Id: <span class="id">{run}</span>,
    Started: startedAt && <Time at={startedAt} inFull />,
    By: by && <Text of={by} />,
    Took: seconds === undefined ? undefined : duration(seconds),
    Lag: report && duration(report.lagSeconds),
    "Cannot be undone": hasEnded(detail) ? undo.refusal : undefined,
  };
  return (
    <>
      <Facts of={facts} />
      {errors.map((error) => (
        <Notice key={error} tone="bad">
          <Text of={error} />
        </Notice>
      ))}
      {status === "interrupted" && (
        <Notice tone="warn">It was cut off. The next run finishes its work.</Notice>
      )}
      {status === "waiting" && (
        <Card>
          <Empty icon="spinner" title="Waiting for its turn">
            One run works at a time.
          </Empty>
        </Card>
      )}
      {phases && <Phases phases={phases} />}
      {report && <Outcome report={report} />}
      {hasEnded(detail) && <RunChanges run={run} />}
    </>
  );
}

function UndoButton({ run, undo: { consequences } }: RunDetail) {
  if (!useIsOperator() || !consequences) return null;
  return (
    <Button
      icon="undo"
      onClick={() => dialog.set(<UndoDialog run={run} consequences={consequences} />)}
    >
      Undo
    </Button>
  );
}
