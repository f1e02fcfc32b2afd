import type { SearchHit } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { Checkbox } from "../parts/fields.tsx";
import { PlaceLink } from "../parts/links.tsx";
import { Listing } from "../parts/listing.tsx";
import { Page } from "../parts/page.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Values } from "../parts/values.tsx";
import { refine, useRoute } from "../state/route.ts";
import { BROWSE_LEAD, BrowseTabs } from "./browse-tabs.tsx";

const COLUMNS: Column<SearchHit>[] = [
  { title: "Identity", kind: "main", cell: (hit) => <Name {...hit} /> },
  { title: "Type", kind: "bare", cell: ({ type }) => <span class="muted">{type}</span> },
];
const MATCHES: Column<SearchHit> = {
  title: "Matches",
  kind: "main",
  cell: (hit) => <Matches {...hit} />,
};

export function IdentitiesPage() {
  const { query } = useRoute();
  const [text, leavers] = [query.text, query.leavers === "true"];
  const list = useList("/identities", { text, leavers });
  const tools = (
    <>
      <SearchBox label="Search by any value" value={text} onSearch={(text) => refine({ text })} />
      <Checkbox
        label="Include leavers"
        checked={leavers}
        onChange={(leavers) => refine({ leavers })}
      />
    </>
  );
  const empty = text ? (
    <Empty icon="search" title="Nobody matches">
      Try part of a name, or attribute=value. An account that belongs to nobody is under Connector
      spaces.
    </Empty>
  ) : (
    <Empty icon="identities" title="No identities yet">
      A run makes them from the connectors that project.
    </Empty>
  );
  return (
    <Page title="Identities" lead={BROWSE_LEAD}>
      <BrowseTabs current="identities" />
      <Card tools={tools}>
        <Listing list={list} empty={empty}>
          {(hits) => (
            <Table
              label="Identities"
              columns={text ? [...COLUMNS, MATCHES] : COLUMNS}
              rows={hits}
              keyOf={({ id }) => id}
            />
          )}
        </Listing>
      </Card>
    </Page>
  );
}

function Name({ id, label, departed }: SearchHit) {
  return (
    <span class="name">
      <PlaceLink to={{ identity: id }} label={label} />{" "}
      {departed && <StateBadge state="departed" />}
    </span>
  );
}

function Matches({ matches }: SearchHit) {
  return Object.entries(matches).map(([attribute, values]) => (
    <div key={attribute} class="match">
      <span class="id muted">{attribute}</span> <Values of={{ values }} />
    </div>
  ));
}
