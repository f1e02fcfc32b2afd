import { futureTime } from "../../functions/operations/future-time.ts";
import { patiently } from "../../functions/operations/patience.ts";
import { plan } from "../../functions/operations/plan.ts";
import { withProgress } from "../progress.ts";
import { withSite } from "../site.ts";
import { printJson, printLines } from "../terminal.ts";
import { planLines } from "../views/plan.ts";
import { asRequest, conclude, type RunFlags } from "./run.ts";

export function planCommand(flags: RunFlags & { readonly at?: string }): Promise<void> {
  const asOf = flags.at === undefined ? undefined : futureTime(flags.at, Date.now());
  return withSite(
    flags,
    async (site) => {
      const planned = await withProgress((onProgress) =>
        patiently(() => plan(site, { ...asRequest(flags), asOf, onProgress })),
      );
      try {
        if (flags.json) {
          await printJson({
            ...planned.report,
            adopted: planned.adopted(),
            changes: planned.changes(),
            items: planned.items(),
            unlinked: planned.unlinked(),
          });
        } else {
          await printLines(planLines(planned));
        }
        conclude(planned.report);
      } finally {
        await planned.close();
      }
    },
    { triesEdits: true },
  );
}
