import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type { Access } from "./access.ts";
import { notice } from "./notice.ts";
import { ROLES } from "./user.ts";

const COOKIE = "rejoin";

export interface TokenAccess extends Access {
  /** Holds the token. */
  readonly address: string;
}

/**
 * Lets in whoever has the address, as one person with every role.
 *
 * A browser sends a host's cookies to all of its ports, and so to any other program that listens on
 * loopback. So a browser has the app under a random path, and the cookie is for that path alone.
 * A script sends the token as a bearer, straight to `/api`.
 */
export function tokenAccess(origin: string, name: string): TokenAccess {
  const token = randomText();
  const cookie = randomText();
  const home = `/${randomText()}/`;
  const isInAddress = ({ req }: Context) => req.path === "/" && matches(req.query("token"), token);

  const entrance = new Hono().get("/", (context, next) => {
    const isBrowser = context.req.header("accept")?.includes("text/html");
    if (!isBrowser || !isInAddress(context)) return next();
    setCookie(context, COOKIE, cookie, { path: home, httpOnly: true, sameSite: "Lax" });
    return context.redirect(home, 303);
  });

  return {
    address: `${origin}/?token=${token}`,
    origins: [origin, byName(origin)],
    home,
    entrance,
    async userOf(context) {
      const isLetIn =
        matches(getCookie(context, COOKIE), cookie) ||
        matches(bearerOf(context), token) ||
        isInAddress(context);
      return isLetIn ? { name, roles: ROLES } : undefined;
    },
    greet: (context) =>
      notice(context, 401, {
        title: "Use the printed address",
        text: "Open the address that “rejoin serve” printed. It holds a token, which is new at each start.",
      }),
  };
}

function randomText(): string {
  return randomBytes(16).toString("hex");
}

function byName(origin: string): string {
  return Object.assign(new URL(origin), { hostname: "localhost" }).origin;
}

function bearerOf({ req }: Context): string | undefined {
  return req.header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
}

function matches(given: string | undefined, secret: string): boolean {
  const digestOf = (text: string) => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(digestOf(given), digestOf(secret));
}
