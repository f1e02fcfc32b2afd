import type { IdentityType } from "../config/topology.ts";
import { originOf, valuesOf } from "../engine/values/precedence.ts";
import { isFact } from "../model/facts.ts";
import type { Identity } from "../model/records.ts";
import { scanIdentities } from "../store/records/identities.ts";
import { topologyInForce } from "../workflow/run/retired.ts";
import { type ShownValue, shown } from "./shown-values.ts";
import type { Site } from "./site.ts";

export interface DumpedIdentity {
  readonly id: string;
  readonly type: string;
  readonly attributes: Record<string, ShownValue[]>;
  /** The connector that each attribute comes from. */
  readonly origins: Record<string, string | undefined>;
  /** In a type whose entries have owners. */
  readonly owner?: string;
  /** Anchors by connector, or for a further kind of account by `connector/kind`. */
  readonly links: Record<string, string>;
  /** The accounts that are staged and not yet created, each with its tentative DN if it has one. */
  readonly provisional?: Record<string, string | null>;
}

/** The metaverse in order of id, without those who have departed. */
export async function* dump({ topology, home }: Site): AsyncGenerator<DumpedIdentity[]> {
  const { types } = await topologyInForce(home.table, topology);
  for await (const identities of scanIdentities(home.table)) {
    yield identities.flatMap((identity) => {
      const type = types.get(identity.type);
      return type && !identity.departed ? dumped(type, identity) : [];
    });
  }
}

function dumped(type: IdentityType, identity: Identity): DumpedIdentity {
  const attributes: DumpedIdentity["attributes"] = {};
  const origins: DumpedIdentity["origins"] = {};
  for (const [name, values] of Object.entries(valuesOf(type, identity))) {
    if (isFact(name)) continue;
    const spelling = type.attributes.get(name)?.spelling ?? name;
    attributes[spelling] = shown(values);
    origins[spelling] = originOf(type, identity, name);
  }
  const links = Object.entries(identity.links).map(([name, { anchor }]) => [name, anchor]);
  const staged = Object.entries(identity.provisional ?? {}).map(([name, { dn }]) => [
    name,
    dn ?? null,
  ]);
  return {
    id: identity.id,
    type: identity.type,
    attributes,
    origins,
    owner: identity.owner,
    links: Object.fromEntries(links),
    provisional: staged.length > 0 ? Object.fromEntries(staged) : undefined,
  };
}
