import type { Mapping, SpaceRules } from "../../api/types.ts";
import { Badge } from "../parts/badge.tsx";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { tryOn } from "./trial-box.tsx";

type Setting = SpaceRules["settings"][number];

const SETTINGS: Column<Setting>[] = [
  { title: "Setting", kind: "bare", cell: ({ name }) => <span class="muted">{name}</span> },
  { title: "Value", kind: "main", cell: ({ value }) => <code>{value}</code> },
];

export function SpaceCard({ rules }: { rules: SpaceRules }) {
  const { id, connector, kind, type, joins, imports, exports, settings } = rules;
  const rows = [
    ...joins.map((value, index) => ({ name: `join ${index + 1}`, value })),
    ...settings,
  ];
  return (
    <Card title={id} note={`${kind}, for ${type}`}>
      <div class="rules">
        <Mappings title={`Import from ${connector}`} mappings={imports} space={id} />
        <Mappings title={`Export to ${connector}`} mappings={exports} />
        {rows.length > 0 && (
          <>
            <h3>Settings</h3>
            <Table label={`Settings of ${id}`} columns={SETTINGS} rows={rows} />
          </>
        )}
      </div>
    </Card>
  );
}

interface MappingsProps {
  title: string;
  mappings: readonly Mapping[];
  /** Whose objects its expressions read. Without it, they read identities. */
  space?: string;
}

function Mappings({ title, mappings, space }: MappingsProps) {
  if (mappings.length === 0) return null;
  const columns: Column<Mapping>[] = [
    { title, kind: "bare", cell: ({ to }) => <strong class="id">{to}</strong> },
    {
      title: "Is set from",
      kind: "main",
      cell: (mapping) => <Source mapping={mapping} space={space} />,
    },
  ];
  return (
    <>
      <h3>{title}</h3>
      <Table label={title} columns={columns} rows={mappings} />
    </>
  );
}

function Source({ mapping, space }: { mapping: Mapping; space?: string }) {
  const { to, how, from, when, options } = mapping;
  return (
    <div class="source">
      <div class="row">
        <code class={how}>{from}</code>
        {how === "constant" && <Badge label="constant" />}
        {options.map((option) => (
          <Badge key={option} label={option} />
        ))}
        {when && (
          <span class="muted">
            when <code>{when}</code>
          </span>
        )}
      </div>
      {how === "expression" && (
        <Button
          kind="quiet"
          label={`Try the expression for ${to}`}
          onClick={() => tryOn(from, space)}
        >
          Try
        </Button>
      )}
    </div>
  );
}
