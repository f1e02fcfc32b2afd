import { Await } from "../parts/await.tsx";
import { Notice } from "../parts/notice.tsx";
import { Page } from "../parts/page.tsx";
import { RunButtons } from "../runs/run-buttons.tsx";
import { useSite } from "../state/session.ts";
import { Activity } from "./activity.tsx";
import { Needs } from "./needs.tsx";
import { Tiles } from "./tiles.tsx";
import { Topology } from "./topology.tsx";

export function OverviewPage() {
  return (
    <Page title="Overview" actions={<RunButtons />}>
      <Await loaded={useSite()}>
        {(site) => (
          <>
            {!site.countsAreExact && (
              <Notice tone="warn">
                A run was cut off, so counts may be wrong until another has ended.
              </Notice>
            )}
            <Tiles site={site} />
            <Needs needs={site.needs} />
            <Topology site={site} />
            <Activity series={site.series} />
          </>
        )}
      </Await>
    </Page>
  );
}
