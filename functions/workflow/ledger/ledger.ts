import type { IdentityType, Space, Topology } from "../../config/topology.ts";
import {
  consequencesOf,
  transitionOf,
  type Version,
  type Warrant,
} from "../../engine/follow-up/consequences.ts";
import { happeningsOf } from "../../engine/follow-up/happenings.ts";
import { type Wake, wakesOf, wakesOfObject } from "../../engine/follow-up/wakes.ts";
import { claimTerms, identityTerms, objectTerms } from "../../engine/joining/terms.ts";
import { datesOf } from "../../engine/rules/timers.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import type { Moment } from "../../model/hazard.ts";
import type { Happening } from "../../model/journal.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { except } from "../../model/values.ts";
import type { ListKind, StepName, Task } from "../../model/work.ts";
import { identityKey } from "../../store/records/identities.ts";
import { put, remove } from "../../store/records/json.ts";
import { type Move, movedRulings } from "../../store/records/manual-joins.ts";
import { objectKey } from "../../store/records/objects.ts";
import { recentPages } from "../../store/records/recent.ts";
import { type Holder, termKey } from "../../store/records/term-index.ts";
import { type Timer, timerPages } from "../../store/records/timers.ts";
import { listName, workPages } from "../../store/records/work.ts";
import type { Key, Table, Write } from "../../store/table.ts";
import { BYTES_AT_ONCE } from "../batch/portions.ts";
import { JournalDraft } from "./journal-draft.ts";
import { Tally } from "./tally.ts";
import { wokenBy } from "./woken.ts";
import { WorkDraft } from "./work-draft.ts";

const NO_TERMS: readonly string[] = [];

interface Setting {
  readonly table: Table;
  readonly topology: Topology;
  readonly tally: Tally;
  readonly run: string;
  readonly moment: Moment;
  readonly asOf: number;
  now(): number;
}

/**
 * Collects what a batch has decided, and stores it in the one order that survives a crash at any
 * point: hints and follow-up work, lesser records, objects, identities (where a link takes
 * effect), objects that are gone, and only then the hints that are no longer true.
 */
