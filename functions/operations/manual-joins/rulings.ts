import type { Space } from "../../config/topology.ts";
import { labelOf } from "../../engine/values/labels.ts";
import type { Directive, Ruling } from "../../model/manual-join.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { scanDirectives, scanRulings } from "../../store/records/manual-joins.ts";
import { getObjects } from "../../store/records/objects.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import type { Site } from "../site.ts";
import { spacesCalled } from "./naming.ts";

interface Person {
  readonly id: string;
  /** Absent once they are forgotten. */
  readonly label?: string;
}

export interface ShownRuling extends Pick<Ruling, "space" | "anchor" | "verdict" | "by"> {
  readonly dn?: string;
  /** The object is not there now. */
  readonly gone?: true;
  readonly identity?: Person;
  readonly apart: readonly Person[];
  readonly at: string;
}

export interface WaitingDirective
  extends Pick<Directive, "action" | "space" | "anchor" | "about" | "by"> {
  readonly at: string;
}

/** What stands, as far as runs have carried directives out. */
export async function* listRulings(site: Site, connector?: string): AsyncGenerator<ShownRuling> {
  for (const space of spacesCalled(site.topology, connector)) {
    for await (const rulings of scanRulings(site.home.table, space.id))
      yield* await shown(site, space, rulings);
  }
}

/** What the next run will carry out, in order. */
export async function* listDirectives(
  site: Site,
  connector?: string,
): AsyncGenerator<WaitingDirective> {
  const spaces = spacesCalled(site.topology, connector).map(({ id }) => id);
  for await (const { directive } of scanDirectives(site.home.table)) {
    const { action, space, anchor, about, by, at } = directive;
    if (spaces.includes(space))
      yield { action, space, anchor, about, by, at: new Date(at).toISOString() };
  }
}

async function shown(site: Site, space: Space, rulings: readonly Ruling[]): Promise<ShownRuling[]> {
  const { table } = site.home;
  const type = typeNamed(await topologyInForce(table, site.topology), space.type);
  const anchors = rulings.map(({ anchor }) => anchor);
  const objects = await getObjects(table, space.id, anchors);
  const ids = rulings.flatMap(({ apart, identity }) => apart.concat(identity ?? []));
  const identities = await getIdentities(table, ids);
  const person = (id: string): Person => {
    const identity = identities.get(id);
    return { id, label: identity && labelOf(type, identity) };
  };
  return rulings.map(({ identity, apart, at, ...ruling }) => {
    const object = objects.get(ruling.anchor);
    return {
      ...ruling,
      dn: object?.dn,
      gone: object ? object.missing : true,
      identity: identity === undefined ? undefined : person(identity),
      apart: apart.map(person),
      at: new Date(at).toISOString(),
    };
  });
}
