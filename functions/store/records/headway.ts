import type { StepName } from "../../model/work.ts";
import type { Table } from "../table.ts";
import { put, removeAll, scan } from "./json.ts";

// How far each long job of the run under way has come, for those who watch it.

const PARTITION = "headway";

export interface Headway {
  readonly epoch: number;
  readonly tick: number;
  readonly step: StepName;
  readonly subject: string;
  /** The job's first. */
  readonly lane: string;
  readonly done: number;
}

export function putHeadway(table: Table, headway: Headway): Promise<void> {
  const { epoch, tick, subject, lane } = headway;
  const sort = [epoch, tick, subject, lane].join("#");
  return table.write([put({ partition: PARTITION, sort }, headway)]);
}

export async function headwayOf(table: Table, epoch: number): Promise<Headway[]> {
  const all = [];
  const range = { partition: PARTITION, prefix: `${epoch}#` };
  for await (const page of scan<Headway>(table, range)) all.push(...page);
  return all;
}

export function clearHeadway(table: Table): Promise<void> {
  return removeAll(table, { partition: PARTITION });
}
