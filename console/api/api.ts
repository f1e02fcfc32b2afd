import type { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { Conflict, Forbidden, NotFound } from "../../functions/operations/refusals.ts";
import type { SignedIn } from "../access/user.ts";
import type { Desk } from "./desk.ts";
import { driftRoutes } from "./drift.ts";
import { identityRoutes } from "./identities.ts";
import { inboxRoutes } from "./inbox.ts";
import { overviewRoutes } from "./overview.ts";
import { Routes } from "./routes.ts";
import { ruleRoutes } from "./rules.ts";
import { runRoutes } from "./runs.ts";

const PAGES = [overviewRoutes, runRoutes, identityRoutes, inboxRoutes, driftRoutes, ruleRoutes];
const STATUSES = [
  [Forbidden, 403],
  [NotFound, 404],
  [Conflict, 409],
] as const;

/** Whoever mounts it signs people in, limits bodies, and turns errors into answers. */
export function api(desk: Desk): Hono<SignedIn> {
  const routes = new Routes();
  for (const addRoutes of PAGES) addRoutes(routes, desk);
  return routes.app.onError((error) => {
    const [, status] = STATUSES.find(([refusal]) => error instanceof refusal) ?? [];
    throw status ? new HTTPException(status, { message: error.message }) : error;
  });
}
