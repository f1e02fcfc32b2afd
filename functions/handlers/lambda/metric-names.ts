import type { ConnectorPlan } from "../../config/topology.ts";

// What the functions emit and the stack watches. Every metric has the dimension `service`, the name
// of the stack. Each further dimension multiplies what CloudWatch charges, so there are few.

export const NAMESPACE = "Rejoin";

export const UNITS = {
  SyncLag: "Seconds",
  QueueAge: "Seconds",
  /** By `connector`. */
  CheckpointAge: "Seconds",
  /** By `connector`, for those that `hasToken`. */
  RejectedToken: "Count",
  WaitingForPerson: "Count",
  Holds: "Count",
  PersistentErrors: "Count",
  Drift: "Count",
  /** By `outcome`, as are the next two. */
  ObjectsImported: "Count",
  ObjectsExported: "Count",
  Identities: "Count",
} as const;

export type MetricName = keyof typeof UNITS;

export type Dimensions = Readonly<Record<string, string>>;

export function hasToken({ settings }: ConnectorPlan): boolean {
  return settings.kind === "scim";
}
