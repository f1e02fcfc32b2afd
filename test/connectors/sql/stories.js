import { describe, expect, it } from "vitest";
import { counts, openSite } from "../../kit/site.js";
import { behindProxy } from "../../kit/sql/database.js";
import { mechanismsOf } from "./changes.js";

const ANA = { id: "1", name: "Ana", pay: "1.5", role: "", boss: "2" };
const BO = { id: "2", name: "Bo", pay: "20", role: "admin", boss: "" };

export function syncs(open, flavour) {
  const all = mechanismsOf(flavour);
  all["a scan"] = { ...all["a version"], changes: undefined };
  const mechanisms = flavour.runsBy.map((name) => [name, all[name]]);

  describe.each(mechanisms)("a plain run with changes by %s", (_, mechanism) => {
    it("sees deletes, back-dated changes, child tables and drift", async () => {
      const { tables, changes, mark } = mechanism;
      const database = await open(`${tables}; create table mail (id int, address text)`);
      const person = {
        ...{ table: "people", anchor: "id", changes, provision: true, deprovision: "delete" },
        children: { mail: { table: "mail", key: "id", value: "address" } },
        export: { id: "id", name: "name" },
        import: { mail: "mail" },
      };
      const site = await hrTo({ ...database.settings, objects: { person } });
      const run = async () => (await site.run()).connectors.app;
      expect((await run()).exported).toEqual(counts({ added: 2 }));
      await database.run(`update people set mark = ${mark}`);
      expect(await run()).toMatchObject({ imported: counts(), exported: counts() });

      await database.run("insert into mail values (1, 'a@x'); delete from people where id = 2");
      expect((await run()).exported).toEqual(counts({ added: 1 }));
      expect((await site.dump()).flatMap(({ attributes }) => attributes.mail ?? [])).toEqual([
        "a@x",
      ]);

      // The second time, the row goes back to just what the last read saw.
      for (const _ of [1, 2]) {
        await database.run("update people set name = 'Drift', mark = null where id = 1");
        expect((await run()).exported).toEqual(counts({ modified: 1 }));
      }
      expect(await run()).toMatchObject({ imported: counts(), exported: counts() });
    });
  });

  it("reports rows that come to share an anchor, and goes on with the others", async () => {
    const database = await open(`create table people (id int, name text, version int);
      insert into people select seq, 'old', 1 from ${flavour.rows(3)}`);
    const person = { table: "people", anchor: "id", project: true, import: { name: "name" } };
    const objects = { person: { ...person, changes: { column: "version" } } };
    const site = await openSite({
      name: "acme",
      connectors: { hr: { ...database.settings, objects } },
    });
    await site.run();
    await database.run(
      "insert into people values (1, 'twin', 0); update people set name = 'new' where id = 2",
    );
    expect(await site.run()).toMatchObject({ status: "attention" });
    const names = (await site.dump()).flatMap(({ attributes }) => attributes.name);
    expect(names.sort()).toEqual(["new", "old", "old"]);
  });

  describe("an application's table with generated keys", () => {
    async function application() {
      const database = await open(`create table users (id ${flavour.serial} primary key, number int,
        name char(9), pay decimal(9, 2), role varchar(9) not null default 'user', boss bigint,
        foreign key (boss) references users (id))`);
      const { proxy, settings } = await behindProxy(database);
      const person = {
        ...{ table: "users", anchor: "id", provision: true, deprovision: "delete" },
        join: [{ id: "number" }],
        export: { number: "id", name: "name", pay: "pay", role: "role", boss: "boss" },
      };
      const bosses = () =>
        database.run(
          "select u.number, b.number from users u left join users b on b.id = u.boss order by 1",
        );
      return { proxy, bosses, site: await hrTo({ ...settings, objects: { person } }) };
    }

    it("is written once, whatever it respells or fills in, and loses a boss who leaves", async () => {
      const { site, bosses } = await application();
      expect(await site.run()).toMatchObject({ status: "ok" });
      expect(await bosses()).toEqual([
        ["1", "2"],
        ["2", null],
      ]);
      for (const request of [{}, { mode: "full" }]) {
        expect((await site.run(request)).connectors.app.exported).toEqual(counts());
      }
      await site.csv([{ ...ANA, boss: "" }]);
      expect(await site.run()).toMatchObject({ status: "ok" });
      expect(await bosses()).toEqual([["1", null]]);
    });

    it("gets no second row for anyone after the answer to a commit was lost", async () => {
      const { site, proxy, bosses } = await application();
      await site.csv([{ ...ANA, role: "clerk" }, BO]);
      proxy.dropOnceSent(/\bcommit\b/);
      expect(await site.run()).toMatchObject({ status: "failed" });
      proxy.heal();
      expect(await site.run()).toMatchObject({ status: "ok" });
      expect(await bosses()).toEqual([
        ["1", "2"],
        ["2", null],
      ]);
    });
  });
}

async function hrTo(app) {
  const flows = Object.fromEntries(Object.keys(ANA).map((name) => [name, name]));
  const person = { anchor: "id", project: true, import: flows };
  const site = await openSite({
    name: "acme",
    metaverse: { person: { attributes: { boss: { ref: "person" } } } },
    connectors: { hr: { kind: "csv", path: "hr.csv", objects: { person } }, app },
  });
  await site.csv([ANA, BO]);
  return site;
}
