import type { ObjectSummary, SpaceOverview } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { Checkbox, Select } from "../parts/fields.tsx";
import { PlaceLink } from "../parts/links.tsx";
import { Listing } from "../parts/listing.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { refine, useRoute } from "../state/route.ts";
import { numeral } from "../text/numbers.ts";

const COLUMNS: Column<ObjectSummary>[] = [
  {
    title: "Object",
    kind: "main",
    cell: ({ space, anchor, name }) => (
      <span class="name">
        <PlaceLink to={{ space, anchor }} label={name} />
      </span>
    ),
  },
  { title: "State", kind: "bare", cell: ({ state }) => <StateBadge state={state} /> },
  {
    title: "Identity",
    cell: ({ identity }) =>
      identity && <PlaceLink to={{ identity: identity.id }} label={identity.label} />,
  },
];

export function Objects({ space, spaces }: { space: string; spaces: readonly SpaceOverview[] }) {
  const { query } = useRoute();
  const [text, unlinked] = [query.text, query.unlinked === "true"];
  const list = useList("/objects", { space, text, unlinked });
  const options = spaces.map(({ id, objects }) => ({
    value: id,
    label: `${id} (${numeral(objects)})`,
  }));
  const tools = (
    <>
      <Select
        label="Space"
        value={space}
        options={options}
        onChange={(space) => refine({ space })}
      />
      <SearchBox
        label="Search by name or any value"
        value={text}
        onSearch={(text) => refine({ text })}
      />
      <Checkbox
        label="Only unlinked"
        checked={unlinked}
        onChange={(unlinked) => refine({ unlinked })}
      />
    </>
  );
  return (
    <Card tools={tools}>
      <Listing list={list} empty={<Nothing text={text} unlinked={unlinked} />}>
        {(objects) => (
          <Table label="Objects" columns={COLUMNS} rows={objects} keyOf={({ anchor }) => anchor} />
        )}
      </Listing>
    </Card>
  );
}

function Nothing({ text, unlinked }: { text?: string; unlinked: boolean }) {
  if (text) return <Empty icon="search" title="No object matches" />;
  if (unlinked) return <Empty icon="ok" title="No unlinked objects" />;
  return (
    <Empty icon="space" title="No objects">
      This space is empty, or no run has read it yet.
    </Empty>
  );
}
