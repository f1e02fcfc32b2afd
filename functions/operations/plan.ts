import type { Space } from "../config/topology.ts";
import { isTarget } from "../engine/consequences.ts";
import { nameOf } from "../engine/facts.ts";
import { labelOf } from "../engine/labels.ts";
import type { Entry } from "../model/change.ts";
import type { Report } from "../model/run.ts";
import { changedAttributes } from "../model/values.ts";
import { openOverlayHome } from "../store/embedded/overlay.ts";
import type { Home } from "../store/home.ts";
import { getIdentities } from "../store/records/identities.ts";
import { getObjects, scanObjects } from "../store/records/objects.ts";
import { typeNamed } from "../workflow/batch.ts";
import { accountsOf, ownersOf } from "../workflow/links.ts";
import { listInbox, type ShownItem } from "./inbox.ts";
import { Recorder } from "./recorder.ts";
import { type RunOptions, run } from "./run.ts";
import { type ShownValue, shown } from "./shown-values.ts";
import type { Site } from "./site.ts";

export interface Account {
  readonly connector: string;
  /** Its DN, or else its anchor. */
  readonly name: string;
}

export interface Adoption extends Account {
  readonly identity: string;
  readonly by: string;
}

/** The net effect of a run on one account. */
export interface PlannedChange extends Account {
  readonly type: "add" | "modify" | "rename" | "delete";
  readonly newName?: string;
  readonly attributes: Record<string, { before: ShownValue[]; after: ShownValue[] }>;
}

/** What a run would do. The lists can be long, so each is read as it is used, until `close`. */
export interface Plan {
  readonly report: Report;
  adopted(): AsyncIterable<Adoption>;
  changes(): AsyncIterable<PlannedChange>;
  items(): AsyncIterable<ShownItem>;
  /** The accounts in targets that would belong to nobody. */
  unlinked(): AsyncIterable<Account>;
  close(): Promise<void>;
}

/** The same workflow as a run, over a throwaway copy of the state and with writers that only record. */
export async function plan({ topology, home }: Site, options: RunOptions = {}): Promise<Plan> {
  // Runs may go on meanwhile, and must not change the state under the copy.
  const snapshot = home.snapshot?.();
  const real = { ...home, table: snapshot?.table ?? home.table };
  const copy: Site = { topology, home: openOverlayHome(real) };
  const close = () => copy.home.close().finally(snapshot?.release);
  const recorder = new Recorder(copy.home.table);
  const targets = topology.spaces.filter(isTarget);
  async function* inEachTarget<T>(list: (space: Space) => AsyncIterable<T>) {
    for (const space of targets) yield* list(space);
  }
  try {
    const report = await run(copy, {
      ...options,
      intercept: (connect) => async (plan) => recorder.inPlaceOf(await connect(plan), plan),
    });
    return {
      report,
      adopted: () => inEachTarget((space) => adoptedIn(copy, real, space)),
      changes: () => inEachTarget((space) => changesIn(copy, recorder, space)),
      items: () => listInbox(copy),
      unlinked: () => inEachTarget((space) => unlinkedIn(copy, space)),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

async function* adoptedIn(copy: Site, real: Home, space: Space): AsyncGenerator<Adoption> {
  const { connector, slot } = space;
  const type = typeNamed(copy.topology, space.type);
  for await (const objects of scanObjects(copy.home.table, space.id)) {
    const owners = [...(await ownersOf(copy.home.table, space, objects)).values()];
    const ids = owners.map((owner) => owner.id);
    const before = await getIdentities(real.table, ids);
    for (const owner of owners) {
      const link = owner.links[slot];
      if (!link || link.by === "provisioning" || link.by === "projection") continue;
      if (before.get(owner.id)?.links[slot]?.anchor === link.anchor) continue;
      yield { connector, name: nameOf(link), identity: labelOf(type, owner), by: link.by };
    }
  }
}

async function* unlinkedIn({ home }: Site, space: Space): AsyncGenerator<Account> {
  for await (const objects of scanObjects(home.table, space.id)) {
    const owners = await ownersOf(home.table, space, objects);
    for (const object of objects) {
      if (object.missing || owners.has(object.anchor)) continue;
      yield { connector: space.connector, name: nameOf(object) };
    }
  }
}

async function* changesIn({ home }: Site, recorder: Recorder, space: Space) {
  for await (const touched of recorder.touchedIn(space)) {
    const anchors = touched.map(({ anchor }) => anchor);
    const objects = await getObjects(home.table, space.id, anchors);
    // An anchor that is a DN changes when a container above it moves.
    const ids = touched.flatMap(({ anchor, before }) =>
      objects.has(anchor) ? [] : (before?.identity ?? []),
    );
    const moved = await accountsOf(
      home.table,
      space,
      (await getIdentities(home.table, ids)).values(),
    );
    for (const { anchor, before } of touched) {
      yield netChange(space, before, objects.get(anchor) ?? moved.get(before?.identity ?? ""));
    }
  }
}

function netChange(
  space: Space,
  before: Entry | undefined,
  after: Entry | undefined,
): PlannedChange {
  const [was, is] = [before?.attributes ?? {}, after?.attributes ?? {}];
  const attributes = changedAttributes(was, is).map((name) => [
    space.attributes.get(name) ?? name,
    { before: shown(was[name]), after: shown(is[name]) },
  ]);
  const newName = before && after && before.dn !== after.dn ? after.dn : undefined;
  return {
    connector: space.connector,
    type: !before ? "add" : !after ? "delete" : newName ? "rename" : "modify",
    name: nameOf(before ?? after ?? { anchor: "" }),
    newName,
    attributes: Object.fromEntries(attributes),
  };
}