export class Ledger {
  readonly #setting: Setting;
  readonly #timers: Timer[] = [];
  readonly #journal: JournalDraft;
  readonly #changed: string[] = [];
  readonly #hints: Write[] = [];
  readonly #records: Write[] = [];
  readonly #objects: Write[] = [];
  readonly #identities: Write[] = [];
  readonly #goneObjects: Write[] = [];
  readonly #afterwards: Write[] = [];
  readonly #wakes: Wake[] = [];
  readonly #moves: Move[] = [];
  /** It counts only once it is stored. */
  readonly #census = new Tally();
  readonly #work: WorkDraft;
  #objectBytes = 0;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#journal = new JournalDraft(setting.moment);
    this.#work = new WorkDraft(setting.moment);
  }

  enqueue(step: ListKind, subject: string, task: Task): void {
    this.#work.add(step, subject, task);
  }

  /** Asks for a step that has no tasks of its own, once however often it is asked. */
  request(step: StepName, subject: string, id = "all"): void {
    if (!this.#work.has(step, subject, id)) this.enqueue(step, subject, { id });
  }

  /** Adds a task that stands for a whole bucket, and so for about `weight` objects. */
  enqueueBucket(step: StepName, subject: string, id: string, weight: number): void {
    const list = listName(step, subject);
    this.#hints.push(...workPages(list, id.charAt(0), this.#setting.moment, [{ id }], weight));
  }

  saveObject(space: Space, before: StagedObject | undefined, after: StagedObject): void {
    if (before && before.anchor !== after.anchor) this.removeObject(space, before);
    const known = before?.anchor === after.anchor ? objectTerms(space, before) : NO_TERMS;
    this.index({ group: space.id, id: after.anchor }, objectTerms(space, after), known);
    if (before) this.#wakes.push(...wakesOfObject(space, before, after));
    if (before?.anchor !== after.anchor) this.#census.add(`census/objects/${space.id}`);
    const write = put(objectKey(space.id, after.anchor), after);
    this.#objects.push(write);
    this.#objectBytes += write.value.length;
  }

  /** What people have ruled on an object stays with it when its anchor changes. */
  moveRuling(move: Move): void {
    this.#moves.push(move);
  }

  removeObject(space: Space, object: StagedObject): void {
    this.index({ group: space.id, id: object.anchor }, NO_TERMS, objectTerms(space, object));
    // That drops what is remembered of its references.
    if (space.inbound.flows.some((flow) => flow.reference))
      this.enqueue("flow", space.id, { id: object.anchor });
    this.#wakes.push(...wakesOfObject(space, object));
    this.#census.add(`census/objects/${space.id}`, -1);
    this.#goneObjects.push(remove(objectKey(space.id, object.anchor)));
  }

  /** Stores an identity, and everything that its change sets off. */
  saveIdentity(
    type: IdentityType,
    before: Identity | undefined,
    after: Identity,
    warrant?: Warrant,
  ): void {
    const was = before && { identity: before, values: valuesOf(type, before) };
    const is = { identity: after, values: valuesOf(type, after) };
    const holder = { group: type.name, id: after.id };
    const transition = transitionOf(type, was, is, warrant);
    if (transition.changed.length > 0 || transition.cameOrWent || after.departed) {
      const known = was ? identityTerms(type, was.identity, was.values) : NO_TERMS;
      this.index(holder, identityTerms(type, after, is.values), known);
    }
    const claimed = before ? claimTerms(before) : NO_TERMS;
    this.index(holder, [...claimed, ...claimTerms(after)], claimed);

    const work = consequencesOf(transition);
    for (const { step, space, task } of work) this.enqueue(step, space.id, task);
    this.#wakes.push(...wakesOf(transition));
    for (const happening of happeningsOf(transition)) this.note(happening);
    this.setTimers(type, is, was);
    this.#setting.tally.addChange(type, before, after);
    this.#census.addToCensus(type, before, after);
    if (work.length > 0) this.#changed.push(after.id);
    this.#identities.push(put(identityKey(after.id), after));
  }

  /** A timer that is no longer needed is left to ring, which does no harm. */
  setTimers(type: IdentityType, is: Version, was?: Version): void {
    const { asOf } = this.#setting;
    for (const at of datesOf(type, is.identity, is.values, asOf)) {
      if (was && datesOf(type, was.identity, was.values, asOf).includes(at)) continue;
      this.#timers.push({ at, type: type.name, id: is.identity.id });
    }
  }

  /** Gives a holder these terms in place of those that it is known to have. */
  index(holder: Holder, terms: readonly string[], known = NO_TERMS): void {
    for (const term of except(terms, known)) {
      const { partition, sort } = termKey(term, holder);
      this.#hints.push({ partition, sort, value: "" });
    }
    for (const term of except(known, terms)) this.removeAfterwards(termKey(term, holder));
  }

  /** Enters something in the journal, under this run or under the one that it belongs to. */
  note(happening: Happening, run = this.#setting.run): void {
    this.#journal.add(happening, run);
  }

  /** After the follow-up work, since a replay that finds such a record may not ask for that again. */
  writeFirst(...writes: readonly Write[]): void {
    this.#records.push(...writes);
  }

  writeAfterwards(write: Write): void {
    this.#afterwards.push(write);
  }

  removeAfterwards(key: Key): void {
    this.writeAfterwards(remove(key));
  }

  /** Keeps memory bounded in a step whose tasks stand for any number of objects. */
  async commitIfOver(size: number): Promise<void> {
    const waiting = this.#hints.length + this.#records.length + this.#objects.length;
    if (waiting + this.#work.size > size || this.#objectBytes > BYTES_AT_ONCE) await this.commit();
  }

  /** `last` is stored after all else. */
  async commit(last: readonly Write[] = []): Promise<void> {
    await this.#wake();
    const { table, now } = this.#setting;
    const rulings = await movedRulings(table, this.#moves.splice(0));
    this.#hints.push(...rulings.added);
    this.#afterwards.push(...rulings.removed);
    this.#hints.push(...recentPages(now(), this.#changed.splice(0)));
    this.#hints.push(...(await this.#journal.pages(now())));
    this.#hints.push(...timerPages(this.#timers.splice(0)));
    for (const page of this.#work.pages()) this.#hints.push(page);
    const stages = [
      this.#hints,
      this.#records,
      this.#objects,
      this.#identities,
      this.#goneObjects,
      this.#afterwards,
    ];
    this.#objectBytes = 0;
    await table.write(...stages.map((writes) => writes.splice(0)), last);
    this.#setting.tally.absorb(this.#census);
  }

  async #wake(): Promise<void> {
    const { table, topology } = this.#setting;
    for (const { wake, holder, spaces } of await wokenBy(table, topology, this.#wakes.splice(0))) {
      const { step, term, excuses, stale, isFinal } = wake;
      if (isFinal) this.removeAfterwards(termKey(term, holder));
      for (const space of spaces) this.enqueue(step, space, { id: holder.id, excuses, stale });
    }
  }
}
