import { randomUUID } from "node:crypto";
import type { Space } from "../../config/topology.ts";
import type { Mark } from "../../connectors/contract.ts";
import { stage, unusable } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import type { Home } from "../../store/home.ts";
import { getObjects } from "../../store/records/objects.ts";
import { encodeMessages, type QueuedChange } from "./messages.ts";

const REMEMBERED = 100_000;

export function textOf({ anchor, dn, stamp }: Mark): string {
  return JSON.stringify([anchor, dn, stamp]);
}

/** The changes that one poll puts on its connector's queue. */
export class Outbox {
  readonly attempt = randomUUID();
  /** How many messages have been sent. */
  count = 0;
  /** Only a full read can report an unusable object, and later see that it is mended. */
  hasUnusable = false;
  readonly #sent = new Set<string>();
  /** What the search has named as gone, a sweep finds absent again. */
  readonly #gone = new Set<string>();
  readonly #home: Home;
  readonly #isCaughtUp: boolean;

  /** A connector space that has caught up with all earlier reads shows which changes are news. */
  constructor(home: Home, isCaughtUp: boolean) {
    this.#home = home;
    this.#isCaughtUp = isCaughtUp;
  }

  async send(space: Space, entries: readonly Entry[], gone: readonly string[]): Promise<void> {
    this.hasUnusable ||= entries.some((entry) => unusable(space, entry));
    if (this.hasUnusable) return;

    for (const entry of entries) if (this.#sent.size < REMEMBERED) this.#sent.add(textOf(entry));
    const changes: QueuedChange[] = [
      ...gone.filter((anchor) => this.#isFirstLoss(space, anchor)).map((anchor) => ({ anchor })),
      ...entries.map((entry) => ({ anchor: entry.anchor, entry })),
    ];
    const news = this.#isCaughtUp ? await this.#newsAmong(space, changes) : changes;
    const messages = await encodeMessages(space.objectType, news, this.attempt, this.count);
    if (messages.length > 0) await this.#home.queue(space.connector).send(messages);
    this.count += messages.length;
  }

  /** Whether an entry with this mark has been sent, so that a sweep need not fetch it again. */
  has(mark: Mark): boolean {
    return this.#sent.has(textOf(mark));
  }

  #isFirstLoss({ id }: Space, anchor: string): boolean {
    const key = `${id}#${anchor}`;
    if (this.#gone.has(key)) return false;
    if (this.#gone.size < REMEMBERED) this.#gone.add(key);
    return true;
  }

  /** Leaves out our own writes, repeats from an overlap, and objects that we never had. */
  async #newsAmong(space: Space, changes: readonly QueuedChange[]): Promise<QueuedChange[]> {
    const anchors = changes.map(({ anchor }) => anchor);
    const objects = await getObjects(this.#home.table, space.id, anchors);
    return changes.filter(({ anchor, entry }) => {
      const staged = objects.get(anchor);
      return entry ? stage(staged, entry) !== undefined : staged && !staged.missing;
    });
  }
}
