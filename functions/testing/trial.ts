import assert from "node:assert/strict";
import type { Connector, Mark, Page } from "../connectors/contract.ts";
import type { Change, Edits, Entry, Outcome } from "../model/change.ts";
import type { Attributes } from "../model/values.ts";
import type { Ability, Role, Subject } from "./subject.ts";

export type Need = Ability | Role | "dn" | "changes" | "lookUp";

/** One behaviour that every connector shares. It is skipped for one that lacks what it `needs`. */
export interface Case {
  readonly title: string;
  readonly needs?: readonly Need[];
  run(trial: Trial): Promise<void>;
}

const ROLES: readonly Role[] = ["uid", "cn", "sn", "title", "mail"];

/** One test's hold on its subject. All that goes in or comes out has the suite's attribute names. */
export class Trial {
  readonly subject: Subject;
  readonly connector: Connector;
  readonly type: string;
  readonly #theirs: ReadonlyMap<string, string>;
  readonly #ours: ReadonlyMap<string, string>;

  constructor(subject: Subject) {
    this.subject = subject;
    this.connector = subject.connector;
    this.type = subject.type ?? "person";
    const pairs = ROLES.flatMap((role) => {
      const name = subject.names ? subject.names[role] : role;
      return name ? [[role, name] as const] : [];
    });
    this.#theirs = new Map(pairs);
    this.#ours = new Map(pairs.map(([role, name]) => [name, role]));
  }

  has(need: Need): boolean {
    if (need === "dn") return this.subject.base !== undefined;
    if (need === "changes") return this.connector.changes !== undefined;
    if (need === "lookUp") return this.subject.looksUpUnread === true;
    if (ROLES.some((role) => role === need)) return this.#theirs.has(need);
    return !this.subject.lacks?.some((lacking) => lacking === need);
  }

  /** Of these, the attributes that the subject has. */
  held(attributes: Attributes): Attributes {
    return Object.fromEntries(
      Object.entries(attributes).filter(([name]) => this.#theirs.has(name)),
    );
  }

  person(uid: string, more?: Attributes): Attributes {
    return this.held({ uid: [uid], cn: [`Person ${uid}`], sn: ["Reyes"], ...more });
  }

  dnOf(uid: string): string | undefined {
    return this.subject.base && `uid=${uid},${this.subject.base}`;
  }

  adding(uid: string, more?: Attributes): Change & { type: "add" } {
    const set = { ...this.subject.constants, ...this.inTheirNames(this.person(uid, more)) };
    return { type: "add", dn: this.dnOf(uid), set };
  }

  modifying({ anchor, dn }: Mark, set: Attributes, edits?: Edits): Change {
    const edited = edits && { edits: this.inTheirNames(edits) };
    return { type: "modify", anchor, dn, set: this.inTheirNames(this.held(set)), ...edited };
  }

  deleting({ anchor, dn }: Mark): Change {
    return { type: "delete", anchor, dn };
  }

  write(...changes: Change[]): Promise<Outcome[]> {
    return this.connector.write(this.type, changes);
  }

  /** Writes changes that must all succeed. */
  async apply(...changes: Change[]) {
    const outcomes = await this.write(...changes);
    assert.deepEqual(
      outcomes.filter(({ status }) => status !== "done"),
      [],
    );
    assert.equal(outcomes.length, changes.length, "Each change needs one outcome");
    return outcomes.filter((outcome) => outcome.status === "done");
  }

  async plant(uid: string, description = "Private", sn = "Reyes"): Promise<void> {
    await this.subject.plant({ uid, cn: `Person ${uid}`, sn, description });
  }

  /** Through the connector, if it can. */
  async add(...uids: string[]): Promise<People> {
    if (this.has("create")) await this.apply(...uids.map((uid) => this.adding(uid)));
    else for (const uid of uids) await this.plant(uid);
    return this.people();
  }

  async pages(): Promise<Page[]> {
    const pages = [];
    for await (const page of this.connector.read()) pages.push(page);
    return pages;
  }

  async people(): Promise<People> {
    const pages = await this.pages();
    assert.deepEqual(
      pages.flatMap(({ rejects }) => rejects),
      [],
    );
    for (const page of pages) assert.equal(page.type, this.type);
    return this.among(pages.flatMap(({ entries }) => entries));
  }

  among(entries: readonly Entry[]): People {
    return new People(
      entries.map((entry) => ({ ...entry, attributes: this.inOurNames(entry.attributes) })),
    );
  }

  inTheirNames<Held>(byName: Readonly<Record<string, Held>>): Record<string, Held> {
    return renamed(Object.entries(byName), this.#theirs);
  }

  inOurNames(attributes: Attributes): Attributes {
    const varying = Object.entries(attributes).filter(([name]) => !this.subject.constants?.[name]);
    return renamed(varying, this.#ours);
  }
}

/** Entries by `uid`. */
export class People {
  readonly byUid: ReadonlyMap<string, Entry>;

  constructor(entries: readonly Entry[]) {
    this.byUid = new Map(entries.map((entry) => [entry.attributes.uid?.[0] ?? "", entry]));
    assert.equal(this.byUid.size, entries.length, "An object was given twice, or without its key");
  }

  get uids(): string[] {
    return [...this.byUid.keys()].sort();
  }

  named(uid: string): Entry {
    return this.byUid.get(uid) ?? assert.fail(`"${uid}" is not among ${JSON.stringify(this.uids)}`);
  }
}

export function statusesOf(outcomes: readonly Outcome[]): string[] {
  return outcomes.map(({ status }) => status);
}

function renamed<Held>(pairs: [string, Held][], names: ReadonlyMap<string, string>) {
  return Object.fromEntries(pairs.map(([name, held]) => [names.get(name) ?? name, held]));
}
