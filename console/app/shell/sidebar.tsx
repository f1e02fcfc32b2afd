import { messageOf, post } from "../api/client.ts";
import { Button } from "../parts/button.tsx";
import { Icon } from "../parts/icon.tsx";
import { Text } from "../parts/text.tsx";
import { announce } from "../state/overlays.ts";
import { hrefOf } from "../state/route.ts";
import { useMe, useSite } from "../state/session.ts";
import { capitalized } from "../text/words.ts";

const SECTIONS = ["overview", "runs", "identities", "inbox", "drift", "rules"] as const;
const PART_OF: Record<string, string> = {
  previews: "runs",
  spaces: "identities",
  object: "identities",
};
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

/** On a narrow screen it is a bar at the top, with its links at the bottom. */
export function Sidebar({ section }: { section: string }) {
  const site = useSite().data;
  const current = PART_OF[section] ?? section;
  return (
    <header class="sidebar">
      <div class="brand">
        <img src="icon.svg" alt="" width="30" height="30" />
        <div class="two-lines">
          <strong>Rejoin</strong>
          <span>{site?.name}</span>
        </div>
      </div>
      <nav aria-label="Pages">
        {SECTIONS.map((name) => (
          <a key={name} href={hrefOf(name)} aria-current={name === current ? "page" : undefined}>
            <Icon name={name} />
            {capitalized(name)}{" "}
            {name === "inbox" && site?.openItems ? (
              <span class="count">{COMPACT.format(site.openItems)}</span>
            ) : null}
          </a>
        ))}
      </nav>
      <Account />
    </header>
  );
}

function Account() {
  const { name, roles, canSignOut } = useMe();
  const powers = roles.filter((role) => role !== "viewer");
  return (
    <div class="account">
      <div class="two-lines">
        <Text of={name} />
        <span>{capitalized(powers.join(" and ") || "viewer")}</span>
      </div>
      {canSignOut && (
        <Button kind="quiet" onClick={signOut}>
          Sign out
        </Button>
      )}
    </div>
  );
}

function signOut(): void {
  post("api/sign-out", {}).then(
    () => location.reload(),
    (cause) => announce(`You are still signed in. ${messageOf(cause)}`),
  );
}
