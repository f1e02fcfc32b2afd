import type { ObjectDetail, ObjectPlace } from "../../api/types.ts";
import { STEADY, useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Facts } from "../parts/facts.tsx";
import { PlaceLink } from "../parts/links.tsx";
import { Page } from "../parts/page.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Text } from "../parts/text.tsx";
import { Values } from "../parts/values.tsx";
import { TryLink } from "../rules/try-link.tsx";
import { hrefOf } from "../state/route.ts";
import { JoinButtons } from "./join-buttons.tsx";
import { ReasonsCard } from "./reasons.tsx";

const COLUMNS: Column<ObjectDetail["attributes"][number]>[] = [
  {
    title: "Attribute",
    kind: "bare",
    cell: ({ attribute }) => <span class="id muted">{attribute}</span>,
  },
  { title: "Value", kind: "main", cell: (values) => <Values of={values} /> },
];

export function ObjectPage({ space, anchor }: ObjectPlace) {
  // It is looked at again, since a manual join shows only after the next run.
  const loaded = useRead("/object", { space, anchor }, () => STEADY);
  const object = loaded.data;
  const actions = object && (
    <>
      <TryLink on={{ space, anchor }} />
      <JoinButtons object={object} />
    </>
  );
  return (
    <Page
      title={object?.name ?? "Object"}
      parent={{ label: space, href: hrefOf("spaces", { space }) }}
      badge={object && <StateBadge state={object.state} />}
      actions={actions}
    >
      <Await loaded={loaded}>{(known) => <Details {...known} />}</Await>
    </Page>
  );
}

function Details({ anchor, identity, reasons, attributes }: ObjectDetail) {
  const facts = {
    Identity: identity ? (
      <PlaceLink to={{ identity: identity.id }} label={identity.label} />
    ) : (
      "None"
    ),
    Anchor: (
      <span class="id">
        <Text of={anchor} />
      </span>
    ),
  };
  return (
    <>
      <Facts of={facts} />
      <ReasonsCard
        title={identity ? "What holds it back" : "Why it belongs to nobody"}
        reasons={reasons}
      />
      <Card title="Attributes" note="As they were last read or written">
        <div class="pairs">
          <Table label="Attributes" columns={COLUMNS} rows={attributes} />
        </div>
      </Card>
    </>
  );
}
