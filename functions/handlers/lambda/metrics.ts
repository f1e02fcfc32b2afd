import { Metrics } from "@aws-lambda-powertools/metrics";
import type { Report } from "../../model/run.ts";
import { sumOf } from "../../workflow/ledger/tally.ts";
import type { Watched } from "../../workflow/poll/watch.ts";
import { variable } from "./deployment.ts";
import { type Dimensions, type MetricName, NAMESPACE, UNITS } from "./metric-names.ts";

type Reading = readonly [name: MetricName, value: number];

/** Repeats the gauges of the last run and verification, or an idle system would have no data. */
export function emitPollMetrics(watched: Watched): void {
  const { connector, outcome, lastReport, drifted } = watched;
  emit([
    ["SyncLag", watched.lagSeconds],
    ["QueueAge", watched.queueAgeSeconds],
    ...(lastReport ? inboxGauges(lastReport) : []),
  ]);
  if (drifted !== undefined) emitDrift(drifted);
  // The alarm takes silence for a poller that has stopped, so a paused connector must say zero.
  const age = outcome === "paused" ? 0 : watched.checkpointAgeSeconds;
  if (age !== undefined) emit([["CheckpointAge", age]], { connector });
}

export function emitRejection({ connector, isRejected }: Watched): void {
  emit([["RejectedToken", Number(isRejected)]], { connector });
}

export function emitRunMetrics(report: Report): void {
  const connectors = Object.values(report.connectors);
  emit([["SyncLag", report.lagSeconds], ...inboxGauges(report)]);
  emitOutcomes("ObjectsImported", sumOf(connectors.map(({ imported }) => imported)));
  emitOutcomes("ObjectsExported", sumOf(connectors.map(({ exported }) => exported)));
  emitOutcomes("Identities", report.identities);
}

export function emitDrift(drifted: number): void {
  emit([["Drift", drifted]]);
}

function inboxGauges({ inbox, persistentErrors }: Report): Reading[] {
  return [
    ["WaitingForPerson", Object.values(inbox).reduce((sum, count) => sum + count)],
    ["Holds", inbox.held],
    ["PersistentErrors", persistentErrors],
  ];
}

/** A metric is charged only for the hours in which it has data, so zeros are left out. */
function emitOutcomes(name: MetricName, counts: Readonly<Record<string, number>>): void {
  for (const [outcome, count] of Object.entries(counts)) {
    if (count > 0) emit([[name, count]], { outcome });
  }
}

function emit(readings: readonly Reading[], defaultDimensions?: Dimensions): void {
  const serviceName = variable(process.env, "REJOIN_STACK");
  const metrics = new Metrics({ namespace: NAMESPACE, serviceName, defaultDimensions });
  for (const [name, value] of readings) metrics.addMetric(name, UNITS[name], value);
  metrics.publishStoredMetrics();
}
