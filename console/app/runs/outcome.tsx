import type { ConnectorReport, Effect, Report } from "../../../functions/model/run.ts";
import { Card } from "../parts/card.tsx";
import { Count } from "../parts/count.tsx";
import { Facts } from "../parts/facts.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Text } from "../parts/text.tsx";
import { hrefOf } from "../state/route.ts";
import { numeral, sumOf } from "../text/numbers.ts";

type Row = ConnectorReport & { readonly name: string };

const COLUMNS: Column<Row>[] = [
  { title: "Connector", kind: "main", cell: (row) => <Name {...row} /> },
  { title: "Imported", kind: "snug", cell: ({ imported }) => <Effects counts={imported} /> },
  { title: "Exported", kind: "snug", cell: ({ exported }) => <Effects counts={exported} /> },
];

/** The counts of a run, or of a preview. */
export function Outcome({ report: { connectors, identities, inbox } }: { report: Report }) {
  const open = sumOf(Object.values(inbox));
  const facts = {
    "New identities": <Count of={identities.projected} />,
    Joined: <Count of={identities.joined} />,
    "Accounts adopted": <Count of={identities.reverseJoined} />,
    Departed: <Count of={identities.deleted} />,
    "In the inbox at its end":
      open > 0 ? <a href={hrefOf("inbox")}>{numeral(open)}</a> : <Count of={0} />,
  };
  const rows = Object.entries(connectors).map(([name, counts]) => ({ name, ...counts }));
  return (
    <Card title="Outcome">
      <div class="padded figures">
        <Facts of={facts} />
      </div>
      <Table label="By connector" columns={COLUMNS} rows={rows} />
    </Card>
  );
}

function Name({ name, error, skipped, waiting, readInFull, provisional }: Row) {
  const remarks = [
    skipped && `Skipped: ${skipped}`,
    waiting && `Waiting: ${waiting}`,
    readInFull && `Read in full: ${readInFull}`,
    provisional &&
      `${numeral(provisional.staged)} staged, ${numeral(provisional.withdrawn)} withdrawn`,
  ];
  return (
    <>
      <span class="name">{name}</span>
      <span class="note">
        <Text of={remarks.filter(Boolean).join(". ")} />
      </span>
      {error && (
        <span class="fault">
          <Text of={error} />
        </span>
      )}
    </>
  );
}

function Effects({ counts }: { counts: Record<Effect, number> }) {
  const some = Object.entries(counts).filter(([, count]) => count > 0);
  if (some.length === 0) return <span class="faint">no changes</span>;
  return some.map(([effect, count]) => `${numeral(count)} ${effect}`).join(", ");
}
