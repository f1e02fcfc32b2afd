import type { Census, CensusKey } from "../../model/census.ts";
import type { RunRecord } from "../../model/run.ts";
import { scanIdentities } from "../../store/records/identities.ts";
import { scanObjects } from "../../store/records/objects.ts";
import type { Context } from "../batch/batch.ts";
import { sumOf, Tally } from "../ledger/tally.ts";
import type { Counts, Progress } from "../payload.ts";
import { isOutOfTime } from "../runtime.ts";

const EMPTY: Census = { counts: {}, items: {} };
const PREFIX = "census/";

/** What a run starts from. One that was cut off took its counts with it. */
export function inheritedCensus(last: RunRecord | undefined): Census {
  if (!last) return EMPTY;
  return last.report && last.census ? last.census : { ...EMPTY, ...last.census, inDoubt: true };
}

/** Adds the run's changes. It counts afresh after a doubt, and in a full run, which reads it all anyway. */
export async function closingCensus(
  context: Context,
  { counts, failure }: Progress,
  start: Census = { ...EMPTY, inDoubt: true },
): Promise<Omit<Census, "items">> {
  const changes = Object.entries(counts).filter(([counter]) => counter.startsWith(PREFIX));
  const sum = sumOf([start.counts, Object.fromEntries(changes)]);
  if (failure || context.runtime.home.isThrowaway) return { counts: sum, inDoubt: true };
  const isFirst = Object.keys(start.counts).length === 0;
  const isDue = start.inDoubt || (context.run.request.mode === "full" && !isFirst);
  const afresh = isDue ? await countAfresh(context) : undefined;
  return afresh ? { counts: afresh } : { counts: sum, inDoubt: start.inDoubt };
}

/** Nothing if time runs out. */
async function countAfresh({ runtime, table, topology }: Context): Promise<Counts | undefined> {
  const tally = new Tally();
  for await (const identities of scanIdentities(table)) {
    if (isOutOfTime(runtime)) return undefined;
    for (const identity of identities) {
      const type = topology.types.get(identity.type);
      if (type) tally.addToCensus(type, undefined, identity);
    }
  }
  for (const { id } of topology.spaces) {
    const key: CensusKey = `census/objects/${id}`;
    for await (const objects of scanObjects(table, id)) {
      if (isOutOfTime(runtime)) return undefined;
      tally.add(key, objects.length);
    }
  }
  return tally.counts;
}
