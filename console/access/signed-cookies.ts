import { createHmac } from "node:crypto";
import type { Context } from "hono";
import { deleteCookie, getCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import * as z from "zod";

const envelope = z.object({ until: z.number(), value: z.unknown() });

/** Values that a browser keeps for us, and can neither alter nor keep alive. */
export class SignedCookies {
  readonly #key: string;
  readonly #prefix: string;
  readonly #options;

  constructor(origin: string, key: string) {
    const { protocol, port } = new URL(origin);
    const secure = protocol === "https:";
    this.#key = key;
    // No other host can set a __Host- cookie. The port keeps two consoles on one host apart.
    this.#prefix = `${secure ? "__Host-" : ""}rejoin${port}-`;
    // Strict would keep them back on the return from the provider.
    this.#options = { path: "/", secure, httpOnly: true, sameSite: "Lax" } as const;
  }

  async set(context: Context, name: string, value: unknown, seconds: number): Promise<void> {
    const text = JSON.stringify({ until: Date.now() + seconds * 1000, value });
    const options = { ...this.#options, maxAge: seconds };
    await setSignedCookie(context, this.#prefix + name, text, this.#keyOf(name), options);
  }

  /** Nothing for one that is missing, altered or expired. */
  async get<Value>(context: Context, name: string, shape: z.ZodType<Value>) {
    const text = await getSignedCookie(context, this.#keyOf(name), this.#prefix + name);
    if (!text) return undefined;
    const { until, value } = envelope.parse(JSON.parse(text));
    return Date.now() < until ? shape.safeParse(value).data : undefined;
  }

  /** Whoever signed it, so this must grant nothing. */
  has(context: Context, name: string): boolean {
    return getCookie(context, this.#prefix + name) !== undefined;
  }

  delete(context: Context, name: string): void {
    deleteCookie(context, this.#prefix + name, this.#options);
  }

  /** With a key for each name, no cookie can stand in for another. */
  #keyOf(name: string): string {
    return createHmac("sha256", this.#key).update(name).digest("hex");
  }
}
