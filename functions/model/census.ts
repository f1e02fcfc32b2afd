import { HAZARDS } from "./hazard.ts";
import { spaceId } from "./ids.ts";
import type { InboxItem } from "./inbox.ts";
import { type ListKind, ON_IDENTITIES } from "./work.ts";

/** Of a space, or of a type's identities who have not departed. */
export type CensusKey = `census/${"objects" | "linked" | "identities"}/${string}`;

/** How much the state holds. Each run hands it to the next, so nobody has to count. */
export interface Census {
  readonly counts: Readonly<Record<string, number>>;
  /** The open items, by pipeline. */
  readonly items: Readonly<Record<string, number>>;
  /** A run has changed the state without telling by how much. */
  readonly inDoubt?: true;
}

export type Way = "import" | "export";

export function counted(census: Census | undefined, key: CensusKey): number {
  return Math.max(0, census?.counts[key] ?? 0);
}

export function pipelineId(space: string, way: Way): string {
  return `${space}:${way}`;
}

export function wayOf(list: ListKind): Way {
  return ON_IDENTITIES.has(list) && list !== "derive" ? "export" : "import";
}

export function pipelineOf(item: InboxItem): string {
  return pipelineId(spaceId(item.connector, item.type), wayOfItem(item));
}

function wayOfItem(item: InboxItem): Way {
  if (item.kind !== "held") return item.retry ? wayOf(item.retry.step) : "import";
  return HAZARDS.imports.some((hazard) => hazard === item.hazard) ? "import" : "export";
}
