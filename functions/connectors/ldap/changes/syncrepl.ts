import * as z from "zod";
import { and, atLeast, atMost } from "../../../model/filter.ts";
import { describeResult, RESULT } from "../protocol.ts";
import { type Facts, factsAt, firstOf } from "../search.ts";
import { MALFORMED, parseMark } from "./checkpoint.ts";
import { containers, extendContainers, listContainers, mayBeContainer } from "./containers.ts";
import {
  contextIn,
  cookieOf,
  csn,
  firstCsnOf,
  includes,
  lastCsnOf,
  TICKS_PER_SECOND,
  tickOf,
} from "./csn.ts";
import { SAME_SECOND, TOUCH_ATTRIBUTES, touchOf } from "./dated-entry.ts";
import type { Followed, Mechanism, Session, Touch, Tracker } from "./mechanism.ts";
import { Overlap, position } from "./overlap.ts";
import { racedWrites } from "./races.ts";
import { readSuffix } from "./suffix.ts";
import { type Refresh, refresh, SYNC_OIDS } from "./sync-search.ts";
import { inWindows } from "./windows.ts";
import { hear, latestWitnesses, type Witness, witness, witnessOf } from "./witnesses.ts";

const ATTRIBUTES = ["entryUUID", "entryCSN", ...TOUCH_ATTRIBUTES];
/** Far longer than a write takes between getting its CSN and joining the queue of pending ones. */
const OVERLAP_TICKS = 3;
const TICK_MS = 1000 / TICKS_PER_SECOND;
const LIMITS = [
  "Syncrepl does not tell a rename, or an object that entered the scope, from a modify.",
  "Syncrepl does not say where a deleted or moved object was, or whether it was in scope.",
  SAME_SECOND,
];
const LOST_CHILDREN =
  "An entry that had children is deleted or out of sight, and any that went with it are missing.";
const NO_DELETES =
  "The server has no session log that reaches back so far, so deletes are missing.";

const markShape = z.object({
  context: z.array(csn).min(1),
  position,
  containers,
  witnesses: z.array(witness),
});
type SyncMark = z.infer<typeof markShape>;

export const syncrepl: Mechanism = {
  name: "syncrepl",
  async open(session) {
    if (!session.server.controls.includes(SYNC_OIDS.request)) {
      return { unusable: "the server has no syncprov overlay" };
    }
    const suffix = await readSuffix(session, ["contextCSN", "entryUUID", "entryCSN"]);
    if ("unusable" in suffix) return suffix;
    const hidden = ["contextCSN", "entryUUID", "entryCSN"].find((name) => !firstOf(suffix, name));
    if (hidden) return { unusable: `${suffix.dn} shows \`bindDn\` no ${hidden}` };
    return new SyncTracker(session, suffix);
  },
};

/**
 * A refresh stops at the contextCSN, which can lag behind concurrent writes until the next one. So
 * each poll also makes a plain search by entryCSN, which overlaps the last.
 */
class SyncTracker implements Tracker {
  readonly why = "the server offers it";
  /** Replicas share it. Whether one has all that the mark covers is for its context to show. */
  readonly identity: string;
  readonly #session: Session;
  readonly #suffix: string;
  readonly #overlap: Overlap<ReturnType<typeof sightingOf>>;

