import type { ShownEntry } from "./entries.ts";

const WRITTEN = { add: "created", modify: "modified", rename: "renamed", delete: "deleted" };

/** An entry in one line, without its identity and its values. */
export function headOf(entry: ShownEntry): string {
  const object = `${entry.space} ${entry.dn ?? entry.anchor}`;
  switch (entry.kind) {
    case "write": {
      const target = entry.newDn ? ` to ${entry.newDn}` : "";
      const doubt = entry.recovered ? ", as a later read showed" : "";
      return `${WRITTEN[entry.type]} ${object}${target}, by ${entry.by}${doubt}`;
    }
    case "linked":
      return `linked to ${object}, by ${entry.by}`;
    case "unlinked":
      return `unlinked from ${object}`;
    case "values":
      return "values changed";
    case "owner":
      return `now owned by ${entry.owner}`;
    case "decision":
      return `${entry.action}, by ${entry.by}${entry.decidedAt ? ` at ${entry.decidedAt.slice(0, 19)}Z` : ""}: ${entry.about}`;
    case "departed":
    case "returned":
      return entry.kind;
  }
}
