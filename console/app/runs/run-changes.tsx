import { useList } from "../api/use-list.ts";
import { Card } from "../parts/card.tsx";
import { ConnectorFilter } from "../parts/connector-filter.tsx";
import { Diffs } from "../parts/diffs.tsx";
import { Empty } from "../parts/empty.tsx";
import { Select } from "../parts/fields.tsx";
import { Listing } from "../parts/listing.tsx";
import { refine, useRoute } from "../state/route.ts";

const KINDS = [
  { value: "write", label: "Writes to systems" },
  { value: "values", label: "Values of identities" },
  { value: "linked", label: "Links" },
  { value: "decision", label: "Decisions" },
  { value: "all", label: "Everything" },
] as const;

export function RunChanges({ run }: { run: string }) {
  const { query } = useRoute();
  const kind = KINDS.find(({ value }) => value === query.kind)?.value ?? "write";
  const filter = { kind: kind === "all" ? undefined : kind, connector: query.connector };
  const list = useList("/runs/:run/changes", { run, ...filter });
  const tools = (
    <>
      <Select
        label="Kind of change"
        value={kind}
        options={KINDS}
        onChange={(kind) => refine({ kind })}
      />
      <ConnectorFilter />
    </>
  );
  const empty = (
    <Empty icon="nothing" title="No such changes">
      The journal has nothing of this kind from this run.
    </Empty>
  );
  return (
    <Card title="Changes" tools={tools}>
      <Listing list={list} empty={empty}>
        {(diffs) => <Diffs of={diffs} />}
      </Listing>
    </Card>
  );
}