  constructor(session: Session, suffix: Facts) {
    this.identity = firstOf(suffix, "entryUUID") ?? "";
    this.#session = session;
    this.#suffix = suffix.dn;
    const search = { base: suffix.dn, attributes: ATTRIBUTES, filter: csnIn, sighting: sightingOf };
    this.#overlap = new Overlap(
      inWindows(session, { ...search, tickMs: TICK_MS }),
      OVERLAP_TICKS,
      TICK_MS,
    );
  }

  async mark(): Promise<string> {
    const context = await this.#context();
    let witnesses: Witness[] = [];
    const position = await this.#overlap.present((found) => {
      witnesses = latestWitnesses([...witnesses, ...found.map(({ facts }) => witnessOf(facts))]);
    }, newestTick(context));
    const containers = await listContainers(this.#session, this.#suffix);
    const mark: SyncMark = { context, position, containers, witnesses };
    return JSON.stringify(mark);
  }

  async since(mark: string, touch: (event: Touch) => void): Promise<Followed> {
    const before = parseMark(markShape, mark);
    if (!before) return MALFORMED;
    const refreshed = await this.#refresh(before.context);
    if (refreshed && "distrust" in refreshed) return refreshed;
    const kept = refreshed ? await this.#hear(before.witnesses, refreshed) : before.witnesses;
    if (!kept) return { distrust: "the server seems to have been restored from a backup" };

    const { changed = [], deleted = [], namesDeletes = true } = refreshed ?? {};
    const context = contextIn(refreshed?.cookie) ?? before.context;
    const markedSecond = Math.floor(before.position.latest / TICKS_PER_SECOND);
    const heard: Required<Witness>[] = [];
    const living: Touch[] = [];
    function tell(entries: readonly { facts: Facts }[]): void {
      for (const { facts } of entries) {
        living.push(touchOf(facts, firstOf(facts, "entryUUID"), markedSecond));
        heard.push(witnessOf(facts));
      }
    }
    tell(changed);
    const position = await this.#overlap.advance(before.position, tell, newestTick(context));
    for (const { id } of deleted) touch({ id, kind: "delete" });
    for (const event of living) touch(event);

    const hasLostParent = deleted.some(({ id }) => mayBeContainer(before.containers, id));
    const containers = hasLostParent
      ? await listContainers(this.#session, this.#suffix)
      : await extendContainers(this.#session, this.#suffix, before.containers, living);
    const missing = [
      ...(namesDeletes ? [] : [NO_DELETES]),
      ...(hasLostParent ? [LOST_CHILDREN] : []),
    ];
    const witnesses = latestWitnesses([...kept, ...deleted.map(({ id }) => ({ id })), ...heard]);
    return {
      mark: JSON.stringify({ context, position, containers, witnesses } satisfies SyncMark),
      sweep: missing.length > 0 ? "now" : undefined,
      raced: racedWrites({ marked: before.context, context, living: heard, deleted }),
      limits: [...LIMITS, ...missing],
    };
  }

  #hear(witnesses: readonly Witness[], { changed, deleted, namesDeletes }: Refresh) {
    const named = new Set([...deleted, ...changed].map(({ id }) => id));
    const unnamed = witnesses.filter(({ id }) => !named.has(id));
    return hear(this.#session.connection, this.#suffix, unnamed, { mayBeDeleted: !namesDeletes });
  }

  /** Gives nothing if the context has not moved. */
  async #refresh(marked: string[]): Promise<Refresh | { distrust: string } | undefined> {
    const context = await this.#context();
    if (!marked.every((change) => includes(context, change))) {
      return { distrust: "the server lacks changes that it covers, so it is behind or restored" };
    }
    if (context.every((change) => marked.includes(change))) return undefined;
    const { connection } = this.#session;
    const refreshed = await refresh(connection, this.#suffix, ATTRIBUTES, cookieOf(marked));
    if (refreshed.answer.code !== RESULT.success) {
      return { distrust: `the server answers ${describeResult(refreshed.answer)}` };
    }
    // A server that does not know a cookie sends everything, and names no deletes.
    const isReload = refreshed.changed.some(({ facts }) => includes(marked, witnessOf(facts).csn));
    return isReload ? { distrust: "the server does not know its cookie" } : refreshed;
  }

  async #context(): Promise<string[]> {
    const facts = await factsAt(this.#session.connection, this.#suffix, ["contextCSN"]);
    return [...(facts?.values.get("contextcsn") ?? [])].sort();
  }
}

function newestTick(context: readonly string[]): number {
  return Math.max(0, ...context.map(tickOf));
}

function csnIn(from: number, to?: number) {
  const end = to === undefined ? [] : [atMost("entryCSN", lastCsnOf(to))];
  return and(atLeast("entryCSN", firstCsnOf(from)), ...end);
}

function sightingOf(facts: Facts) {
  const key = firstOf(facts, "entryCSN") ?? "";
  return { facts, key, tick: tickOf(key) };
}
