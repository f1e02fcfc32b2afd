import type { Space } from "../../config/topology.ts";
import { type Step, type Trail, withStep } from "../../engine/plan/net-change.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { getById, put, remove, scan } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import type { Key, Table, Write } from "../../store/table.ts";

/** So much of a name decides its place in the list, and fits in a key. */
const SORTED_CHARACTERS = 200;

/** One trail for each account that a plan writes, whoever it belongs to and however its anchor changes. */
export class Trails {
  readonly #table: Table;
  #begun = 0;

  constructor(table: Table) {
    this.#table = table;
  }

  async extend(space: Space, steps: readonly Step[]): Promise<void> {
    const places = await this.#placesOf(space, steps);
    const trails = await this.#trailsAt(space, places.values());
    // By anchor. One that is given up may be taken in the same batch.
    const signs = new Map<string, Write>();
    for (const { before } of steps) {
      if (before) signs.set(before.anchor, remove(anchorKey(space, before.anchor)));
    }
    const records = new Map<string, Write>();
    for (const step of steps) {
      const { anchor, identity, before, isDeleted } = step;
      const place = (before && places.get(before.anchor)) ?? this.#newPlace(step);
      const trail = withStep(space, trails.get(place), step);
      trails.set(place, trail);
      records.set(place, put(trailKey(space, place), trail));
      if (isDeleted) continue;
      signs.set(anchor, put(anchorKey(space, anchor), place));
      if (space.mirror) records.set(identity, put(identityKey(space, identity), place));
    }
    await this.#table.write([...records.values(), ...signs.values()]);
  }

  /** By name. */
  inOrder(space: Space) {
    return scan<Trail>(this.#table, { partition: trailKey(space, "").partition });
  }

  /** Where the trails of these accounts are, by their anchors before the step. */
  async #placesOf(space: Space, steps: readonly Step[]): Promise<Map<string, string>> {
    const anchors = steps.flatMap(({ before }) => before?.anchor ?? []);
    const places = await getById<string>(this.#table, anchors, (one) => anchorKey(space, one));
    if (!space.mirror) return places;

    // An anchor that is a DN changes with no write, when a container above it moves.
    const strays = steps.filter(({ before }) => before?.written && !places.has(before.anchor));
    const ids = strays.map(({ identity }) => identity);
    const latest = await getById<string>(this.#table, ids, (id) => identityKey(space, id));
    const trails = await this.#trailsAt(space, latest.values());
    const former = [...trails.values()].map(({ anchor }) => anchor);
    const unmoved = await getObjects(this.#table, space.id, former);
    for (const { identity, before } of strays) {
      const place = latest.get(identity) ?? "";
      const trail = trails.get(place);
      if (before && trail && !trail.isDeleted && !unmoved.has(trail.anchor)) {
        places.set(before.anchor, place);
      }
    }
    return places;
  }

  #trailsAt(space: Space, places: Iterable<string>) {
    return getById<Trail>(this.#table, places, (place) => trailKey(space, place));
  }

  #newPlace(step: Step): string {
    const start = nameOf(step)
      .slice(0, SORTED_CHARACTERS)
      .replace(/[\p{Cc}\p{Cs}]/gu, "");
    return `${start.toLowerCase()} ${step.identity} ${String(this.#begun++).padStart(10, "0")}`;
  }
}

function trailKey(space: Space, place: string): Key {
  return { partition: `trails#${space.id}`, sort: place };
}

function anchorKey(space: Space, anchor: string): Key {
  return { partition: `trailsByAnchor#${space.id}`, sort: anchor };
}

function identityKey(space: Space, identity: string): Key {
  return { partition: `trailsByIdentity#${space.id}`, sort: identity };
}
