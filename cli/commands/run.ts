import type { Report, RunRequest, WorkPhase } from "../../functions/model/run.ts";
import { listInbox } from "../../functions/operations/inbox.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { applyPlan } from "../../functions/operations/plan/apply.ts";
import { run } from "../../functions/operations/run.ts";
import type { Site } from "../../functions/operations/site.ts";
import type { StackSite } from "../../functions/operations/stack/site.ts";
import { actorOf } from "../actor.ts";
import { withProgress } from "../progress.ts";
import { type GlobalOptions, withSite } from "../site.ts";
import { EXIT, plain, printError, printJson, printLines } from "../terminal.ts";
import { refusalLines } from "../views/refusals.ts";
import { failureLines, summaryLines } from "../views/summary.ts";

const ITEMS_NAMED = 5;

export interface RunFlags extends GlobalOptions {
  readonly full?: boolean;
  readonly provision: boolean;
  readonly connector?: readonly string[];
  readonly phase?: readonly WorkPhase[];
}

export function runCommand(flags: RunFlags & { readonly plan?: string }): Promise<void> {
  return withSite(
    flags,
    async (site) => {
      const report = await (flags.plan === undefined
        ? runAsAsked(site, flags)
        : runAsPlanned(site, flags.plan, flags));
      conclude(report);
      if (!flags.json) await nameFirstItems(site, report);
    },
    { createsState: true },
  );
}

async function runAsAsked(site: Site, flags: RunFlags): Promise<Report> {
  const report = await runAt(site, asRequest(flags));
  await (flags.json ? printJson(report) : printLines(summaryLines(report, "run")));
  return report;
}

async function runAsPlanned(site: Site, file: string, { json }: RunFlags): Promise<Report> {
  const actor = await actorOf(site);
  const { report, refused, close } = await applyPlan(site, file, actor, (request) =>
    runAt(site, request),
  );
  try {
    if (json) {
      await printJson({ ...report, refused: refused() });
    } else {
      await printLines(refusalLines(refused()));
      await printLines(summaryLines(report, "run"));
    }
    return report;
  } finally {
    await close();
  }
}

export async function runAt(site: Site | StackSite, request: Partial<RunRequest>): Promise<Report> {
  if ("deployment" in site) return (await import("../follow.ts")).follow(site, request);
  return withProgress((onProgress) => patiently(() => run(site, { ...request, onProgress })));
}

export function asRequest({ full, provision, connector, phase }: RunFlags): Partial<RunRequest> {
  return { mode: full ? "full" : "delta", provision, connectors: connector, phases: phase };
}

export function conclude(report: Report): void {
  for (const line of failureLines(report)) printError(line);
  process.exitCode = EXIT[report.status];
}

/** They name people, so they are part of the report and never of the log. */
async function nameFirstItems(site: Site, { status }: Report): Promise<void> {
  if (status === "ok") return;
  let named = 0;
  for await (const { id, kind, summary } of listInbox(site)) {
    await printLines([`  ${id}  ${kind}: ${plain(summary)}`]);
    if (++named === ITEMS_NAMED) break;
  }
}
