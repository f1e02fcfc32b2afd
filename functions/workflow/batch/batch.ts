import type { ConnectorPlan, IdentityType, Space, Topology } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { extended } from "../../model/extended.ts";
import { withoutValues } from "../../model/redaction.ts";
import type { Value } from "../../model/values.ts";
import type { Task } from "../../model/work.ts";
import type { Table } from "../../store/table.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Tally } from "../ledger/tally.ts";
import type { Run } from "../payload.ts";
import type { Runtime } from "../runtime.ts";
import type { Cases } from "./cases.ts";

/** What any part of a run works with. */
export interface Context {
  readonly runtime: Runtime;
  readonly table: Table;
  readonly run: Run;
  /** The runtime's topology, and the spaces that have left it while their objects remain. */
  readonly topology: Topology;
  /** The time that start dates, end dates and grace are judged by. It stands still, so all agree. */
  readonly asOf: number;
  readonly ledger: Ledger;
  readonly tally: Tally;
  /** Reports that so many more objects have been dealt with. */
  progress(done: number): void;
}

export interface SpaceContext extends Context {
  readonly space: Space;
  readonly type: IdentityType;
}

/** Some of the pending work of one step in one space. */
export interface Batch extends SpaceContext {
  readonly tasks: readonly Task[];
  readonly cases: Cases;
}

/** A connected system failed. Its work stays pending, and the other connectors carry on. */
export class ConnectorDown extends Error {
  override name = "ConnectorDown";
  readonly connector: string;

  constructor(connector: string, message: string, cause?: unknown) {
    super(message, { cause });
    this.connector = connector;
  }
}

/** Time ran out in the middle of a batch. What it did is stored, and its tasks stay pending. */
export class BatchPostponed extends Error {
  override name = "BatchPostponed";
}

/** Runs something that talks to a connected system. Its failure is logged, so may not quote what was `sent`. */
export async function reaching<T>(
  connector: string,
  action: () => Promise<T>,
  sent: () => Value[] = () => [],
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof RejoinError)) throw error;
    throw new ConnectorDown(connector, withoutValues(error.message, sent()), error);
  }
}

export function idsIn({ tasks }: Batch): string[] {
  return tasks.map((task) => task.id);
}

export function inSpace(context: Context, space: Space): SpaceContext {
  return extended(context, { space, type: typeNamed(context.topology, space.type) });
}

export function typeNamed({ types }: Topology, name: string): IdentityType {
  return known(types.get(name), name);
}

export function spaceNamed({ spaces }: Topology, id: string): Space {
  return known(
    spaces.find((space) => space.id === id),
    id,
  );
}

export function connectorNamed({ connectors }: Topology, name: string): ConnectorPlan {
  const connector = connectors.find((each) => each.name === name);
  if (connector) return connector;
  const names = connectors.map((each) => each.name).join(", ");
  throw new RejoinError(`The topology has no connector ${name}. It has ${names}.`);
}

function known<T>(found: T | undefined, name: string): T {
  if (found === undefined) throw new RejoinError(`The topology has no ${name}.`);
  return found;
}
