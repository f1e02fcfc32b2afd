import type { IdentityDetail } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { StateBadge } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Diffs } from "../parts/diffs.tsx";
import { Empty } from "../parts/empty.tsx";
import { Facts } from "../parts/facts.tsx";
import { Listing } from "../parts/listing.tsx";
import { Page } from "../parts/page.tsx";
import { TryLink } from "../rules/try-link.tsx";
import { hrefOf } from "../state/route.ts";
import { Accounts } from "./accounts.tsx";
import { Origins } from "./origins.tsx";
import { ReasonsCard } from "./reasons.tsx";

export function IdentityPage({ id }: { id: string }) {
  const loaded = useRead("/identities/:id", { id });
  const identity = loaded.data;
  return (
    <Page
      title={identity?.label ?? "Identity"}
      parent={{ label: "Identities", href: hrefOf("identities") }}
      badge={identity?.departed && <StateBadge state="departed" />}
      actions={identity && <TryLink on={{ identity: id }} />}
    >
      <Await loaded={loaded}>{(known) => <Identity {...known} />}</Await>
    </Page>
  );
}

function Identity({ id, type, owner, reasons, accounts, attributes }: IdentityDetail) {
  return (
    <>
      <Facts of={{ Type: type, Owner: owner, Id: <span class="id">{id}</span> }} />
      <ReasonsCard title="In the inbox" reasons={reasons} />
      <Accounts accounts={accounts} />
      <Origins attributes={attributes} />
      <Timeline id={id} />
    </>
  );
}

function Timeline({ id }: { id: string }) {
  const list = useList("/identities/:id/timeline", { id }, { step: 20 });
  return (
    <Card title="Timeline" note="Newest first">
      <Listing
        list={list}
        empty={<Empty icon="pending" title="Nothing in the time that the journal keeps" />}
      >
        {(diffs) => <Diffs of={diffs} isTimeline />}
      </Listing>
    </Card>
  );
}
