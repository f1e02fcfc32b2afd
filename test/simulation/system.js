/** A connected system: a directory if its entries have DNs, and otherwise a table. */
export class System {
  /** By anchor, each `{ type, anchor, dn, attributes }`. They are replaced, never edited. */
  entries = new Map();
  /** One list of `{ type, anchor }` for each moment at which anything changed. */
  log = [[]];
  #world;

  /**
   * `keepsLog`: it has a change search. `mendsReferences`: member DNs follow a rename or delete.
   * `refuses(change)` says no to a write, and `onWrite(change, before)` sees each that is accepted.
   */
  constructor(world, name, traits) {
    this.#world = world;
    this.name = name;
    Object.assign(this, traits);
    world.systems.set(name, this);
  }

  all(type) {
    return [...this.entries.values()].filter((entry) => entry.type === type);
  }

  withValue(type, attribute, value) {
    return this.all(type).filter(({ attributes }) => attributes[attribute]?.[0] === value);
  }

  add(type, dn, attributes, anchor = this.#world.unique("uuid-")) {
    return this.edit({ type, anchor, dn, attributes: {} }, attributes);
  }

  edit(entry, set, dn = entry.dn) {
    const filled = Object.entries({ ...entry.attributes, ...set }).filter(
      ([, { length }]) => length,
    );
    const after = { ...entry, dn, attributes: Object.fromEntries(filled) };
    if (JSON.stringify(after) === JSON.stringify(this.entries.get(entry.anchor))) return after;
    this.entries.set(entry.anchor, after);
    this.log.at(-1).push(entry);
    this.#world.note(`  ${this.name} now has`, after);
    return after;
  }

  rename(entry, dn, mendsReferences = this.mendsReferences) {
    const [name, value] = dn.split(",")[0].split("=");
    this.edit(entry, { [name.toLowerCase()]: [value] }, dn);
    if (mendsReferences) this.#mend(entry.dn, [dn]);
  }

  remove(entry) {
    this.entries.delete(entry.anchor);
    this.#world.note(`  ${this.name} has lost`, entry.dn ?? entry.anchor);
    this.log.at(-1).push(entry);
    if (this.mendsReferences) this.#mend(entry.dn, []);
  }

  /** Ends a moment: a change search shows all of its changes or none. */
  tick() {
    if (this.log.at(-1).length > 0) this.log.push([]);
    return this.log.length - 1;
  }

  /** Carries out one write of Rejoin's, and gives its outcome. */
  write(type, change) {
    const before = this.entries.get(change.anchor);
    const message = this.#objectionTo(change, before);
    if (message) return { status: "refused", message };
    this.onWrite?.(type, change, before);
    if (change.type === "add") {
      return { status: "done", anchor: this.add(type, change.dn, change.set).anchor };
    }
    const misjudged = Object.entries(change.edits ?? {}).some(([name, { remove }]) =>
      remove.some((value) => !before.attributes[name]?.includes(value)),
    );
    if (change.type === "delete") this.remove(before);
    else if (change.type === "rename") this.rename(before, change.newDn);
    else this.edit(before, { ...change.set, ...afterEdits(before, change.edits) });
    return { status: "done", anchor: before.anchor, ...(misjudged && { misjudged }) };
  }

  #objectionTo(change, before) {
    if (change.type !== "add" && (!before || before.dn !== change.dn)) return "no such object";
    const name = change.type === "add" ? change.dn : change.newDn;
    const isTaken = name && [...this.entries.values()].some(({ dn }) => dn === name);
    if (isTaken) return "already exists";
    return this.refuses?.(change) ? "constraint violation" : undefined;
  }

  #mend(dn, replacement) {
    for (const group of this.all("group")) {
      const member = group.attributes.member?.flatMap((each) => (each === dn ? replacement : each));
      if (member) this.edit(group, { member: [...new Set(member)] });
    }
  }
}

function afterEdits({ attributes }, edits = {}) {
  const lists = Object.entries(edits).map(([name, { add, remove }]) => {
    const kept = (attributes[name] ?? []).filter((value) => !remove.includes(value));
    return [name, [...new Set([...kept, ...add])]];
  });
  return Object.fromEntries(lists);
}
