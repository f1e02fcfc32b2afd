import pMap from "p-map";
import type { Entry } from "../../../model/change.ts";
import { isWithin } from "../../../model/dn.ts";
import { type Filter, present } from "../../../model/filter.ts";
import type { ChangePage, Gone } from "../../contract.ts";
import { holds } from "../../mirrors.ts";
import { anchorOf, entryOf, lookUp } from "../entries.ts";
import type { Link } from "../link.ts";
import { readScope } from "../read.ts";
import { anchorFromId, attributesOf, type Scope } from "../scope.ts";
import { NoSuchBase } from "../search.ts";
import { fetchAnchored, READS_IN_FLIGHT } from "./fetch.ts";
import type { History } from "./netting.ts";
import { type MovedParent, mayHaveTakenOut, subtreeWithin } from "./parents.ts";

type Changed = ChangePage["entries"][number];

const PAGE_SIZE = 1000;
/** A search for one entry costs about as much as this many entries of a paged read. */
const ENTRIES_PER_LOOK_UP = 5;

/** Turns the histories of touched entries into what has become of the objects of one scope. */
export class ScopeChanges {
  /** The pages may lack something that only a sweep can find. */
  needsSweep = false;
  readonly #link: Link;
  readonly #scope: Scope;
  readonly #named = new Set<string>();
  /** Those that were found, whether or not they can be used. */
  readonly #present = new Set<History>();
  /** Those that the log has in scope, and that were found neither by DN nor by anchor. */
  readonly #lost = new Set<History>();
  /** Those that are in place, but of another class. */
  readonly #strangers = new Set<History>();

  constructor(link: Link, scope: Scope) {
    this.#link = link;
    this.#scope = scope;
  }

