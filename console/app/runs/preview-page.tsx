import type { Preview } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { useRead, whileRunning } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { Confirmation } from "../parts/confirmation.tsx";
import { Diffs } from "../parts/diffs.tsx";
import { Empty } from "../parts/empty.tsx";
import { Facts } from "../parts/facts.tsx";
import { RunLink } from "../parts/links.tsx";
import { Listing } from "../parts/listing.tsx";
import { Notice } from "../parts/notice.tsx";
import { Page } from "../parts/page.tsx";
import { TaskNotices } from "../parts/task-notices.tsx";
import { Text } from "../parts/text.tsx";
import { Time } from "../parts/time.tsx";
import { dialog } from "../state/overlays.ts";
import { hrefOf } from "../state/route.ts";
import { useIsOperator } from "../state/session.ts";
import { numeral } from "../text/numbers.ts";
import { PHASE_NAMES } from "../text/words.ts";
import { Outcome } from "./outcome.tsx";
import { startRun, startUndo } from "./starting.ts";

export function PreviewPage({ id }: { id: string }) {
  const loaded = useRead("/previews/:id", { id }, whileRunning);
  const preview = loaded.data;
  return (
    <Page
      title={preview?.title ?? "Preview"}
      parent={{ label: "Runs", href: hrefOf("runs") }}
      badge={preview && <StateBadge state={isIncomplete(preview) ? "incomplete" : preview.state} />}
      actions={preview && <StartButton {...preview} />}
    >
      <Await loaded={loaded}>{(known) => <Findings {...known} />}</Await>
    </Page>
  );
}

/** It ran to its end, but the real run may do more. */
function isIncomplete({ report }: Preview): boolean {
  return report?.status === "failed";
}

function Findings(preview: Preview) {
  const { id, state, startedAt, by, undoes, progress, report, consequence } = preview;
  const facts = {
    Made: <Time at={startedAt} inFull />,
    By: by && <Text of={by} />,
    "Would undo": undoes && <RunLink run={undoes} />,
  };
  return (
    <>
      <Facts of={facts} />
      <TaskNotices task={preview} />
      {state === "running" && (
        <Card>
          <Empty icon="spinner" title="Working out what would happen">
            {progress &&
              `${PHASE_NAMES[progress.phase]}: ${progress.subject}, ${numeral(progress.done)} done`}
          </Empty>
        </Card>
      )}
      {consequence && (
        <Notice tone={isIncomplete(preview) ? "warn" : "info"}>
          Nothing has been changed. {consequence}
        </Notice>
      )}
      {report?.error && <Notice tone="bad">{report.error}</Notice>}
      {report && <Outcome report={report} />}
      {report && <Changes id={id} />}
    </>
  );
}

function Changes({ id }: { id: string }) {
  const list = useList("/previews/:id/changes", { id });
  return (
    <Card title="What would change">
      <Listing list={list} empty={<Empty icon="ok" title="Nothing would change" />}>
        {(diffs) => <Diffs of={diffs} />}
      </Listing>
    </Card>
  );
}

function StartButton({ wish, undoes, created, consequence }: Preview) {
  if (!useIsOperator() || !wish || !consequence) return null;
  const label = undoes ? "Start this undo" : "Start this run";
  const perform = () => (undoes ? startUndo(undoes, created) : startRun(wish));
  const ask = () =>
    dialog.set(
      <Confirmation
        title={`${label}?`}
        consequence={`${consequence} It reads the systems again, and acts on what it finds then.`}
        deeds={[{ label: "Start", perform }]}
      />,
    );
  return (
    <Button kind="primary" icon="play" onClick={ask}>
      {label}
    </Button>
  );
}
