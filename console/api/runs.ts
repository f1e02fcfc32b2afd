import type { Context } from "hono";
import * as z from "zod";
import { ENTRY_KINDS } from "../../functions/model/journal.ts";
import { FATES } from "../../functions/model/reversal.ts";
import { changesOfRun } from "../../functions/operations/runs/changes.ts";
import { runDetail, runHistory } from "../../functions/operations/runs/history.ts";
import { runRequest, undoRequest } from "../../functions/operations/runs/requests.ts";
import {
  askForPreview,
  previewChanges,
  previewWithId,
} from "../../functions/operations/tasks/previews.ts";
import type { SignedIn } from "../access/user.ts";
import type { Desk } from "./desk.ts";
import { bodyOf, paging, queryOf, text } from "./input.ts";
import type { Routes } from "./routes.ts";

const runWish = z.strictObject({
  mode: z.enum(["delta", "full"]).optional(),
  provision: z.boolean().optional(),
  connectors: z.array(text).optional(),
});
const undoWish = z.strictObject({ created: z.enum(FATES).default("keep") });
const changeQuery = { ...paging, kind: z.enum(ENTRY_KINDS).optional(), connector: text.optional() };

export function runRoutes(routes: Routes, desk: Desk): void {
  const runAskedIn = async (context: Context<SignedIn>) =>
    runRequest(desk.site(), await bodyOf(context, runWish), context.var.user.name);

  async function undoAskedIn(context: Context<SignedIn>, run: string) {
    const { created } = await bodyOf(context, undoWish);
    return undoRequest(desk.site(), { run, created, by: context.var.user.name });
  }
  const startTask = (id: string) => desk.startTask(id);

  routes.read("/runs", (context) => runHistory(desk.site(), queryOf(context, paging)));
  routes.read("/runs/:run", ({ req }) =>
    runDetail(desk.site(), req.param("run"), (run) => desk.isWaiting(run)),
  );
  routes.read("/runs/:run/changes", (context) =>
    changesOfRun(desk.site(), context.req.param("run"), queryOf(context, changeQuery)),
  );
  routes.read("/previews/:id", ({ req }) => previewWithId(desk.site(), req.param("id")));
  routes.read("/previews/:id/changes", (context) =>
    previewChanges(desk.site(), context.req.param("id"), queryOf(context, paging)),
  );

  routes.act("/runs", ["operator"], async (context) => ({
    run: await desk.startRun(await runAskedIn(context)),
  }));
  routes.act("/runs/:run/undo", ["operator"], async (context) => ({
    run: await desk.startRun(await undoAskedIn(context, context.req.param("run"))),
  }));
  routes.act("/previews", ["operator"], async (context) =>
    askForPreview(desk.site(), await runAskedIn(context), startTask),
  );
  routes.act("/runs/:run/undo/preview", ["operator"], async (context) =>
    askForPreview(desk.site(), await undoAskedIn(context, context.req.param("run")), startTask),
  );
}
