import { useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { Notice } from "../parts/notice.tsx";
import { Page } from "../parts/page.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { hrefWith, useRoute } from "../state/route.ts";
import { useSite } from "../state/session.ts";
import { SpaceCard } from "./space-card.tsx";
import { TrialBox } from "./trial-box.tsx";

export function RulesPage() {
  const loaded = useRead("/rules", {});
  const { connector } = useRoute().query;
  const refusedEdit = useSite().data?.needs.find(({ kind }) => kind === "file");
  return (
    <Page title="Rules" lead="As the topology file states them. To change a rule, edit that file.">
      {refusedEdit && <Notice tone="bad">{refusedEdit.summary}</Notice>}
      <Await loaded={loaded}>
        {({ items }) => (
          <>
            <ConnectorTabs names={items.map((rules) => rules.connector)} current={connector} />
            <div class="split">
              <div class="stack">
                {items
                  .filter((rules) => !connector || rules.connector === connector)
                  .map((rules) => (
                    <SpaceCard key={rules.id} rules={rules} />
                  ))}
              </div>
              <TrialBox spaces={items.map(({ id }) => id)} />
            </div>
          </>
        )}
      </Await>
    </Page>
  );
}

function ConnectorTabs({ names, current }: { names: readonly string[]; current?: string }) {
  const tabs = [undefined, ...new Set(names)].map((connector) => ({
    label: connector ?? "All connectors",
    href: hrefWith({ connector }),
    isCurrent: connector === current,
  }));
  return <Tabs label="Connectors" tabs={tabs} />;
}
