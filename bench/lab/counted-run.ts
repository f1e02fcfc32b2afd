import { Connections } from "../../functions/connectors/connections.ts";
import type { Connector } from "../../functions/connectors/contract.ts";
import type { Change } from "../../functions/model/change.ts";
import { localRuntime } from "../../functions/operations/run.ts";
import type { Site } from "../../functions/operations/site.ts";
import type { Table } from "../../functions/store/table.ts";
import { runInProcess } from "../../functions/workflow/in-process.ts";
import type { Runtime } from "../../functions/workflow/runtime.ts";
import { secondsFor } from "./measure.ts";

/** One run in this process, with what it asks of the store's back end and of the targets. */
export async function countedRun(site: Site) {
  const store = { reads: 0, writes: 0, bytes: 0 };
  const targets = { writes: 0, values: 0 };
  const connections = new Connections();
  const connect: Runtime["connect"] = async (plan) => {
    const connector = await connections.connect(plan);
    const write: Connector["write"] = (type, changes) => {
      targets.writes += changes.length;
      for (const change of changes) targets.values += valuesIn(change);
      return connector.write(type, changes);
    };
    return { ...connector, read: (last) => connector.read(last), write };
  };
  const stopCounting = count(site.home.backEnd ?? site.home.table, store);
  try {
    const seconds = await secondsFor(async () => {
      const report = await runInProcess(localRuntime(site, connect), {});
      if (report.status !== "ok") throw new Error(JSON.stringify(report));
    });
    return { seconds, store, targets };
  } finally {
    stopCounting();
    await connections.close();
  }
}

function count(table: Table, counts: { reads: number; writes: number; bytes: number }) {
  const { get, query, write } = table;
  table.get = (keys) => {
    counts.reads += keys.length;
    return get.call(table, keys);
  };
  table.query = (queries) => {
    counts.reads += queries.length;
    return query.call(table, queries);
  };
  table.write = (...stages) => {
    const writes = stages.flat();
    counts.writes += writes.length;
    for (const { value = "" } of writes) counts.bytes += Buffer.byteLength(value);
    return write.call(table, ...stages);
  };
  return () => Object.assign(table, { get, query, write });
}

function valuesIn(change: Change): number {
  const set = "set" in change ? Object.values(change.set) : [];
  const edits = change.type === "modify" ? Object.values(change.edits ?? {}) : [];
  return [...set, ...edits.flatMap(({ add, remove }) => [add, remove])].flat().length;
}
