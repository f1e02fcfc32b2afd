import { describe, expect, it, onTestFinished, vi } from "vitest";
import { searchSince } from "../../kit/change-search-contract.js";
import { openTransaction, tableIn } from "../../kit/sql/database.js";
import { keepsItsCheckpoint } from "../../properties/mechanism.js";

/** Ten times the overlap. */
function letTimePass() {
  vi.setSystemTime(Date.now() + 600_000);
  onTestFinished(() => vi.useRealTimers());
}

/** For each way to track changes: its tables, its setting, and the value that marks a change. */
export function mechanismsOf({ serial, instant, logTriggers }) {
  const people = (type) =>
    `create table people (id int primary key, name varchar(9), mark ${type})`;
  return {
    "a timestamp": {
      tables: people(instant),
      changes: { column: "mark" },
      mark: "current_timestamp(6)",
    },
    "a version": {
      tables: `${people("bigint")}; create sequence versions`,
      changes: { column: "mark" },
      mark: serial.includes("auto_increment") ? "nextval(versions)" : "nextval('versions')",
    },
    "a change table": {
      tables: `${people("int")}; create table people_log (seq ${serial} primary key, id int); ${logTriggers}`,
      changes: { table: "people_log", column: "seq" },
      mark: "0",
    },
  };
}

export function findsChanges(open, flavour) {
  const mechanisms = mechanismsOf(flavour);

  async function tracked({ tables, changes, mark }) {
    const insert = (id, name) => `insert into people values (${id}, '${name}', ${mark})`;
    const rename = (id, name) =>
      `update people set name = '${name}', mark = ${mark} where id = ${id}`;
    const database = await open([tables, insert(1, "ana"), insert(2, "bo")].join(";"));
    const { connector } = tableIn(database, { attributes: ["name"], changes });
    let checkpoint;
    async function start() {
      checkpoint = await connector.changes.checkpoint();
    }
    async function search() {
      const found = await searchSince(connector, checkpoint);
      checkpoint = found.checkpoint;
      return { ...found, names: found.entries.map(({ attributes }) => attributes.name[0]).sort() };
    }
    async function namesLater() {
      letTimePass();
      return (await search()).names;
    }
    return { database, connector, insert, rename, start, search, namesLater };
  }

  it("distrusts a checkpoint once its column of versions has another type", async () => {
    const { tables, changes } = mechanisms["a version"];
    const database = await open(`${tables}; insert into people values (1, 'ana', 7)`);
    const checkpoint = await tableIn(database, { changes }).connector.changes.checkpoint();
    await database.run(`drop table people; ${mechanisms["a timestamp"].tables}`);
    const { distrust } = await searchSince(tableIn(database, { changes }).connector, checkpoint);
    expect(distrust).toContain("from another database or table");
  });

  describe.each(Object.entries(mechanisms))("a change search by %s", (_, mechanism) => {
    keepsItsCheckpoint("the search", async () => {
      const { database, connector, insert } = await tracked(mechanism);
      return { connector, change: () => database.run(insert(3, "cy")) };
    });

    it("names each change once, and comes to rest", async () => {
      const { database, insert, rename, start, search, namesLater } = await tracked(mechanism);
      await start();
      await database.run([insert(3, "cy"), rename(1, "x"), rename(1, "di")].join(";"));
      expect(await search()).toMatchObject({ names: ["cy", "di"], sweep: "regularly" });
      expect([await namesLater(), await namesLater(), await namesLater()]).toEqual([[], [], []]);
      const { checkpoint } = await search();
      expect(JSON.parse(checkpoint).positions.person.seen).toEqual({});
      expect((await search()).checkpoint).toBe(checkpoint);
    });

    it("finds what a transaction commits long after later changes were seen", async () => {
      const { database, insert, rename, start, search, namesLater } = await tracked(mechanism);
      await start();
      const late = await openTransaction(database, `${rename(1, "late")}; ${insert(3, "new")}`);
      await database.run(rename(2, "prompt"));
      expect((await search()).names).toEqual(["prompt"]);
      expect([await namesLater(), await namesLater(), await namesLater()]).toEqual([[], [], []]);
      await late.run("commit");
      expect(await namesLater()).toEqual(["late", "new"]);
      expect(await namesLater()).toEqual([]);
    });

    it("finds it too if that was open before the first checkpoint", async () => {
      const { database, rename, start, namesLater } = await tracked(mechanism);
      const late = await openTransaction(database, rename(1, "late"));
      await database.run(rename(2, "prompt"));
      letTimePass();
      await start();
      expect([await namesLater(), await namesLater()]).toEqual([[], []]);
      await late.run("commit");
      expect(await namesLater()).toEqual(["late"]);
    });
  });

  describe("a change search", () => {
    it("is not blinded by a date in the future, and sees a second change within one tick", async () => {
      const { database, rename, start, search, namesLater } = await tracked(
        mechanisms["a timestamp"],
      );
      await database.run("insert into people values (3, 'typo', '2037-01-01 00:00:00')");
      await start();
      await database.run("update people set name = 'twice' where id = 2");
      expect([await namesLater(), await namesLater(), await namesLater()]).toEqual([
        ["twice"],
        [],
        [],
      ]);
      await database.run(rename(1, "di"));
      expect((await search()).names).toEqual(["di"]);
    });

    it("keeps its checkpoint small after many changes, and loses none among them", async () => {
      const { database, start, search } = await tracked(mechanisms["a change table"]);
      await start();
      await database.run(`insert into people select seq + 2, 'many', 0 from ${flavour.rows(1200)}`);
      const { names, checkpoint } = await search();
      expect(names).toHaveLength(1200);
      expect(checkpoint.length).toBeLessThan(5000);
      expect((await search()).names).toEqual([]);
      await database.run("update people set name = 'one' where id = 700");
      expect((await search()).names).toContain("one");
    });

    it("names deletes from a change table, passes its gaps, and bears a trim of what it has read", async () => {
      const { database, insert, start, search, namesLater } = await tracked(
        mechanisms["a change table"],
      );
      await start();
      await database.run(
        `start transaction; ${insert(3, "never")}; rollback; delete from people where id = 2`,
      );
      expect(await search()).toMatchObject({ names: [], gone: [{ anchor: "2" }] });
      await namesLater();
      await database.run(`delete from people_log where id = 1; ${insert(4, "di")}`);
      expect(await search()).toMatchObject({ names: ["di"], gone: [] });
    });

    it("asks for a full read when a change table was trimmed past it", async () => {
      const { database, insert, start, search } = await tracked(mechanisms["a change table"]);
      await start();
      await database.run(`${insert(3, "lost")}; delete from people_log; ${insert(4, "di")}`);
      expect(await search()).toMatchObject({
        names: [],
        distrust: "Table people_log has lost the last row that was read from it.",
      });
    });
  });
}
