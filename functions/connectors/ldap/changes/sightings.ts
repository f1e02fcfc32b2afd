import { createHash, type Hash } from "node:crypto";

/** An entry that a search by time found. */
export interface Sighting {
  /** Its time by the server's clock, in the whole units in which it is searched for. */
  readonly tick: number;
  /** Names the entry in this state. Within a tick, later ones should sort last. */
  readonly key: string;
  /** Another change within the same tick would have the same key. */
  readonly isCoarse?: boolean;
}

/** Keeps a checkpoint to a few kilobytes. */
const MOST_DIGESTS = 400;

/** Remembers sightings one by one while they are few, and otherwise a tick at a time. */
export class Digests {
  #groups: { tick: number; isCoarse: boolean; whole: string; keys: string[] }[] = [];

  add(tick: number, group: readonly Sighting[]): void {
    const keys = group.map(({ key }) => key);
    const isCoarse = group.some((one) => one.isCoarse);
    this.#groups.push({
      tick,
      isCoarse,
      whole: digestOf(keys),
      keys: keys.slice(0, MOST_DIGESTS + 1),
    });
  }

  forgetBefore(from: number): void {
    this.#groups = this.#groups.filter(({ tick }) => tick >= from);
  }

  /** Coarse sightings count only before `firstOpen`, the first tick that may not be over yet. */
  between(from: number, firstOpen: number): string[] {
    this.forgetBefore(from);
    const groups = this.#groups.filter(({ tick, isCoarse }) => !isCoarse || tick < firstOpen);
    const keys = groups.flatMap((group) => group.keys);
    if (keys.length <= MOST_DIGESTS) return keys.map((key) => digestOf([key])).sort();
    return groups.slice(-MOST_DIGESTS).map(({ whole }) => whole);
  }
}

/** `group` is all that one tick has. */
export function unseenAmong<Found extends Sighting>(
  group: Found[],
  seen: ReadonlySet<string>,
): Found[] {
  if (seen.has(digestOf(group.map(({ key }) => key)))) return [];
  const sorted = group.toSorted((left, right) => (left.key < right.key ? -1 : 1));
  const rest = sorted.slice(seenAtStart(sorted, seen));
  return rest.filter(({ key }) => !seen.has(digestOf([key])));
}

/** A tick that was remembered as a whole may have grown since, so each of its starts is tried. */
function seenAtStart(sorted: readonly Sighting[], seen: ReadonlySet<string>): number {
  const hash = createHash("sha256");
  let count = 0;
  for (const [index, { key }] of sorted.entries()) {
    if (seen.has(shortDigest(hash.update(`${key}\n`).copy()))) count = index + 1;
  }
  return count;
}

/** Oldest first. */
export function byTick<Found extends Sighting>(found: readonly Found[]): [number, Found[]][] {
  const groups = new Map<number, Found[]>();
  for (const one of found) {
    const group = groups.get(one.tick) ?? [];
    group.push(one);
    groups.set(one.tick, group);
  }
  return [...groups].sort(([left], [right]) => left - right);
}

function digestOf(keys: readonly string[]): string {
  return shortDigest(createHash("sha256").update(`${keys.toSorted().join("\n")}\n`));
}

function shortDigest(hash: Hash): string {
  return hash.digest("base64url").slice(0, 11);
}
