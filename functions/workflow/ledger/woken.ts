import type { Topology } from "../../config/topology.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import type { Wake } from "../../engine/follow-up/wakes.ts";
import { ON_IDENTITIES } from "../../model/work.ts";
import { type Holder, holdersByTerm } from "../../store/records/term-index.ts";
import type { Table } from "../../store/table.ts";

interface Woken {
  readonly wake: Wake;
  readonly holder: Holder;
  /** Where the holder is to be looked at again. */
  readonly spaces: readonly string[];
}

/** Finds who points to the things that changed. */
export async function wokenBy(
  table: Table,
  topology: Topology,
  wakes: readonly Wake[],
): Promise<Woken[]> {
  if (wakes.length === 0) return [];
  const terms = wakes.map(({ term }) => term);
  const holders = await holdersByTerm(table, terms);
  const woken: Woken[] = [];
  for (const [index, wake] of wakes.entries()) {
    for (const holder of holders[index] ?? []) {
      woken.push({ wake, holder, spaces: spacesOf(topology, holder, wake) });
    }
  }
  return woken;
}

function spacesOf({ types }: Topology, { group }: Holder, { step, where }: Wake): string[] {
  if (!ON_IDENTITIES.has(step)) return [group];
  const spaces = types.get(group)?.spaces ?? [];
  const chosen = where
    ? spaces.filter((space) => isTarget(space) && where(space))
    : spaces.slice(0, 1);
  return chosen.map(({ id }) => id);
}
