import * as z from "zod";
import { isWebhookUrl } from "../addresses.ts";
import { isInterval } from "../interval.ts";
import { secret } from "./connector.ts";
import { name, names, oneOrList } from "./values.ts";

const protectedUrl = name.refine(isWebhookUrl, {
  message: "use an https:// URL with no login in it; http:// is for loopback only",
  abort: true,
});

const groups = (role: string) => oneOrList(name).optional().describe(`The groups of ${role}`);

const roles = z
  .strictObject({
    viewer: groups("those who only look"),
    operator: groups("those who act on the engine"),
    approver: groups("those who answer approvals"),
  })
  .refine((stated) => Object.keys(stated).length > 0, "name the groups of at least one role")
  .describe("Whoever is in none of these groups is refused");

const signIn = z
  .strictObject({
    issuer: protectedUrl
      // From such a URL the library takes any issuer that the document names.
      .refine((typed) => !typed.includes("/.well-known/"), "leave off /.well-known/ and the rest")
      .describe("The OpenID provider, exactly as it names itself"),
    clientId: name.describe("The console's id at the provider"),
    clientSecret: secret.describe("From the environment, secretsmanager:// or ssm://"),
    scopes: names.default(["email", "profile"]).describe("What to ask for besides openid"),
    nameClaim: name.default("email").describe("Holds the name under which decisions are journaled"),
    groupsClaim: name.default("groups").describe("Holds the person's groups"),
    roles,
    lasts: z
      .string()
      .refine(isInterval, "use a time of up to a day, such as 15m or 2h")
      .default("1h")
      .describe("How long until the provider is asked again"),
  })
  .describe("Signs people in through OpenID Connect");

export const consoleSettings = z
  .strictObject({
    url: protectedUrl
      .refine(isOrigin, "give only the scheme, the host and any port")
      .optional()
      .describe("Where people reach `serve`, if that is through a proxy"),
    signIn,
  })
  .describe("Opens the web console to a team");

export type ConsoleSettings = z.infer<typeof consoleSettings>;
export type SignInSettings = ConsoleSettings["signIn"];

function isOrigin(url: string): boolean {
  const { href, origin } = new URL(url);
  return href === `${origin}/`;
}
