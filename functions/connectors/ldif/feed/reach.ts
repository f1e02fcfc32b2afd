import { dnKey } from "../../../model/dn.ts";
import { unlessFaulty } from "../../../model/errors.ts";
import { type Field, readValue } from "../fields.ts";
import type { ChangeRecord } from "./change-records.ts";

/**
 * Tells whether these records may touch an entry, so that all others need not be held in memory.
 * It goes by RDNs: however its ancestors move, an entry keeps its own until a record names it.
 */
export function reachOf(records: readonly ChangeRecord[]): (dn: string) => boolean {
  const entries = new Set<string>();
  const subtrees = new Set<string>();
  for (const record of records) {
    const tops = record.type === "rename" || record.type === "delete" ? subtrees : entries;
    tops.add(leafOf(record.dn));
    if (record.type === "rename") tops.add(leafOf(record.newRdn));
  }
  return (dn) => {
    const rdns = dnKey(dn).split(",");
    return entries.has(rdns[0] ?? "") || rdns.some((rdn) => subtrees.has(rdn));
  };
}

function leafOf(field: Field): string {
  return dnKey(unlessFaulty(() => readValue(field)) ?? "").split(",")[0] ?? "";
}
