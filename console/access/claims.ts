import * as z from "zod";
import type { SignInSettings } from "../../functions/config/schema/console.ts";
import type { Notice } from "./notice.ts";
import { ROLES, type User } from "./user.ts";

export type Claims = Readonly<Record<string, unknown>>;

/** The user, or why they are not let in. */
export type Admission = { readonly user: User } | { readonly refusal: Notice };

const login = z.string().regex(/^\P{Cc}{1,256}$/u);

/** Who someone is, by what the provider says of them. Of two sources, the first counts. */
export function admit(sources: readonly Claims[], settings: SignInSettings): Admission {
  const { nameClaim, groupsClaim } = settings;
  const claim = (key: string) => sources.find((claims) => key in claims)?.[key];
  const name = login.safeParse(claim(nameClaim)).data;
  if (name === undefined) {
    return refusal(
      "Your name is missing",
      `Your provider gave no name in the claim “${nameClaim}”. Whoever runs Rejoin can change nameClaim or scopes.`,
    );
  }
  if (isUnverifiedAddress(name, sources, nameClaim)) {
    return refusal(
      "Your address is not verified",
      `Your provider does not vouch that ${name} is yours, so nothing can be decided under that name. Verify it there.`,
    );
  }
  const groups = [claim(groupsClaim)].flat();
  const held = ROLES.filter((role) =>
    [settings.roles[role] ?? []].flat().some((group) => groups.includes(group)),
  );
  if (held.length === 0) {
    return refusal(
      "You have no role here",
      `You are ${name}, and the claim “${groupsClaim}” names no group that has a role in this console. Ask whoever runs Rejoin.`,
    );
  }
  return { user: { name, roles: [...new Set(["viewer" as const, ...held])] } };
}

/** The `email` claim needs the provider's word. In another claim, an address must not be denied. */
function isUnverifiedAddress(name: string, sources: readonly Claims[], nameClaim: string): boolean {
  const verdicts = sources
    .filter(({ email }) => String(email).toLowerCase() === name.toLowerCase())
    // Some providers give it as text.
    .map((claims) => String(claims.email_verified));
  return verdicts.includes("false") || (nameClaim === "email" && !verdicts.includes("true"));
}

function refusal(title: string, text: string): Admission {
  return { refusal: { title, text } };
}
