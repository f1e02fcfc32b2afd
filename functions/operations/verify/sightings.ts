import type { ConnectorPlan, Space } from "../../config/topology.ts";
import type { Connector, Mark } from "../../connectors/contract.ts";
import { lacksAccount } from "../../engine/accounts/provisioning.ts";
import { stage } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { getIdentities, scanIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import { changedSince } from "../../store/records/recent.ts";
import type { Table } from "../../store/table.ts";
import { accountsOf, linkedIdentities } from "../../workflow/batch/links.ts";
import { RollCall } from "../../workflow/batch/roll-call.ts";
import type { Sighting } from "./drift.ts";

const BATCH_SIZE = 1000;

export interface Sighted {
  readonly space: Space;
  readonly sightings: readonly Sighting[];
}

/** Everything: each entry of a fresh read, each object that it lacks, and each identity without an account. */
export async function* sightEverything(table: Table, plan: ConnectorPlan, connector: Connector) {
  const calls = new Map(
    plan.spaces.map((space) => [space.objectType, { space, roll: new RollCall() }]),
  );
  for await (const { type, entries } of connector.read()) {
    const call = calls.get(type);
    if (!call) continue;
    for (const { anchor } of entries) call.roll.add(anchor);
    yield await sightEntries(table, call.space, entries);
  }
  for (const { space, roll } of calls.values()) {
    for await (const absent of roll.absent(table, space))
      yield await sightAbsent(table, space, absent);
    if (!space.provision) continue;
    for await (const identities of scanIdentities(table)) yield withoutAccounts(space, identities);
  }
}

/** The objects of the identities that have changed since a time, and any that have changed unseen. */
export async function* sightRecent(
  table: Table,
  plan: ConnectorPlan,
  connector: Connector,
  {
    time,
    touched,
  }: { time: number; touched: () => Promise<ReadonlyMap<string, Mark> | undefined> },
): AsyncGenerator<Sighted> {
  const ids = new Set<string>();
  for await (const page of changedSince(table, time)) for (const id of page) ids.add(id);
  const sweep = connector.changes?.sweep;
  const unseen = sweep && (await touched());
  if (!sweep || !unseen) {
    // Where single objects cannot be fetched, all are read and the others are passed over.
    for await (const { space, sightings } of sightEverything(table, plan, connector)) {
      yield {
        space,
        sightings: sightings.filter((one) => ids.has(one.identity?.id ?? "") || isUnstaged(one)),
      };
    }
    return;
  }
  for (const space of plan.spaces) {
    const anchors = new Set(unseen.keys());
    for (const some of inBatches(ids)) {
      const identities = [...(await getIdentities(table, some)).values()];
      yield withoutAccounts(space, identities);
      for (const { anchor } of (await accountsOf(table, space, identities)).values())
        anchors.add(anchor);
    }
    for (const some of inBatches(anchors)) {
      const staged = await getObjects(table, space.id, some);
      const objects = [...staged.values()];
      const marks = some.flatMap(
        (anchor): Mark | [] => staged.get(anchor) ?? unseen.get(anchor) ?? [],
      );
      const entries = await sweep.fetch(space.objectType, marks);
      const present = new Set(entries.map(({ anchor }) => anchor));
      yield await sightEntries(table, space, entries);
      yield await sightAbsent(
        table,
        space,
        objects.filter(({ anchor }) => !present.has(anchor)),
      );
    }
  }
}

export function isUnstaged({ entry, staged }: Sighting): boolean {
  return entry
    ? stage(staged, entry)?.effect !== undefined
    : staged !== undefined && !staged.missing;
}

async function sightEntries(
  table: Table,
  space: Space,
  entries: readonly Entry[],
): Promise<Sighted> {
  const objects = await getObjects(
    table,
    space.id,
    entries.map(({ anchor }) => anchor),
  );
  const owners = await linkedIdentities(table, space, objects.values());
  const sightings = entries.map((entry) => ({
    entry,
    staged: objects.get(entry.anchor),
    identity: owners.get(entry.anchor),
  }));
  return { space, sightings };
}

async function sightAbsent(
  table: Table,
  space: Space,
  absent: readonly StagedObject[],
): Promise<Sighted> {
  const owners = await linkedIdentities(table, space, absent);
  return {
    space,
    sightings: absent.map((staged) => ({ staged, identity: owners.get(staged.anchor) })),
  };
}

function withoutAccounts(space: Space, identities: readonly Identity[]): Sighted {
  const lacking = identities.filter(
    (identity) => identity.type === space.type && lacksAccount(identity, space),
  );
  return { space, sightings: lacking.map((identity) => ({ identity })) };
}

function* inBatches(ids: ReadonlySet<string>): Generator<string[]> {
  const all = [...ids];
  for (let start = 0; start < all.length; start += BATCH_SIZE)
    yield all.slice(start, start + BATCH_SIZE);
}
