import { ITEM_KINDS } from "../../model/inbox.ts";
import type { Need } from "../shapes/overview.ts";
import type { Site } from "../site.ts";
import type { Status } from "../status.ts";
import { counting } from "../texts.ts";

const WAITING = {
  held: ["hold stops changes", "holds stop changes"],
  approval: ["change awaits approval", "changes await approval"],
  ambiguous: ["join is ambiguous", "joins are ambiguous"],
  error: ["object has failed", "objects have failed"],
} as const;

/** The faults may quote the environment, so they go only to the log. */
const REFUSED_EDIT: Need = {
  kind: "file",
  summary:
    "The topology file was edited and is not valid, so the earlier rules are still in force. The log of serve says why.",
};

export function needsOf(
  { hasRefusedEdit }: Site,
  { lastRun, connectors, inbox, verified }: Status,
): Need[] {
  const failing = Object.entries(connectors).filter(([, { paused, error }]) => error && !paused);
  const needs: Need[] = failing.map(([name, { error }]) => ({
    kind: "connector",
    subject: name,
    summary: `${name} fails: ${error}`,
  }));
  if (hasRefusedEdit) needs.push(REFUSED_EDIT);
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
