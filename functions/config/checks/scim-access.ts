import { isLoopback } from "../addresses.ts";
import type { Faults, Path } from "../faults.ts";
import type { ScimSettings } from "../kinds/scim.ts";

const OAUTH_NEEDS = ["tokenUrl", "clientId", "clientSecret"] as const;
const OAUTH_KEYS = [...OAUTH_NEEDS, "clientAuth", "scopes"] as const;
const IDENTITY_CENTER = /^https:\/\/scim\.[\w-]+\.(amazonaws\.com(\.cn)?|api\.aws)\//i;

/** Checks where a SCIM server is, and how Rejoin signs in to it. */
export function checkScimAccess(settings: ScimSettings, path: Path, faults: Faults): void {
  for (const key of ["url", "tokenUrl"] as const) {
    const fault = settings[key] && urlFault(settings[key], settings);
    if (fault) faults.ofValue([...path, key], `"${key}" ${fault}`);
  }
  if (/[?#]/.test(settings.url)) {
    faults.ofValue([...path, "url"], '"url" is the base of other URLs; remove its ? or # part');
  }
  // Without the profile, its lists would seem to end after 100, and its groups to be empty.
  if (IDENTITY_CENTER.test(settings.url) && !settings.profile) {
    faults.ofValue([...path, "url"], 'this is IAM Identity Center; add "profile: identity-center"');
  }
  if (settings.profile && settings.paging === "index") {
    faults.at([...path, "paging"], 'Identity Center pages only by cursor; remove "paging"');
  }
  checkCredentials(settings, path, faults);
}

/** It never repeats the URL, which may hold a secret. */
function urlFault(url: string, { clearText }: ScimSettings): string | undefined {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return "must be like https://host/path";
  const { protocol, hostname, username, password } = new URL(url);
  if (username || password) return 'holds a login; use "token" or "clientSecret" instead';
  if (protocol === "https:" || clearText || isLoopback(hostname.replace(/^\[|\]$/g, "")))
    return undefined;
  return 'would carry a secret in clear text; use https://, or allow that with "clearText: true"';
}

function checkCredentials(settings: ScimSettings, path: Path, faults: Faults): void {
  const [stated] = OAUTH_KEYS.filter((key) => settings[key] !== undefined);
  if (settings.token !== undefined) {
    if (stated) faults.at([...path, stated], `"${stated}" has no use beside "token"; remove one`);
  } else if (!stated) {
    const advice = 'add "token", or "tokenUrl", "clientId" and "clientSecret"';
    faults.at(path, `there is no way to sign in; ${advice}`);
  } else {
    for (const key of OAUTH_NEEDS.filter((key) => settings[key] === undefined)) {
      faults.at([...path, stated], `OAuth client credentials need "${key}" too; add it`);
    }
  }
}
