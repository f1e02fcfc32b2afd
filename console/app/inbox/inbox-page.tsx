import type { InboxQuery } from "../../api/types.ts";
import { useList } from "../api/use-list.ts";
import { STEADY } from "../api/use-read.ts";
import { Card } from "../parts/card.tsx";
import { ConnectorFilter } from "../parts/connector-filter.tsx";
import { Empty } from "../parts/empty.tsx";
import { Checkbox } from "../parts/fields.tsx";
import { Listing } from "../parts/listing.tsx";
import { Page } from "../parts/page.tsx";
import { SearchBox } from "../parts/search-box.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { hrefWith, refine, useRoute } from "../state/route.ts";
import { isOnlyApprover, useMe, useSite } from "../state/session.ts";
import { ITEM_KINDS } from "../text/words.ts";
import { Items } from "./items.tsx";

export function InboxPage() {
  const { query } = useRoute();
  const asked = query.kind ?? (isOnlyApprover(useMe()) ? "approval" : "all");
  const kind = ITEM_KINDS.find((one) => one.kind === asked)?.kind;
  const filter = { kind, connector: query.connector, text: query.text?.trim() || undefined };
  const all = query.all === "true";
  const list = useList("/inbox", { ...filter, all }, { step: 25, pace: () => STEADY });
  return (
    <Page title="Inbox" lead="The next run acts on each answer.">
      <KindTabs current={kind} />
      <div class="row tools">
        <SearchBox
          label="Search the inbox"
          value={query.text}
          onSearch={(text) => refine({ text })}
        />
        <ConnectorFilter />
        <Checkbox label="Show answered" checked={all} onChange={(all) => refine({ all })} />
      </div>
      <Listing list={list} empty={<Nothing {...filter} />}>
        {(entries) => (
          <Items
            key={JSON.stringify(filter)}
            entries={entries}
            filter={filter}
            hasMore={list.data?.next !== undefined}
          />
        )}
      </Listing>
    </Page>
  );
}

function KindTabs({ current }: { current: InboxQuery["kind"] }) {
  const site = useSite().data;
  const tabs = [
    { label: "All", href: hrefWith({ kind: "all" }), isCurrent: !current, count: site?.openItems },
    ...ITEM_KINDS.map(({ kind, title }) => ({
      label: title,
      href: hrefWith({ kind }),
      isCurrent: kind === current,
      count: site?.inbox[kind],
    })),
  ];
  return <Tabs label="Kinds of item" tabs={tabs} />;
}

function Nothing({ kind, connector, text }: InboxQuery) {
  return (
    <Card>
      {connector || text ? (
        <Empty icon="search" title="No item matches" />
      ) : (
        <Empty icon="ok" title={kind ? "Nothing of this kind is waiting" : "Nothing is waiting"}>
          Holds, approvals, doubtful joins and failed objects show here as runs meet them.
        </Empty>
      )}
    </Card>
  );
}
