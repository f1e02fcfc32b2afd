import type { IdentityType, Space } from "../../config/topology.ts";
import type { Likeness } from "../../engine/joining/likeness.ts";
import { type Profile, profileOfIdentity, profileOfObject } from "../../engine/joining/profile.ts";
import { type Person, Suspects } from "../../engine/joining/suspects.ts";
import { hasVanished } from "../../engine/rules/scope.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { scanIdentities } from "../../store/records/identities.ts";
import { getRulings } from "../../store/records/manual-joins.ts";
import { scanObjects } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import type { Site } from "../site.ts";
import { spacesCalled } from "./naming.ts";

export interface Orphan {
  readonly space: string;
  readonly anchor: string;
  readonly dn?: string;
  /** Likeliest first. Nothing acts on them. */
  readonly suggestions: readonly Suggestion[];
}

interface Suggestion extends Likeness {
  readonly identity: string;
  readonly label: string;
  /** They have another object in this space. */
  readonly hasAccount: boolean;
}

interface Unowned extends Omit<Orphan, "suggestions"> {
  readonly profile: Profile;
  readonly apart: readonly string[];
}

/** So many share one pass over the identities. */
const IN_A_PASS = 10_000;

/** The objects that are linked to nobody, though in scope and not excluded, with their likely owners. */
export async function* listOrphans(site: Site, connector?: string): AsyncGenerator<Orphan> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  for (const space of spacesCalled(site.topology, connector)) {
    const type = typeNamed(topology, space.type);
    const waiting: Unowned[] = [];
    for await (const unowned of unownedIn(table, space)) {
      waiting.push(...unowned);
      if (waiting.length >= IN_A_PASS)
        yield* withSuggestions(table, type, space, waiting.splice(0));
    }
    if (waiting.length > 0) yield* withSuggestions(table, type, space, waiting);
  }
}

async function* unownedIn(table: Table, space: Space): AsyncGenerator<Unowned[]> {
  for await (const objects of scanObjects(table, space.id)) {
    const present = objects.filter((object) => !hasVanished(space, object, Date.now()));
    const owners = await linkedIdentities(table, space, present);
    const unowned = present.filter(({ anchor }) => !owners.has(anchor));
    const anchors = unowned.map(({ anchor }) => anchor);
    const rulings = await getRulings(table, space.id, anchors);
    yield unowned.flatMap((object) => {
      const { anchor, dn } = object;
      const { verdict, apart = [] } = rulings.get(anchor) ?? {};
      if (verdict === "excluded") return [];
      return { space: space.id, anchor, dn, apart, profile: profileOfObject(space, object) };
    });
  }
}

async function* withSuggestions(
  table: Table,
  type: IdentityType,
  space: Space,
  orphans: readonly Unowned[],
): AsyncGenerator<Orphan> {
  const suspects = new Suspects<Person & { label: string }>(orphans.map(({ profile }) => profile));
  for await (const identities of scanIdentities(table)) {
    for (const identity of identities.filter((one) => one.type === type.name)) {
      suspects.consider({
        id: identity.id,
        label: labelOf(type, identity),
        profile: profileOfIdentity(type, identity),
        hasAccount: identity.links[space.slot] !== undefined,
      });
    }
  }
  for (const { profile, apart, ...orphan } of orphans) {
    const suggestions = suspects.for(profile, apart).map(({ person, ...likeness }) => {
      const { id: identity, label, hasAccount } = person;
      return { identity, label, hasAccount, ...likeness };
    });
    yield { ...orphan, suggestions };
  }
}
