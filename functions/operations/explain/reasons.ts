import type { Space, Topology } from "../../config/topology.ts";
import { isRelease, verdictOn } from "../../engine/brake/verdicts.ts";
import type { Ask } from "../../model/approval.ts";
import type { Checkpost } from "../../model/hazard.ts";
import { spaceId } from "../../model/ids.ts";
import type { InboxItem } from "../../model/inbox.ts";
import type { Side } from "../../model/records.ts";
import { ON_IDENTITIES } from "../../model/work.ts";
import { getGates, getProposals } from "../../store/records/brake.ts";
import { pausedConnectors } from "../../store/records/connectors.ts";
import { getItems } from "../../store/records/inbox.ts";
import { getReversals } from "../../store/records/reversals.ts";
import { latestRuns } from "../../store/records/runs.ts";
import type { Table } from "../../store/table.ts";
import { holdOn } from "../../workflow/undo/inbox.ts";

type Cause =
  | "out of scope"
  | "not started"
  | "ended"
  | "departed"
  | "gone"
  | "excluded"
  | "no match"
  | "ambiguous"
  | "held"
  | "awaiting approval"
  | "refused"
  | "aborted"
  | "failed"
  | "waiting"
  | "pending";

/** Why something is not as one might expect. */
export interface Reason {
  readonly cause: Cause;
  readonly detail: string;
  /** The inbox item through which a person can change that. */
  readonly item?: string;
}

/** What an explanation is worked out from. */
export interface Inquiry {
  readonly table: Table;
  readonly topology: Topology;
  readonly asOf: number;
  /** The inbox items that may be about its subject. */
  readonly items: readonly InboxItem[];
}

const CAUSES: Record<InboxItem["kind"], Cause> = {
  ambiguous: "ambiguous",
  held: "held",
  approval: "awaiting approval",
  error: "failed",
};

export function fromInbox({ items }: Inquiry, space: Space, side: Side, id: string): Reason[] {
  return items
    .filter((item) => spaceId(item.connector, item.type) === space.id && isAbout(item, side, id))
    .map(({ id: item, kind, summary }) => ({ cause: CAUSES[kind], detail: summary, item }));
}

export async function fromBrake(
  { table }: Inquiry,
  space: Space,
  post: Checkpost,
  subject: string,
): Promise<Reason[]> {
  const proposal = (await getProposals(table, space.id, post, [subject])).get(subject);
  const gates = proposal ? await getGates(table, space.id) : {};
  const reasons: Reason[] = [];
  for (const { kind, since } of proposal?.hazards ?? []) {
    const verdict = verdictOn(gates[kind], since);
    if (isRelease(verdict)) continue;
    const items = await getItems(table, gates[kind]?.items ?? [], (id) => id);
    const item = [...items.values()].find(
      ({ status }) => status === (verdict ? "rejected" : "open"),
    );
    const detail = item?.summary ?? "the brake has yet to count it";
    reasons.push({ cause: "held", detail, item: item?.id });
  }
  return reasons;
}

export async function fromUndo({ table }: Inquiry, space: Space, id: string): Promise<Reason[]> {
  const reversals = (await getReversals(table, space.id, [id])).get(id) ?? [];
  return reversals
    .flatMap((reversal) => holdOn(space, reversal) ?? [])
    .map(({ run, id: item }) => ({
      cause: "held",
      detail: `the run ${run} was undone`,
      item,
    }));
}

/** What event rules make of a change as a whole. An approval that is still open is in the inbox. */
export function fromRules(change: string, isAborted: boolean, asks: readonly Ask[]): Reason[] {
  if (asks.some(({ answer }) => answer === "refused")) {
    return [{ cause: "refused", detail: `approval of ${change} was refused, or has expired` }];
  }
  if (!isAborted || asks.some(({ answer }) => !answer)) return [];
  return [{ cause: "aborted", detail: `an event rule aborts ${change}` }];
}

/** For what nothing else stands in the way of, in the words of the last run. */
export async function fromLastRun({ table }: Inquiry, { connector }: Space): Promise<Reason> {
  if ((await pausedConnectors(table)).includes(connector)) {
    return { cause: "waiting", detail: `${connector} is paused` };
  }
  const [{ report } = {}] = await latestRuns(table, 1);
  const { error, skipped, waiting } = report?.connectors[connector] ?? {};
  const detail =
    (error && `${connector} failed in the last run: ${error}`) ??
    (skipped && `the last run skipped ${connector}: ${skipped}`) ??
    waiting ??
    (report?.error && `the last run failed: ${report.error}`);
  return detail
    ? { cause: "waiting", detail }
    : { cause: "pending", detail: "the next run sees to it" };
}

export function fromPeriod(
  { from, until }: { from?: number; until?: number },
  now: number,
): Reason[] {
  if (until !== undefined && until <= now) {
    return [{ cause: "ended", detail: `its period ended at ${new Date(until).toISOString()}` }];
  }
  if (from === undefined || from <= now) return [];
  return [{ cause: "not started", detail: `its period starts at ${new Date(from).toISOString()}` }];
}

function isAbout(item: InboxItem, side: Side, id: string): boolean {
  if (!("retry" in item) || !item.retry) return false;
  const isOnSide = ON_IDENTITIES.has(item.retry.step) === (side === "identity");
  if (isOnSide) return item.retry.task.id === id;
  return item.kind === "ambiguous" && item.candidates.some((candidate) => candidate.id === id);
}
