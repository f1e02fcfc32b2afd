import type { IdentityType } from "../../config/topology.ts";
import type { CensusKey } from "../../model/census.ts";
import type { Identity } from "../../model/records.ts";
import type { Effect, Report } from "../../model/run.ts";
import type { Counts } from "../payload.ts";

export type Counter =
  | CensusKey
  | `identities/${"projected" | "joined" | "reverseJoined" | "deleted"}`
  | `${string}/${"imported" | "exported"}/${Effect}`
  | `${string}/provisional/${"staged" | "withdrawn"}`;

export class Tally {
  readonly counts: Record<string, number> = {};

  add(counter: Counter, amount = 1): void {
    this.counts[counter] = (this.counts[counter] ?? 0) + amount;
  }

  addToCensus(type: IdentityType, before: Identity | undefined, after: Identity): void {
    const arrived = Number(!after.departed) - Number(before !== undefined && !before.departed);
    if (arrived !== 0) this.add(`census/identities/${type.name}`, arrived);
    for (const { id, slot } of type.spaces) {
      const linked =
        Number(after.links[slot] !== undefined) - Number(before?.links[slot] !== undefined);
      if (linked !== 0) this.add(`census/linked/${id}`, linked);
    }
  }

  /** Takes over all that another has counted. */
  absorb({ counts }: Tally): void {
    for (const [counter, amount] of Object.entries(counts)) {
      this.counts[counter] = (this.counts[counter] ?? 0) + amount;
      delete counts[counter];
    }
  }

  /** Counts a departure, and provisional accounts that were staged or withdrawn. */
  addChange(type: IdentityType, before: Identity | undefined, after: Identity): void {
    if (before && !before.departed && after.departed) this.add("identities/deleted");
    if (before?.provisional === after.provisional) return;
    for (const { connector, slot, provision } of type.spaces) {
      if (provision?.reverseJoin !== "transient") continue;
      const [was, is] = [before?.provisional?.[slot], after.provisional?.[slot]];
      if (!was && is) this.add(`${connector}/provisional/staged`);
      if (was && !is && after.links[slot]?.by !== "provisioning") {
        this.add(`${connector}/provisional/withdrawn`);
      }
    }
  }
}

export function sumOf(all: readonly (Counts | undefined)[]): Counts {
  const sum: Record<string, number> = {};
  for (const [counter, amount] of all.flatMap((counts) => Object.entries(counts ?? {}))) {
    sum[counter] = (sum[counter] ?? 0) + amount;
  }
  return sum;
}

export function identityCounts(counts: Counts): Report["identities"] {
  return {
    projected: counts["identities/projected"] ?? 0,
    joined: counts["identities/joined"] ?? 0,
    reverseJoined: counts["identities/reverseJoined"] ?? 0,
    deleted: counts["identities/deleted"] ?? 0,
  };
}

export function effectCounts(counts: Counts, prefix: `${string}/${"imported" | "exported"}`) {
  const of = (effect: Effect) => counts[`${prefix}/${effect}`] ?? 0;
  return {
    added: of("added"),
    modified: of("modified"),
    renamed: of("renamed"),
    deleted: of("deleted"),
  };
}

export function provisionalCounts(counts: Counts, connector: string) {
  return {
    staged: counts[`${connector}/provisional/staged`] ?? 0,
    withdrawn: counts[`${connector}/provisional/withdrawn`] ?? 0,
  };
}
