import { System } from "../system.js";
import { EVENTS, groupEdit, joiner } from "./events.js";
import { actualOf, expectedOf } from "./model.js";
import { guardApp, guardDirectory } from "./safety.js";
import { GROUPS, optionsBy, PEOPLE, topologyFor } from "./topology.js";

const listOf = (value) => (value === undefined ? [] : [value]);

/** A one-way topology, and the truth that its sources show. */
export class Company {
  people = new Map();
  /** The keys of the members, by name. */
  groups = new Map();
  approvedTitles = new Set();
  /** Each key with a title that its account has had from Rejoin since the last calm. */
  titlesHeld = new Set();
  #hasSettled = false;

  constructor(world) {
    const { happens, below } = world.chance;
    this.world = world;
    this.options = optionsBy(world.chance);
    const { hr, hasPhones, hasApp } = this.options;
    const source = (keepsLog) => ({ keepsLog, mayLag: true, mayReadEmpty: () => true });
    this.hr = new System(world, "hr", source(hr !== "table" && happens(0.8)));
    if (hasPhones) this.phones = new System(world, "phones", source(happens(0.5)));
    this.directory = new System(world, "directory", {
      keepsLog: happens(0.7),
      mendsReferences: happens(0.5),
      // A target that has never shown anything cannot be told from one that is empty.
      mayReadEmpty: () => this.#hasSettled,
      refuses: ({ type, set }) => type === "add" && this.people.get(set.key?.[0])?.isRefused,
    });
    this.directory.onWrite = guardDirectory(this);
    if (hasApp) this.app = new System(world, "app", { onWrite: guardApp(this) });

    this.directory.add("person", `uid=lee,${PEOPLE}`, { uid: ["lee"], cn: ["A stranger"] });
    for (let count = 2 + below(3); count > 0; count--) joiner(this);
    groupEdit(this);
  }

  somebody = (fits = () => true) =>
    this.world.chance.pick([...this.people.values()].filter((one) => one.isHere && fits(one)));

  happen() {
    const event = this.world.chance.pick(EVENTS);
    const shown = () => [...this.people.values()].map((person) => JSON.stringify(person));
    const before = shown();
    event(this);
    this.world.note(event.name, ...shown().filter((person) => !before.includes(person)));
    this.world.use(topologyFor(this.options));
    show(this.hr, [...this.#rows(), ...this.#groupEntries()]);
    if (this.phones) show(this.phones, this.#listings());
  }

  approves({ changes = [] }) {
    for (const { after } of changes) this.approvedTitles.add(`${after}`.toUpperCase());
  }

  expected = () => expectedOf(this);
  actual = () => actualOf(this);

  settled() {
    this.#hasSettled = true;
    this.approvedTitles.clear();
    this.titlesHeld.clear();
    for (const { key, title = "" } of this.directory.all("person").map((one) => one.attributes)) {
      this.titlesHeld.add(`${key} ${`${title}`.toUpperCase()}`);
    }
    for (const person of this.people.values()) {
      person.wasSynced ||= person.isHere && !person.hasTwins;
      person.hasBeenAway = !person.isHere;
    }
  }

  /** A reference to a leaver stays, and dangles. */
  #nameOf(key) {
    const number = this.people.get(key)?.number;
    if (number === undefined) return key && `cn=${key},${GROUPS}`;
    return this.options.hr === "table" ? number : `uid=${number},${PEOPLE}`;
  }

  *#rows() {
    for (const { isHere, number, manager, ...person } of this.people.values()) {
      if (!isHere) continue;
      const { key, first, last, title, unit, room } = person;
      const row = {
        id: number,
        key,
        first,
        last,
        title,
        unit,
        room,
        manager: this.#nameOf(manager),
      };
      const lists = Object.entries(row).map(([name, value]) => [name, listOf(value)]);
      const dn = this.options.hr === "table" ? undefined : this.#nameOf(key);
      yield { type: "person", anchor: number, dn, attributes: Object.fromEntries(lists) };
    }
  }

  *#groupEntries() {
    for (const [name, members] of this.groups) {
      const attributes = { cn: [name], member: [...members].map((key) => this.#nameOf(key)) };
      yield { type: "group", anchor: name, dn: this.#nameOf(name), attributes };
    }
  }

  *#listings() {
    for (const { key, listing } of this.people.values()) {
      if (!listing) continue;
      const attributes = { key: [key], phone: [listing.phone], title: listOf(listing.title) };
      yield { type: "person", anchor: key, dn: `uid=${key},${PEOPLE}`, attributes };
    }
  }
}

/** Makes a source hold just these entries. */
function show(system, entries) {
  const outdated = new Map(system.entries);
  for (const { type, dn, attributes, anchor } of entries) {
    system.add(type, dn, attributes, anchor);
    outdated.delete(anchor);
  }
  for (const entry of outdated.values()) system.remove(entry);
}
