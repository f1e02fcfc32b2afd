import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { createMiddleware } from "hono/factory";
import { HTTPException } from "hono/http-exception";
import { getMimeType } from "hono/utils/mime";
import { ObjectError, RejoinError } from "../functions/model/errors.ts";
import type { Access } from "./access/access.ts";
import { neverCached, onlyAt, onlyFromTheApp, strictHeaders } from "./access/guards.ts";
import { NOTICE_STYLE, NOTICE_STYLE_PATH } from "./access/notice.ts";
import type { SignedIn } from "./access/user.ts";
import { api } from "./api/api.ts";
import type { Desk } from "./api/desk.ts";

const MOST_BODY_BYTES = 1_000_000;

export interface ConsoleParts {
  readonly desk: Desk;
  readonly access: Access;
  /** The folder of the built app. */
  readonly assets: string;
  /** Hears of faults that are not the caller's. */
  readonly log: (message: string) => void;
}

/** The whole console, for any host to serve. */
export function consoleApp({ desk, access, assets, log }: ConsoleParts): Hono {
  const inside = new Hono().route("/api", guardedApi(desk, access)).route("/", app(assets, access));
  const whole = new Hono()
    .use(strictHeaders, neverCached, onlyAt(access.origins))
    .get(NOTICE_STYLE_PATH, (context) =>
      context.body(NOTICE_STYLE, 200, { "Content-Type": "text/css; charset=utf-8" }),
    )
    .route("/", access.entrance);
  for (const path of new Set([access.home, "/"])) whole.route(path, inside);
  return whole
    .notFound((context) => context.json({ error: "There is nothing at this address." }, 404))
    .onError((error, context) => answerTo(error, context, log));
}

function guardedApi(desk: Desk, access: Access): Hono<SignedIn> {
  const signedIn = createMiddleware<SignedIn>(async (context, next) => {
    const user = await access.userOf(context);
    if (!user) throw new HTTPException(401, { message: "You are not signed in." });
    context.set("user", user);
    await next();
  });
  const canSignOut = access.signOut !== undefined;
  return new Hono<SignedIn>()
    .use(signedIn, onlyFromTheApp, bodyLimit({ maxSize: MOST_BODY_BYTES, onError: tooLarge }))
    .get("/me", (context) => context.json({ ...context.var.user, canSignOut }))
    .post("/sign-out", async (context) => {
      if (!access.signOut) throw new RejoinError("A token is good until serve stops.");
      await access.signOut(context);
      return context.json({});
    })
    .route("/", api(desk));
}

/** The app's files are those of the package, and hold no data. Only the page asks for a login. */
function app(assets: string, access: Access): Hono {
  async function send(context: Context, name: string): Promise<Response> {
    const path = join(assets, name);
    if (!existsSync(path)) return context.notFound();
    const type = getMimeType(name) ?? "application/octet-stream";
    return context.body(await readFile(path), 200, { "Content-Type": type });
  }
  return (
    new Hono()
      // Under its own name the page would skip the greeting, and reload for ever at each 401.
      .get("/index.html", (context) => context.notFound())
      .get("/:file{[\\w-]+\\.\\w+}", (context) => send(context, context.req.param("file")))
      .get("/", async (context) =>
        (await access.userOf(context)) ? send(context, "index.html") : access.greet(context),
      )
  );
}

function tooLarge(): never {
  throw new HTTPException(413, { message: `Send at most ${MOST_BODY_BYTES} bytes.` });
}

function answerTo(error: Error, context: Context, log: ConsoleParts["log"]): Response {
  const { message } = error;
  if (error instanceof HTTPException) return context.json({ error: message }, error.status);
  if (error instanceof RejoinError || error instanceof ObjectError) {
    return context.json({ error: message }, 400);
  }
  log(`The console could not answer a request: ${error.name}: ${message}`);
  return context.json({ error: "That failed. The console's log has the cause." }, 500);
}
