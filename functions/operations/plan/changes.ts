import type { Space } from "../../config/topology.ts";
import { netNaming, savedChange } from "../../engine/plan/net-change.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Change } from "../../model/change.ts";
import { changedAttributes } from "../../model/values.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { type ShownValue, shown } from "../shown-values.ts";
import type { Site } from "../site.ts";
import type { Account } from "./accounts.ts";
import type { Recorder } from "./recorder.ts";

/** The net effect of a run on one account. */
export interface PlannedChange extends Account {
  readonly type: Change["type"];
  readonly newName?: string;
  /** Whose it is, where its name is only an anchor. */
  readonly identity?: string;
  readonly attributes: Record<string, { before: ShownValue[]; after: ShownValue[] }>;
}

export async function* changesIn(
  { topology, home }: Site,
  recorder: Recorder,
  space: Space,
): AsyncGenerator<PlannedChange> {
  const type = typeNamed(topology, space.type);
  for await (const touched of recorder.touchedIn(space)) {
    const ids = space.namedBy === "anchor" ? touched.map(({ trail }) => trail.identity) : [];
    const identities = await getIdentities(home.table, ids);
    for (const { trail, after } of touched) {
      const identity = identities.get(trail.identity);
      const [was, is] = [trail.before?.attributes ?? {}, after?.attributes ?? {}];
      const attributes = changedAttributes(was, is).map((name) => [
        space.attributes.get(name) ?? name,
        { before: shown(was[name]), after: shown(is[name]) },
      ]);
      yield {
        connector: space.connector,
        ...netNaming(trail.before, after),
        identity: identity && labelOf(type, identity),
        attributes: Object.fromEntries(attributes),
      };
    }
  }
}

export async function* savedChangesIn({ topology, home }: Site, recorder: Recorder, space: Space) {
  const type = typeNamed(topology, space.type);
  for await (const touched of recorder.touchedIn(space)) {
    const ids = touched.map(({ trail }) => trail.identity);
    const identities = await getIdentities(home.table, ids);
    for (const { trail, after } of touched) {
      const identity = identities.get(trail.identity);
      const values = identity ? valuesOf(type, identity) : {};
      const linked = identity?.links[space.slot]?.anchor;
      const change = savedChange(space, trail, { after, values, linked });
      if (change) yield change;
    }
  }
}
