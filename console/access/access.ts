import type { Context, Hono } from "hono";
import type { User } from "./user.ts";

/** One way of letting people in: the printed token, or sign-in. */
export interface Access {
  /** Where the console is reached. Any other `Host` or `Origin` is foreign. */
  readonly origins: readonly string[];
  /** The path at which a browser has the app. It ends with a slash. */
  readonly home: string;
  /** What needs no login, since it leads to one. */
  readonly entrance: Hono;
  userOf(context: Context): Promise<User | undefined>;
  /** Answers someone with no login who asks for the page. */
  greet(context: Context): Response | Promise<Response>;
  signOut?(context: Context): Promise<void>;
}
