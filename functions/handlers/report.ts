import type { Report } from "../model/run.ts";
import type { Progress } from "../workflow/payload.ts";
import { report } from "../workflow/report/report.ts";
import type { Runtime } from "../workflow/runtime.ts";
import { emitRunMetrics } from "./lambda/metrics.ts";
import { taskHandler } from "./lambda/task-handler.ts";

async function reportWithMetrics(runtime: Runtime, progress: Progress): Promise<Report> {
  const summary = await report(runtime, progress);
  emitRunMetrics(summary);
  return summary;
}

export const handler = taskHandler("Report", reportWithMetrics, (summary) => ({ report: summary }));
