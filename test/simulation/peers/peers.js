import { GROUPS, PEOPLE } from "../company/topology.js";
import { System } from "../system.js";
import { topologyFor } from "./topology.js";

const sorted = (values = []) => [...values].sort();

/**
 * A two-way topology, and its model: the one truth that both directories must come to hold.
 * Between two calms each object is changed at most once, so that no two edits compete.
 */
export class Peers {
  /** By key, each `{ type, owner, values }` or for a group `{ type, owner, members }`. */
  #truth = new Map();
  #touched = new Set();

  constructor(world) {
    const { pick, happens } = world.chance;
    this.world = world;
    this.options = {
      memberAuthority: pick(["merge", "latest"]),
      reverseJoin: pick(["auxiliary", "transient", "two runs"]),
      mendsReferences: happens(0.5),
    };
    world.use(topologyFor(this.options));
    this.sides = ["east", "west"].map((name) => {
      const { mendsReferences } = this.options;
      const side = new System(world, name, { keepsLog: happens(0.7), mendsReferences });
      side.onWrite = (...write) => this.#check(side, ...write);
      return side;
    });
    for (const type of ["person", "person", "person", "group"])
      this.#create(pick(this.sides), type);
  }

  happen() {
    const { pick, happens } = this.world.chance;
    const side = pick(this.sides);
    const key = pick([...this.#truth.keys()].filter((each) => !this.#touched.has(each)));
    if (key === undefined || happens(0.15)) {
      return this.#create(side, happens(0.7) ? "person" : "group");
    }
    this.#touched.add(key);
    const object = this.#truth.get(key);
    const [entry] = side.withValue(object.type, "key", key);
    const events = object.members
      ? [this.#regroup]
      : [this.#edit, this.#edit, this.#rename, this.#delete];
    const event = pick(events);
    event.call(this, side, entry, object, key);
    this.world.note(event.name, side.name, key, side.entries.get(entry.anchor));
  }

  expected() {
    const state = { inbox: [] };
    for (const { name } of this.sides) {
      for (const [key, { values, members }] of this.#truth) {
        state[`${key} in ${name}`] =
          values ?? sorted(members).filter((one) => this.#truth.has(one));
      }
    }
    return state;
  }

  actual() {
    const state = {};
    for (const side of this.sides) {
      const entries = [...side.entries.values()];
      const keyAt = (dn) => entries.find((entry) => entry.dn === dn)?.attributes.key[0] ?? dn;
      for (const { type, attributes } of entries) {
        const { key, uid, phone, mail, member = [] } = attributes;
        const values = { uid, phone: sorted(phone), mail: sorted(mail) };
        state[`${key} in ${side.name}`] = type === "group" ? sorted(member.map(keyAt)) : values;
      }
    }
    return state;
  }

  settled() {
    this.#touched.clear();
  }

  #check(side, type, change, before) {
    const [key] = (before?.attributes ?? change.set).key;
    const isSecond = change.type === "add" && side.withValue(type, "key", key).length > 0;
    this.world.require(!isSecond, `${key} got a second entry in ${side.name}`);
    const isLoss = change.type === "delete" && this.#truth.has(key);
    this.world.require(!isLoss, `${key} was deleted in ${side.name}, and not by its owner`);
  }

  #create(side, type) {
    const key = this.world.unique(type[0]);
    const values = { uid: [key], phone: [], mail: [] };
    if (type === "group") side.add(type, `cn=${key},${GROUPS}`, { key: [key], cn: [key] });
    else side.add(type, `uid=${key},${PEOPLE}`, { key: [key], ...values });
    const content = type === "group" ? { members: new Set() } : { values };
    this.#truth.set(key, { type, owner: side, ...content });
    this.#touched.add(key);
    this.world.note("create", side.name, key);
  }

  #edit(side, entry, { values }) {
    const { pick, happens } = this.world.chance;
    const phone = pick([[], ["1"], ["2"]]);
    const set = happens(0.5) ? { phone } : { mail: ["x", "y", "z"].filter(() => happens(0.5)) };
    Object.assign(values, set);
    side.edit(entry, set);
  }

  #rename(side, entry, { values }) {
    values.uid = [this.world.unique("renamed")];
    side.rename(entry, `uid=${values.uid},${PEOPLE}`, true);
  }

  /** Anywhere but at its owner, it is put back. */
  #delete(side, entry, { owner }, key) {
    // A server that drops it from groups thereby edits those, and two whole lists would compete.
    const edits = this.options.mendsReferences && this.options.memberAuthority === "latest";
    const groups = [...this.#truth].filter(([, { members }]) => edits && members?.has(key));
    if (groups.some(([name]) => this.#touched.has(name))) return;
    for (const [name] of groups) this.#touched.add(name);
    side.remove(entry);
    if (owner === side) this.#truth.delete(key);
  }

  #regroup(side, entry, { members }) {
    let member = entry.attributes.member ?? [];
    for (const [key, { type }] of this.#truth) {
      if (this.#touched.has(key) || !this.world.chance.happens(0.6)) continue;
      this.#touched.add(key);
      const [{ dn }] = side.withValue(type, "key", key);
      member = members.has(key) ? member.filter((each) => each !== dn) : [...member, dn];
      if (!members.delete(key)) members.add(key);
    }
    side.edit(entry, { member });
  }
}
