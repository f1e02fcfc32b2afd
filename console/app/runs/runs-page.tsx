import type { RunSummary } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { STEADY } from "../api/use-read.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Count } from "../parts/count.tsx";
import { Empty } from "../parts/empty.tsx";
import { Listing } from "../parts/listing.tsx";
import { Page } from "../parts/page.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Text } from "../parts/text.tsx";
import { Time } from "../parts/time.tsx";
import { hrefOf } from "../state/route.ts";
import { duration } from "../text/times.ts";
import { RunButtons } from "./run-buttons.tsx";

const COLUMNS: Column<RunSummary>[] = [
  { title: "Run", kind: "main", cell: (run) => <Name {...run} /> },
  { title: "Status", kind: "bare", cell: ({ status }) => <StateBadge state={status} /> },
  { title: "Started", kind: "bare", cell: ({ startedAt }) => startedAt && <Time at={startedAt} /> },
  {
    title: "Took",
    kind: "number",
    cell: ({ seconds }) => seconds !== undefined && duration(seconds),
  },
  {
    title: "Imported",
    kind: "number",
    cell: ({ imported }) => imported !== undefined && <Count of={imported} />,
  },
  {
    title: "Exported",
    kind: "number",
    cell: ({ exported }) => exported !== undefined && <Count of={exported} />,
  },
];

export function RunsPage() {
  const list = useList("/runs", {}, { pace: () => STEADY });
  const empty = (
    <Empty icon="runs" title="No runs yet">
      A run reads every connector and brings every target into line. A preview shows what it would
      do.
    </Empty>
  );
  return (
    <Page
      title="Runs"
      lead="Newest first, with how many changed objects each took in and wrote out."
      actions={<RunButtons />}
    >
      <Card>
        <Listing list={list} empty={empty}>
          {(runs) => <Table label="Runs" columns={COLUMNS} rows={runs} keyOf={({ run }) => run} />}
        </Listing>
      </Card>
    </Page>
  );
}

function Name({ run, title, by, errors }: RunSummary) {
  return (
    <>
      <a class="name" href={hrefOf(`runs/${run}`)}>
        {title} <span class="id faint">{run}</span>
      </a>
      {by && (
        <span class="note">
          by <Text of={by} />
        </span>
      )}
      {errors[0] && (
        <span class="fault">
          <Text of={errors[0]} />
        </span>
      )}
    </>
  );
}
