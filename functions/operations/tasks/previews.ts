import type { Findings } from "../../model/findings.ts";
import type { Report, RunRequest } from "../../model/run.ts";
import { titleOf, totalOf } from "../runs/history.ts";
import type { Diff } from "../shapes/diff.ts";
import type { Page, Paging } from "../shapes/page.ts";
import type { Preview } from "../shapes/reports.ts";
import type { Site } from "../site.ts";
import { counting } from "../texts.ts";
import { askFor, findingsWithId, pageOfRows, taskStateOf } from "./findings.ts";

const DEEDS = [
  ["added", "create"],
  ["modified", "modify"],
  ["renamed", "rename"],
  ["deleted", "delete"],
] as const;

export async function askForPreview(
  site: Site,
  request: RunRequest,
  start: (id: string) => Promise<void>,
): Promise<Preview> {
  const by = request.by ?? request.undo?.by;
  return shown(site, await askFor(site.home.table, { kind: "preview", request, by }, start));
}

export async function previewWithId(site: Site, id: string): Promise<Preview> {
  return shown(site, await findingsWithId(site.home.table, "preview", id));
}

export async function previewChanges(
  { home: { table } }: Site,
  id: string,
  paging: Paging,
): Promise<Page<Diff>> {
  return pageOfRows(table, await findingsWithId(table, "preview", id), paging);
}

async function shown({ home }: Site, findings: Findings): Promise<Preview> {
  const { request, progress, ending } = findings;
  return {
    ...(await taskStateOf(home.table, findings)),
    title: request ? `Preview: ${titleOf(request)}` : "Preview",
    undoes: request?.undo?.run,
    wish: request && {
      mode: request.mode,
      provision: request.provision,
      connectors: request.connectors,
    },
    created: request?.undo?.created,
    progress,
    report: ending?.report,
    consequence: ending?.report && consequenceOf(ending.report),
  };
}

function consequenceOf(report: Report): string {
  const deeds = DEEDS.flatMap(([effect, verb]) => {
    const count = totalOf(report, "exported", effect);
    return count > 0 ? `${verb} ${counting(count, "account")}` : [];
  });
  const all = new Intl.ListFormat("en").format(deeds) || "write nothing";
  const doubt =
    report.status === "failed" ? " Not everything could be read, so it may do more." : "";
  return `As things stood at the preview, it would ${all}.${doubt}`;
}
