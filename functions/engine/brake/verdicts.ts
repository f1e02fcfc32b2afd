import type {
  Gate,
  Hazard,
  HazardKind,
  Limit,
  Limits,
  Moment,
  Proposal,
  Verdict,
} from "../../model/hazard.ts";

const WINDOW_MS = 60 * 60 * 1000;
const LEAST_LIMIT = 10;
const GREATEST_LIMIT = 500;
const SHARE = 0.1;

/** These are counted only where the file sets a limit. */
const OPTIONAL: readonly HazardKind[] = ["created", "overwritten"];

export const NEW_GATE: Gate = { verdicts: [], items: [] };

export function limitFor(population: number, limit?: Limit): number {
  if (limit === "off") return Number.POSITIVE_INFINITY;
  if (limit) return "count" in limit ? limit.count : Math.floor((population * limit.percent) / 100);
  return Math.min(GREATEST_LIMIT, Math.max(LEAST_LIMIT, Math.floor(population * SHARE)));
}

/** The population has to be counted only this far, to tell whether so many are within the limit. */
export function decisivePopulation(count: number, limit?: Limit): number {
  if (!limit) return GREATEST_LIMIT / SHARE;
  return limit !== "off" && "percent" in limit ? Math.ceil((count * 100) / limit.percent) : 0;
}

/** Nothing where the default applies. */
export function limitOn(limits: Limits, kind: HazardKind): Limit | undefined {
  return limits[kind] ?? (OPTIONAL.includes(kind) ? "off" : undefined);
}

export function isWatched(limits: Limits, kind: HazardKind): boolean {
  return limitOn(limits, kind) !== "off";
}

/** How many passed by themselves in the last hour. What a person approved is not counted. */
export function recentCount({ verdicts }: Gate, now: number): number {
  const recent = verdicts.filter((verdict) => isRecent(verdict, now));
  return recent.reduce((sum, verdict) => sum + verdict.count, 0);
}

export function verdictOn(gate: Gate | undefined, since: Moment): Verdict | undefined {
  return gate?.verdicts.find((verdict) => since <= verdict.upTo && since > (verdict.after ?? ""));
}

/** Whether the brake has seen a hazard, to release it or to hold it. */
export function isCounted(gate: Gate | undefined, since: Moment): boolean {
  return verdictOn(gate, since) !== undefined || since <= (gate?.hold?.upTo ?? "");
}

export function isRelease(verdict: Verdict | undefined): boolean {
  return verdict !== undefined && verdict.outcome !== "rejected";
}

/** An approval also overturns earlier rejections, when it is a rejected item that is approved. */
export function withVerdict(gate: Gate, verdict: Verdict, overturns = false): Gate {
  const isOverturned = (old: Verdict) =>
    overturns && old.outcome === "rejected" && old.upTo <= verdict.upTo;
  const others = gate.verdicts
    .filter((old) => old.upTo !== verdict.upTo)
    .map((old) => (isOverturned(old) ? { ...old, outcome: verdict.outcome } : old));
  const verdicts = [...others, verdict].sort((a, b) => (a.upTo < b.upTo ? -1 : 1));
  return { ...gate, verdicts };
}

/** Drops the verdicts that neither settle a waiting hazard nor count towards the hour. */
export function pruned(gate: Gate, inUse: ReadonlySet<Verdict>, now: number): Gate {
  const verdicts = gate.verdicts.filter((verdict) => inUse.has(verdict) || isRecent(verdict, now));
  return { ...gate, verdicts };
}

/** A hazard keeps its place, and so its verdict, only while it stays exactly the same. */
export function restamp(
  hazards: readonly Hazard[],
  before: Proposal | undefined,
  now: Moment,
): Proposal["hazards"] {
  return hazards.map((hazard) => {
    const earlier = before?.hazards.find(({ kind }) => kind === hazard.kind);
    if (earlier?.fingerprint === hazard.fingerprint) return earlier;
    return { ...hazard, since: now, revised: earlier && true };
  });
}

function isRecent({ outcome, at }: Verdict, now: number): boolean {
  return outcome === "passed" && now - at < WINDOW_MS;
}
