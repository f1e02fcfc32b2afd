import { DriftPage } from "../drift/drift-page.tsx";
import { IdentitiesPage } from "../identities/identities-page.tsx";
import { IdentityPage } from "../identities/identity-page.tsx";
import { ObjectPage } from "../identities/object-page.tsx";
import { SpacesPage } from "../identities/spaces-page.tsx";
import { InboxPage } from "../inbox/inbox-page.tsx";
import { ItemPage } from "../inbox/item-page.tsx";
import { OverviewPage } from "../overview/overview-page.tsx";
import { Empty } from "../parts/empty.tsx";
import { Page } from "../parts/page.tsx";
import { RulesPage } from "../rules/rules-page.tsx";
import { PreviewPage } from "../runs/preview-page.tsx";
import { RunPage } from "../runs/run-page.tsx";
import { RunsPage } from "../runs/runs-page.tsx";
import type { Route } from "../state/route.ts";

export function pageAt({ section, id, query: { space, anchor } }: Route) {
  switch (section) {
    case "overview":
      return <OverviewPage />;
    case "runs":
      return id ? <RunPage run={id} /> : <RunsPage />;
    case "previews":
      return id ? <PreviewPage id={id} /> : <Nowhere />;
    case "identities":
      return id ? <IdentityPage id={id} /> : <IdentitiesPage />;
    case "spaces":
      return <SpacesPage />;
    case "object":
      return space && anchor ? <ObjectPage space={space} anchor={anchor} /> : <Nowhere />;
    case "inbox":
      return id ? <ItemPage id={id} /> : <InboxPage />;
    case "drift":
      return <DriftPage id={id} />;
    case "rules":
      return <RulesPage />;
    default:
      return <Nowhere />;
  }
}

function Nowhere() {
  return (
    <Page title="No such page">
      <div class="card">
        <Empty
          icon="search"
          title="There is nothing at this address"
          action={<a href="#/">Go to the start</a>}
        />
      </div>
    </Page>
  );
}
