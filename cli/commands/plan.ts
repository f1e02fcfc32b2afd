import { futureTime } from "../../functions/operations/future-time.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { type Plan, plan } from "../../functions/operations/plan/plan.ts";
import { savePlan } from "../../functions/operations/plan/save.ts";
import { withProgress } from "../progress.ts";
import { withSite } from "../site.ts";
import { printError, printJson, printLines } from "../terminal.ts";
import { planLines } from "../views/plan.ts";
import { planMarkdown } from "../views/plan-markdown.ts";
import { asRequest, conclude, type RunFlags } from "./run.ts";

interface PlanFlags extends RunFlags {
  readonly at?: string;
  readonly out?: string;
  readonly markdown?: boolean;
}

export function planCommand(flags: PlanFlags): Promise<void> {
  const { at, out } = flags;
  const asOf = at === undefined ? undefined : futureTime(at, Date.now());
  const request = asRequest(flags);
  return withSite(
    flags,
    async (site) => {
      const planned = await withProgress((onProgress) =>
        patiently(() => plan(site, { ...request, asOf, onProgress })),
      );
      try {
        const digest =
          out === undefined ? undefined : await savePlan(site.topology, planned, request, out);
        await print(planned, flags, digest);
        conclude(planned.report);
        if (out === undefined) return;
        printError(digest ? `Saved the plan ${digest} as ${out}.` : `${out} was not written.`);
      } finally {
        await planned.close();
      }
    },
    { triesEdits: true },
  );
}

function print(planned: Plan, { json, markdown }: PlanFlags, digest?: string): Promise<void> {
  if (!json) return printLines(markdown ? planMarkdown(planned, digest) : planLines(planned));
  return printJson({
    ...planned.report,
    digest,
    adopted: planned.adopted(),
    changes: planned.changes(),
    items: planned.items(),
    unlinked: planned.unlinked(),
  });
}
