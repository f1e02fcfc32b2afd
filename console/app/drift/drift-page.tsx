import type { DriftReport, Page as ListPage } from "../../api/types.ts";
import { act } from "../api/client.ts";
import { BRISK, STEADY, useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { Button } from "../parts/button.tsx";
import { Card } from "../parts/card.tsx";
import { Confirmation } from "../parts/confirmation.tsx";
import { Empty } from "../parts/empty.tsx";
import { Page } from "../parts/page.tsx";
import { dialog } from "../state/overlays.ts";
import { go, hrefOf } from "../state/route.ts";
import { useIsOperator } from "../state/session.ts";
import { History } from "./history.tsx";
import { Report } from "./report.tsx";

/** Without an id, it shows the latest report. */
export function DriftPage({ id }: { id?: string }) {
  const loaded = useRead("/drift", {}, paceOf);
  return (
    <Page
      title="Drift"
      lead="A verification reads the systems afresh, and compares them with what the rules say."
      actions={useIsOperator() && <VerifyButton />}
    >
      <Await loaded={loaded}>
        {({ items }) => <Reports reports={items} id={id ?? items[0]?.id} />}
      </Await>
    </Page>
  );
}

function paceOf({ items }: ListPage<DriftReport>): number {
  return items.some(({ state }) => state === "running") ? BRISK : STEADY;
}

function Reports({ reports, id }: { reports: readonly DriftReport[]; id?: string }) {
  if (id === undefined) {
    return (
      <Card>
        <Empty icon="drift" title="Nothing has been verified yet">
          The report of each verification shows here, whether it was scheduled or asked for.
        </Empty>
      </Card>
    );
  }
  const report = reports.find((one) => one.id === id);
  return (
    <div class="split split-slim">
      <div class="stack">
        {report ? (
          <Report key={id} report={report} />
        ) : (
          <Card>
            <Empty icon="search" title="This report is no longer kept" />
          </Card>
        )}
      </div>
      <History reports={reports} current={id} />
    </div>
  );
}

function VerifyButton() {
  const perform = async () => go(hrefOf(`drift/${(await act("/drift", {}, {})).id}`));
  const ask = () =>
    dialog.set(
      <Confirmation
        title="Verify now?"
        consequence="This reads every connected system in full, which takes a while for a large one. It writes to none of them, and runs go on meanwhile."
        deeds={[{ label: "Verify", perform }]}
      />,
    );
  return (
    <Button kind="primary" icon="ok" onClick={ask}>
      Verify now
    </Button>
  );
}
