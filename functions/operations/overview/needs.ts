import { ITEM_KINDS } from "../../model/inbox.ts";
import type { Need } from "../shapes/overview.ts";
import type { Status } from "../status.ts";
import { counting } from "../texts.ts";

const WAITING = {
  held: ["hold stops changes", "holds stop changes"],
  approval: ["change awaits approval", "changes await approval"],
  ambiguous: ["join is ambiguous", "joins are ambiguous"],
  error: ["object has failed", "objects have failed"],
} as const;

export function needsOf({ lastRun, connectors, inbox, verified }: Status): Need[] {
  const failing = Object.entries(connectors).filter(([, { paused, error }]) => error && !paused);
  const needs: Need[] = failing.map(([name, { error }]) => ({
    kind: "connector",
    subject: name,
    summary: `${name} fails: ${error}`,
  }));
  const fault = lastRun?.status === "interrupted" ? "It was cut off." : lastRun?.report?.error;
  if (fault)
    needs.push({ kind: "run", subject: lastRun?.run, summary: `The last run failed. ${fault}` });
  for (const kind of ITEM_KINDS) {
    const [count, [one, many]] = [inbox[kind], WAITING[kind]];
    if (count > 0) needs.push({ kind, count, summary: `${counting(count, one, many)}.` });
  }
  if (verified?.drifted) {
    const summary = `The last verification found drift in ${counting(verified.drifted, "object")}.`;
    needs.push({ kind: "drift", count: verified.drifted, summary });
  }
  return needs;
}
