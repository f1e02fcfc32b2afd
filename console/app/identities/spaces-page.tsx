import type { SpaceOverview } from "../../api/types.ts";
import { useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { Card } from "../parts/card.tsx";
import { Count } from "../parts/count.tsx";
import { SpaceLink } from "../parts/links.tsx";
import { Page } from "../parts/page.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { hrefOf, useRoute } from "../state/route.ts";
import { numeral } from "../text/numbers.ts";
import { BROWSE_LEAD, BrowseTabs } from "./browse-tabs.tsx";
import { Objects } from "./objects.tsx";

const COLUMNS: Column<SpaceOverview>[] = [
  {
    title: "Space",
    kind: "main",
    cell: ({ id }) => (
      <span class="name">
        <SpaceLink space={id} />
      </span>
    ),
  },
  { title: "Joins to", kind: "snug", cell: ({ type }) => type },
  { title: "Objects", kind: "number", cell: ({ objects }) => <Count of={objects} /> },
  { title: "Unlinked", kind: "number", cell: (space) => <Unlinked {...space} /> },
];

export function SpacesPage() {
  const { space } = useRoute().query;
  const loaded = useRead("/spaces", {});
  return (
    <Page title="Identities" lead={BROWSE_LEAD}>
      <BrowseTabs current="spaces" />
      <Await loaded={loaded}>
        {({ items }) =>
          space ? (
            <Objects space={space} spaces={items} />
          ) : (
            <Card>
              <Table label="Connector spaces" columns={COLUMNS} rows={items} />
            </Card>
          )
        }
      </Await>
    </Page>
  );
}

function Unlinked({ id, unlinked }: SpaceOverview) {
  if (unlinked === 0) return <Count of={0} />;
  return <a href={hrefOf("spaces", { space: id, unlinked: true })}>{numeral(unlinked)} unlinked</a>;
}
