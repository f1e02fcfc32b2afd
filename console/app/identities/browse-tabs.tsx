import { Tabs } from "../parts/tabs.tsx";
import { hrefOf } from "../state/route.ts";

const TABS = [
  { section: "identities", label: "Metaverse" },
  { section: "spaces", label: "Connector spaces" },
] as const;

export const BROWSE_LEAD =
  "People and groups as they are joined, and each system’s objects as they were last read.";

export function BrowseTabs({ current }: { current: (typeof TABS)[number]["section"] }) {
  const tabs = TABS.map(({ section, label }) => ({
    label,
    href: hrefOf(section),
    isCurrent: section === current,
  }));
  return <Tabs label="What to browse" tabs={tabs} />;
}
