import type { ConnectorPlan, Topology } from "../config/topology.ts";
import { Connections } from "../connectors/connections.ts";
import type { ChangePage } from "../connectors/contract.ts";
import { RejoinError } from "../model/errors.ts";
import type { ChangeQuery, FoundChange, FoundChanges } from "../model/found-changes.ts";
import { connectorNamed, typeNamed } from "../workflow/batch/batch.ts";
import { formatCarried, parseCarried } from "./carried-checkpoint.ts";
import { narrowed } from "./narrowed-plan.ts";
import { shown } from "./shown-values.ts";

/** One connector's part of the result. It has no checkpoint if it tracks no changes. */
interface Part {
  readonly checkpoint?: string;
  readonly changes?: readonly FoundChange[];
  readonly limits?: readonly string[];
  readonly error?: string;
}

/** The change search by itself. It neither reads nor writes the state. */
export async function findChanges(topology: Topology, query: ChangeQuery): Promise<FoundChanges> {
  const before = query.since === undefined ? undefined : parseCarried(query.since);
  for (const type of query.objectTypes ?? []) typeNamed(topology, type);
  const names = query.connectors?.length
    ? query.connectors
    : topology.connectors.map(({ name }) => name);
  const plans = names.map((name) => narrowed(connectorNamed(topology, name), query));
  const parts = await Promise.all(
    plans.map(async (plan) => [plan.name, await searchOne(plan, before)] as const),
  );

  function byConnector<T>(pick: (part: Part) => T | undefined): Record<string, T> {
    const picked = parts.map(([name, part]) => [name, pick(part)] as const);
    return Object.fromEntries(
      picked.filter((pair): pair is readonly [string, T] => pair[1] !== undefined),
    );
  }
  const isWanted = ({ type }: FoundChange) => query.changeTypes?.includes(type) ?? true;
  return {
    checkpoint: formatCarried({ ...before, ...byConnector((part) => part.checkpoint) }),
    changes: parts.flatMap(([, part]) => part.changes?.filter(isWanted) ?? []),
    leftOut: parts.filter(([, part]) => !part.checkpoint && !part.error).map(([name]) => name),
    limits: byConnector(({ limits }) => (limits?.length ? limits : undefined)),
    errors: byConnector((part) => part.error),
  };
}

async function searchOne(
  plan: ConnectorPlan,
  before: Record<string, string> | undefined,
): Promise<Part> {
  const connections = new Connections();
  try {
    const search = (await connections.connect(plan)).changes;
    if (!search?.sweep) return {};
    const since = before?.[plan.name];
    if (since === undefined) {
      const checkpoint = await search.checkpoint();
      const isNew = before !== undefined && checkpoint !== undefined;
      return {
        checkpoint,
        error: isNew ? "The checkpoint did not cover it. The new one does." : undefined,
      };
    }
    const changes: FoundChange[] = [];
    const searched = await search.since(since, async (page) => {
      for (const change of changesIn(plan, page)) changes.push(change);
    });
    if (searched.checkpoint !== undefined) return { ...searched, changes };
    const cause = searched.distrust ?? "Its changes can no longer be told";
    const error = `${cause.replace(/\.$/, "")}. Read it in full, and go on from the new checkpoint.`;
    return { checkpoint: await search.checkpoint(), error };
  } catch (error) {
    // Its old checkpoint stays, so the next search makes up for this one.
    if (error instanceof RejoinError) return { error: error.message };
    throw error;
  } finally {
    await connections.close();
  }
}

function* changesIn(
  plan: ConnectorPlan,
  { type, entries, gone }: ChangePage,
): Generator<FoundChange> {
  const common = { connector: plan.name, objectType: type };
  const spellings = plan.spaces.find((space) => space.objectType === type)?.attributes;
  for (const { anchor, dn, wasInScope } of gone) {
    if (wasInScope !== false) yield { ...common, type: "delete", anchor, dn };
  }
  for (const { anchor, dn, net = "modify", attributes } of entries) {
    const named = Object.entries(attributes).map(([name, values]) => [
      spellings?.get(name) ?? name,
      shown(values),
    ]);
    yield { ...common, type: net, anchor, dn, attributes: Object.fromEntries(named) };
  }
}
