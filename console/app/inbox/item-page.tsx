import { STEADY, useRead } from "../api/use-read.ts";
import { Await } from "../parts/await.tsx";
import { Card } from "../parts/card.tsx";
import { Empty } from "../parts/empty.tsx";
import { Page } from "../parts/page.tsx";
import { hrefOf } from "../state/route.ts";
import { Item } from "./item.tsx";

export function ItemPage({ id }: { id: string }) {
  const loaded = useRead("/inbox/:id", { id }, () => STEADY);
  return (
    <Page title="Inbox item" parent={{ label: "Inbox", href: hrefOf("inbox") }}>
      {loaded.isMissing ? (
        <Card>
          <Empty icon="inbox" title="No longer in the inbox">
            {loaded.error}
          </Empty>
        </Card>
      ) : (
        <Await loaded={loaded}>{(entry) => <Item entry={entry} />}</Await>
      )}
    </Page>
  );
}
