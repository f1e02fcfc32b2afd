import * as z from "zod";
import {
  askForVerification,
  driftFile,
  driftReport,
  driftReports,
  driftRows,
} from "../../functions/operations/verify/stored-report.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, paging, queryOf } from "./input.ts";
import type { Routes } from "./routes.ts";

const TYPES = { csv: "text/csv; charset=utf-8", json: "application/json" };

export function driftRoutes(routes: Routes, desk: Desk): void {
  routes.read("/drift", async () => ({ items: await driftReports(desk.site()) }));
  routes.read("/drift/:id", ({ req }) => driftReport(desk.site(), req.param("id")));
  routes.read("/drift/:id/rows", (context) =>
    driftRows(desk.site(), context.req.param("id"), queryOf(context, paging)),
  );
  routes.read("/drift/:id/download", async (context) => {
    const id = context.req.param("id");
    const { format } = queryOf(context, { format: z.enum(["csv", "json"]) });
    return context.body(await driftFile(desk.site(), id, format), 200, {
      "Content-Type": TYPES[format],
      "Content-Disposition": `attachment; filename="drift-${id}.${format}"`,
    });
  });

  routes.act("/drift", ["operator"], async (context) => {
    await bodyOf(context, z.strictObject({}));
    return askForVerification(desk.site(), context.var.user.name, (id) => desk.startTask(id));
  });
}
