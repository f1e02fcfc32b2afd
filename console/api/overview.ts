import * as z from "zod";
import { pause } from "../../functions/operations/connectors.ts";
import { overview } from "../../functions/operations/overview/overview.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, queryOf } from "./input.ts";
import type { Routes } from "./routes.ts";

const hours = z.coerce
  .number()
  .pipe(z.literal([1, 6, 24]))
  .default(24);

export function overviewRoutes(routes: Routes, desk: Desk): void {
  routes.read("/overview", (context) => overview(desk.site(), queryOf(context, { hours }).hours));

  routes.act("/connectors/:name/pause", ["operator"], async (context) => {
    const { paused } = await bodyOf(context, z.strictObject({ paused: z.boolean() }));
    await pause(desk.site(), context.req.param("name"), paused, context.var.user.name);
    return { paused };
  });
}