  async *pages(
    histories: readonly History[],
    parents: readonly MovedParent[],
  ): AsyncGenerator<ChangePage> {
    const { type } = this.#scope;
    for await (const found of this.#found(histories, parents)) {
      const entries = found.filter(({ anchor }) => this.#isFirstMention(anchor));
      if (entries.length > 0) yield { type, entries, gone: [] };
    }
    const leavers = histories.filter((history) => this.#hasLeft(history));
    await pMap(leavers, (one) => this.#identify(one), { concurrency: READS_IN_FLIGHT });
    const gone = histories.flatMap((history) => this.#goneOf(history));
    for (const some of inPages(gone)) yield { type, entries: [], gone: some };
    this.needsSweep ||= this.#leavesDoubt(histories, parents);
  }

  #leavesDoubt(histories: readonly History[], parents: readonly MovedParent[]): boolean {
    const { base, hasOwnAnchor } = this.#scope;
    const nameless = histories.filter(({ id }) => id === undefined);
    return (
      this.#lost.size > 0 ||
      parents.some((parent) => mayHaveTakenOut(parent, base)) ||
      // An object under a renamed parent was known by another DN than the one that its delete has.
      (nameless.some((one) => one.isDeleted) && histories.some((one) => one.isRenamed)) ||
      // That delete may also fall between the reading of the log and that of the children.
      nameless.some((one) => one.isRenamed && this.#strangers.has(one)) ||
      // No log says what value of an ordinary attribute an object had.
      (hasOwnAnchor && histories.some(({ isNew }) => !isNew))
    );
  }

  async *#found(
    histories: readonly History[],
    parents: readonly MovedParent[],
  ): AsyncGenerator<Changed[]> {
    const inside = histories.filter((one) => !one.isDeleted && this.#holds(one.dns.at(-1)));
    if (inside.length > PAGE_SIZE) yield* this.#skim(inside);
    const rest = inside.filter((history) => !this.#present.has(history));
    for (const some of inPages(rest)) yield await this.#fetch(some);
    for (const parent of parents) yield* this.#children(parent);
  }

  /** Picks many objects out of a paged read, for as long as that beats looking each one up. */
  async *#skim(histories: readonly History[]): AsyncGenerator<Changed[]> {
    const wanted = this.#byAnchor(histories);
    let budget = wanted.size * ENTRIES_PER_LOOK_UP;
    if (budget === 0) return;
    for await (const { entries } of this.#read(this.#scope.base)) {
      yield this.#wantedAmong(entries, wanted);
      budget -= entries.length;
      if (budget <= 0 || this.#present.size === wanted.size) return;
    }
  }

  async #fetch(histories: readonly History[]): Promise<Changed[]> {
    const { connection } = this.#link;
    const scope = this.#scope;
    const changed: Changed[] = [];
    const moved: History[] = [];
    const tryAtDn = async (history: History) => {
      const found = await lookUp(connection, scope, history.dns.at(-1) ?? "", attributesOf(scope));
      const anchor = anchorOf(found);
      if (found && anchor === undefined) {
        this.#present.add(history);
        this.needsSweep = true;
      } else if (found && anchor && anchor === (this.#anchorOf(history) ?? anchor)) {
        changed.push(this.#changed(entryOf(found, anchor, scope), history));
      } else if (!(await this.#identify(history))) {
        moved.push(history);
      }
    };
    await pMap(histories, tryAtDn, { concurrency: READS_IN_FLIGHT });
    // An entry that is not where the log left it may have been renamed since, and is not gone.
    const wanted = this.#byAnchor(moved);
    const elsewhere = await fetchAnchored(connection, scope, [...wanted.keys()]);
    changed.push(...this.#wantedAmong(elsewhere, wanted));
    for (const history of moved) if (!this.#present.has(history)) this.#lost.add(history);
    return changed;
  }

  /** Says whether the entry is where the log left it, and notes if it is of another class. */
  async #identify(history: History): Promise<boolean> {
    if (!(await this.#isInPlace(history, present("objectClass")))) return false;
    if (!(await this.#isInPlace(history, this.#scope.classFilter))) this.#strangers.add(history);
    return true;
  }

  async #isInPlace(history: History, filter: Filter): Promise<boolean> {
    const scope = { ...this.#scope, filter };
    const dn = history.dns.at(-1) ?? "";
    const found = await lookUp(this.#link.connection, scope, dn, [scope.anchor.description]);
    return found !== undefined && anchorOf(found) === (this.#anchorOf(history) ?? anchorOf(found));
  }

  async *#children(parent: MovedParent): AsyncGenerator<Changed[]> {
    const subtree = subtreeWithin(parent, this.#scope.base);
    if (subtree === undefined) return;
    const { oldDn } = parent;
    const net = oldDn === undefined ? undefined : this.#holds(oldDn) ? "rename" : "add";
    try {
      for await (const { entries, rejects } of this.#read(subtree)) {
        this.needsSweep ||= rejects.length > 0;
        yield entries.map((entry) => ({ ...entry, net }));
      }
    } catch (error) {
      // The parent has moved on since it was looked at.
      if (!(error instanceof NoSuchBase) || isWithin(this.#scope.base, subtree)) throw error;
      this.needsSweep = true;
    }
  }

  #read(base: string) {
    const createsParents = this.#scope.createsParents && base === this.#scope.base;
    const scope = { ...this.#scope, base, createsParents };
    return this.#link.aside((connection) => readScope(connection, scope, this.#link.pageSize));
  }

  #goneOf(history: History): Gone[] {
    // Only a sweep can tell whether a lost one is gone.
    if (this.#present.has(history) || this.#lost.has(history)) return [];
    const { dns, isNew, mayRepeat } = history;
    const [first] = dns;
    const wasInside = first === undefined || this.#wasInside(history);
    const wasInScope = isNew || !wasInside || this.#strangers.has(history) ? false : undefined;
    const anchor = this.#anchorOf(history);
    if (anchor) return this.#isFirstMention(anchor) ? [{ anchor, dn: first, wasInScope }] : [];
    // A full read may have come upon it under any of its names.
    return dns
      .filter((dn) => this.#holds(dn))
      .map((dn) => ({ dn, wasInScope: dn === first || mayRepeat ? wasInScope : false }));
  }

  #wantedAmong(entries: readonly Entry[], wanted: ReadonlyMap<string, History>): Changed[] {
    return entries.flatMap((entry) => {
      const history = wanted.get(entry.anchor);
      return history ? this.#changed(entry, history) : [];
    });
  }

  #changed(entry: Entry, history: History): Changed {
    this.#present.add(history);
    const { dns, isNew, isVague } = history;
    if (isNew) return { ...entry, net: "add" };
    if (isVague) return entry;
    if (!this.#holds(dns[0])) return { ...entry, net: "add" };
    return { ...entry, net: dns[0] === dns.at(-1) ? "modify" : "rename" };
  }

  #byAnchor(histories: readonly History[]): Map<string, History> {
    const byAnchor = new Map<string, History>();
    for (const history of histories) {
      const anchor = this.#anchorOf(history);
      if (anchor) byAnchor.set(anchor, history);
    }
    return byAnchor;
  }

  #anchorOf({ id }: History): string | undefined {
    return id === undefined ? undefined : anchorFromId(this.#scope, id);
  }

  #wasInside({ dns, mayRepeat }: History): boolean {
    return mayRepeat ? dns.some((dn) => this.#holds(dn)) : this.#holds(dns[0]);
  }

  #hasLeft(history: History): boolean {
    return !history.isDeleted && this.#wasInside(history) && !this.#holds(history.dns.at(-1));
  }

  #holds(dn: string | undefined): boolean {
    return dn !== undefined && holds(this.#scope, dn);
  }

  #isFirstMention(anchor: string): boolean {
    const isFirst = !this.#named.has(anchor);
    this.#named.add(anchor);
    return isFirst;
  }
}

function* inPages<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += PAGE_SIZE) {
    yield items.slice(start, start + PAGE_SIZE);
  }
}
