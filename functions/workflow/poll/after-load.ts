import type { Topology } from "../../config/topology.ts";
import { type Census, counted } from "../../model/census.ts";
import type { Report } from "../../model/run.ts";
import { getReadState, putReadState, withoutCheckpoint } from "../../store/records/reads.ts";
import type { Table } from "../../store/table.ts";

const ACCOUNTS_IN_A_LOAD = 10_000;
/** To follow a new account costs about as much as to read it and this many others in full. */
const OTHERS_PER_ACCOUNT = 2;

/**
 * After a load, a change search would name every new account, which one full read does for less,
 * unless many more were there before. `census` is from the start of the run.
 */
export async function planFullReads(
  { table, topology }: { table: Table; topology: Topology },
  { connectors }: Pick<Report, "connectors">,
  census: Census | undefined,
): Promise<void> {
  for (const [name, { exported }] of Object.entries(connectors)) {
    const others = topology.spaces
      .filter(({ connector }) => connector === name)
      .reduce((sum, { id }) => sum + counted(census, `census/objects/${id}`), 0);
    if (exported.added < Math.max(ACCOUNTS_IN_A_LOAD, others / OTHERS_PER_ACCOUNT)) continue;
    await table.write([putReadState(name, withoutCheckpoint(await getReadState(table, name)))]);
  }
}
