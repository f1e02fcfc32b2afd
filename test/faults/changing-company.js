import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { commandIn } from "../kit/command.js";
import { accountRules, employee, hrFile, ldap } from "../kit/company.js";
import { openDirectory, openSite } from "../kit/site.js";
import { GROUPS } from "../kit/slapd.js";
import { chanceFrom } from "../simulation/chance.js";

/** So few that most people have a namesake. */
const [FIRST_NAMES, LAST_NAMES] = [
  ["Ann", "Al", "Bo", "Cy"],
  ["Lee", "Roy", "Kim"],
];
const DEPARTMENTS = ["Art", "Law", "Ops", "Sales", "Tax", "Test", "Travel", "Yard"];
const BRAKE = { gone: "off", deleted: "off", cleared: "off", removed: "off" };

/** No account has a join rule, so only Rejoin's own records can prevent a second one. */
function topologyFor(directory, book) {
  const departments = { of: "person", by: "department" };
  const person = accountRules({ join: [], provision: { rdn: "uid" } });
  const group = { base: GROUPS, objectClass: "groupOfNames", provision: { rdn: "cn" } };
  const members = { ...group, deprovision: "delete", export: { cn: "cn", member: "members" } };
  const row = { anchor: "Number", provision: true, deprovision: "delete" };
  const columns = { Number: "employeeId", Surname: "sn", Title: "title" };
  return {
    name: "changing",
    metaverse: {
      person: { attributes: { manager: { ref: "person" } } },
      group: {
        attributes: { members: { ref: "person" } },
        computed: { departments: { ...departments, import: { cn: "name", members: "members" } } },
      },
    },
    connectors: {
      hr: { ...hrFile({ import: { department: "Department" } }), brake: BRAKE },
      directory: { ...ldap(directory, { person, group: members }), brake: BRAKE },
      book: {
        kind: "csv",
        path: book,
        brake: BRAKE,
        objects: { person: { ...row, export: columns } },
      },
    },
  };
}

/** An HR file of about `size` people, which feeds a directory and a CSV file. There has been no run. */
export async function changingCompany({ seed = 1, size = 30, book = "book.csv", home } = {}) {
  const directory = await openDirectory("", { sessionLog: 1000 });
  const site = await openSite(topologyFor(directory, book), { home });
  const feed = new Feed(chanceFrom(seed), size);
  const seen = new Map();
  const save = () => site.write("rejoin.yaml", JSON.stringify(site.file));
  await Promise.all([save(), site.csv(feed.rows)]);

  /** Holds at every instant: nobody has two accounts, and nobody who stays loses theirs. */
  async function expectSafe() {
    const accounts = await directory.by("employeeNumber");
    for (const { EmployeeID: id } of feed.rows) {
      if (seen.has(id)) expect(accounts[id]?.entryUUID, id).toEqual(seen.get(id));
      else if (accounts[id]) seen.set(id, accounts[id].entryUUID);
    }
  }

  return {
    site,
    directory,
    feed,
    save,
    rejoin: commandIn(site.folder),
    expectSafe,
    change(events = 8) {
      for (let left = events; left > 0; left--) feed.change();
      return site.csv(feed.rows);
    },
    hire(count) {
      for (let left = count; left > 0; left--) feed.hire();
      return site.csv(feed.rows);
    },
    directoryContent: async () => contentOf(await directory.entries()),
    async book() {
      const rows = parse(await readFile(resolve(site.folder, book)), { columns: true });
      return rows.sort((one, other) => one.Number - other.Number);
    },
    async expectAsFed() {
      await expectSafe();
      expect(await this.directoryContent()).toEqual(feed.inDirectory());
      expect(await this.book()).toEqual(feed.inBook());
    },
  };
}

/** The rows of the HR file, and what each target must hold for them. */
class Feed {
  rows = [];
  #chance;
  #size;
  #lastId = 1000;

  constructor(chance, size) {
    this.#chance = chance;
    this.#size = size;
    while (this.rows.length < size) this.hire();
  }

  change() {
    const { pick, happens, hex } = this.#chance;
    const row = pick(this.rows);
    if (happens(0.5)) {
      const moves = [{ Title: `Grade ${hex()}` }, { LastName: pick(LAST_NAMES) }, this.#post()];
      Object.assign(row, pick(moves));
    } else if (happens(this.rows.length < this.#size ? 0.7 : 0.3)) this.hire();
    else this.rows.splice(this.rows.indexOf(row), 1);
  }

  inDirectory() {
    const [accounts, groups] = [{}, {}];
    for (const { EmployeeID, FirstName, LastName, Title, ManagerID, Department } of this.rows) {
      const manager = this.rows.find((row) => row.EmployeeID === ManagerID)?.EmployeeID;
      accounts[EmployeeID] = { cn: `${FirstName} ${LastName}`, title: Title, manager };
      groups[Department] = [...(groups[Department] ?? []), EmployeeID];
    }
    return { accounts, groups };
  }

  inBook() {
    return this.rows.map((row) => ({
      Number: row.EmployeeID,
      Surname: row.LastName,
      Title: row.Title,
    }));
  }

  hire() {
    const { pick } = this.#chance;
    this.rows.push(employee(++this.#lastId, pick(FIRST_NAMES), pick(LAST_NAMES), this.#post()));
  }

  #post() {
    const { pick, happens, hex } = this.#chance;
    const Department = happens(0.05) ? `Team ${hex()}` : pick(DEPARTMENTS);
    return { Department, ManagerID: pick(this.rows)?.EmployeeID ?? "" };
  }
}

/** People go by their numbers, since which namesake gets which login is left open. An emptied group is left out. */
function contentOf(entries) {
  const people = entries.filter(({ uid }) => uid);
  const numberAt = (dn) => people.find((one) => one.dn === dn)?.employeeNumber[0] ?? dn;
  const accounts = people.map(({ employeeNumber, cn, title, manager }) => [
    employeeNumber,
    { cn: cn.join(), title: title.join(), manager: manager?.map(numberAt).join() },
  ]);
  const groups = entries
    .filter(({ member }) => member?.some(Boolean))
    .map(({ cn, member }) => [cn, member.map(numberAt).sort()]);
  return { accounts: Object.fromEntries(accounts), groups: Object.fromEntries(groups) };
}
