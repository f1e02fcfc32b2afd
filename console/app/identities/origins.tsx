import type { ValueDetail } from "../../api/types.ts";
import { Badge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Values } from "../parts/values.tsx";

const COLUMNS: Column<ValueDetail>[] = [
  {
    title: "Attribute",
    kind: "bare",
    cell: ({ attribute }) => <span class="id muted">{attribute}</span>,
  },
  { title: "Value", kind: "main", cell: (value) => <Values of={value} /> },
  { title: "From", kind: "snug", cell: (value) => value.source && <Origin {...value} /> },
  {
    title: "Lost",
    cell: ({ lost }) => lost.map((loss) => <Loss key={loss.source + loss.cause} {...loss} />),
  },
];

/** Each value, where it came from, and the values that it won against. */
export function Origins({ attributes }: { attributes: readonly ValueDetail[] }) {
  return (
    <Card title="Values" note="Where each came from, and what lost to it">
      {attributes.length > 0 ? (
        <div class="pairs">
          <Table label="Values" columns={COLUMNS} rows={attributes} />
        </div>
      ) : (
        <Empty icon="nothing" title="No system gives it a value" />
      )}
    </Card>
  );
}

function Origin({ source = "", authority }: ValueDetail) {
  return (
    <>
      <Badge label={source} />
      {authority !== "ranked" && <span class="note">{authority}</span>}
    </>
  );
}

function Loss(loss: ValueDetail["lost"][number]) {
  return (
    <div>
      <Values of={loss} mark="del" />{" "}
      <span class="muted">
        from {loss.source}: {loss.detail}
      </span>
    </div>
  );
}
