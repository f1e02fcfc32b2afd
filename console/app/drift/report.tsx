import type { DriftReport } from "../../api/types.ts";
import { addressOf } from "../api/client.ts";
import { Badge, StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Count } from "../parts/count.tsx";
import { Empty } from "../parts/empty.tsx";
import { Facts } from "../parts/facts.tsx";
import { Icon } from "../parts/icon.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { TaskNotices } from "../parts/task-notices.tsx";
import { Text } from "../parts/text.tsx";
import { Time } from "../parts/time.tsx";
import { counting, numeral } from "../text/numbers.ts";
import { Differences } from "./differences.tsx";

type Verdict = NonNullable<DriftReport["verdict"]>;
type Row = Verdict["connectors"][number];

const COLUMNS: Column<Row>[] = [
  { title: "Connector", kind: "main", cell: (row) => <Name {...row} /> },
  { title: "Checked", kind: "number", cell: ({ checked }) => <Count of={checked} /> },
  {
    title: "Drifted",
    kind: "number",
    cell: ({ drifted }) =>
      drifted > 0 ? <Badge tone="warn" label={numeral(drifted)} /> : <Count of={0} />,
  },
  { title: "In flight", kind: "number", cell: ({ inFlight }) => <Count of={inFlight} /> },
];

export function Report({ report }: { report: DriftReport }) {
  const { id, state, startedAt, by, verdict, kept } = report;
  const facts = {
    Result: <StateBadge state={verdict?.status ?? state} />,
    Started: <Time at={startedAt} inFull />,
    By: by && <Text of={by} />,
  };
  return (
    <>
      <TaskNotices task={report} />
      <Card
        title={verdict ? headlineOf(verdict) : "Verification"}
        tools={verdict && <Downloads id={id} />}
      >
        <div class="padded">
          <Facts of={facts} />
        </div>
        {state === "running" && <Empty icon="spinner" title="Reading the systems" />}
        {verdict && <Table label="By connector" columns={COLUMNS} rows={verdict.connectors} />}
      </Card>
      {kept > 0 && <Differences id={id} />}
    </>
  );
}

function headlineOf({ status, drifted }: Verdict): string {
  if (status === "failed") return "Not everything could be checked";
  return status === "drift" ? `Drift in ${counting(drifted, "object")}` : "The systems agree";
}

function Name({ name, paused, error }: Row) {
  return (
    <>
      <span class="name">{name}</span> {paused && <StateBadge state="paused" />}
      {error && (
        <span class="fault">
          <Text of={error} />
        </span>
      )}
    </>
  );
}

function Downloads({ id }: { id: string }) {
  return ["csv", "json"].map((format) => (
    <a
      key={format}
      class="button button-plain"
      href={addressOf("/drift/:id/download", { id, format })}
      download
    >
      <Icon name="download" />
      <span class="unseen">Download </span>
      {format.toUpperCase()}
    </a>
  ));
}
