import type { Space } from "../../config/topology.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import type { Home } from "../../store/home.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { scanObjects } from "../../store/records/objects.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { linkedIdentities } from "../../workflow/batch/links.ts";
import type { Site } from "../site.ts";

export interface Account {
  readonly connector: string;
  /** Its DN, or else its anchor. */
  readonly name: string;
}

export interface Adoption extends Account {
  readonly identity: string;
  readonly by: string;
}

export async function* adoptedIn(copy: Site, real: Home, space: Space): AsyncGenerator<Adoption> {
  const { connector, slot } = space;
  const type = typeNamed(copy.topology, space.type);
  for await (const objects of scanObjects(copy.home.table, space.id)) {
    const owners = [...(await linkedIdentities(copy.home.table, space, objects)).values()];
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

export async function* unlinkedIn({ home }: Site, space: Space): AsyncGenerator<Account> {
  for await (const objects of scanObjects(home.table, space.id)) {
    const owners = await linkedIdentities(home.table, space, objects);
    for (const object of objects) {
      if (object.missing || owners.has(object.anchor)) continue;
      yield { connector: space.connector, name: nameOf(object) };
    }
  }
}
