import { describe, expect, it } from "vitest";
import { surveyTable } from "../../../functions/connectors/sql/survey.ts";
import { all } from "../../kit/site.js";
import { adding, deleting, setting, statuses, tableIn } from "../../kit/sql/database.js";

const PEOPLE = `create table people (id int primary key, name varchar(9) unique, age int);
  insert into people values (1, 'ana', 30), (2, 'bo', 17)`;
const MAIL = { mail: { table: "mail", key: "id", value: "address" } };

export function readsTables(open, flavour) {
  describe("a table", () => {
    it("is found in any case, with columns whose names hold anything", async () => {
      const database = await open(
        `create table "Our ""Staff"".x" ("Staff ID" int primary key, "a""b\`c?$1.d" text)`,
      );
      const odd = 'a"b`c?$1.d';
      const object = {
        table: '"our ""staff"".X"',
        anchor: "STAFF id",
        attributes: [odd.toUpperCase()],
      };
      const { write, read } = tableIn(database, object);
      await write(adding({ "staff id": "1", [odd]: "x" }), adding({ "staff id": "2" }));
      await write(setting("1", { [odd]: "'); drop table x; --" }), deleting("2"));
      expect(await read()).toEqual({ 1: { "staff id": ["1"], [odd]: ["'); drop table x; --"] } });
    });

    it.each([
      [{ table: "staff" }, 'has no table or view "staff"'],
      [{ table: "a.b.c" }, "Write NAME or SCHEMA.NAME"],
      [{ attributes: ["nmae"] }, 'Table people has no column "nmae"; did you mean "name"?'],
      [{ children: MAIL }, 'names "mail", which no rule uses'],
      [{ changes: { column: "name" } }, "Name a timestamp or a number"],
      [{ changes: { table: "people", column: "id", key: ["id", "age"] } }, "as many columns"],
    ])("that does not fit %j says why", async (object, message) => {
      await expect(tableIn(await open(PEOPLE), object).connector.check()).rejects.toThrow(message);
    });

    it("reports a row without an anchor, and reads the others", async () => {
      const database = await open(`${PEOPLE}, (3, null, 1), (4, '', 1)`);
      const [page] = await all(tableIn(database, { anchor: "name" }).connector.read());
      expect(page.entries).toHaveLength(2);
      expect(page.rejects).toEqual(
        Array(2).fill("Table people has a row with no name, which is its anchor."),
      );
    });

    it("is read with its children as of one moment", async () => {
      const database =
        await open(`create table people (id int primary key); create table mail (id int, address text);
        insert into people select seq from ${flavour.rows(3500)};
        insert into mail select id, 'old' from people; insert into mail values (1, null), (1, ''), (1, 'old')`);
      const { connector } = tableIn(database, { attributes: ["mail"], children: MAIL });
      const lists = [];
      for await (const { entries } of connector.read()) {
        if (lists.length === 0)
          await database.run("update mail set address = 'new'; delete from people");
        lists.push(...entries.map(({ attributes }) => attributes.mail));
      }
      expect(lists).toEqual(Array(3500).fill(["old"]));
    });

    it("gives all of a long list, and keeps the rows of the values that stay", async () => {
      const database =
        await open(`${PEOPLE}; create table mail (id int, address varchar(300), note text);
        insert into mail select 1, concat(repeat('x', 250), seq), 'kept' from ${flavour.rows(5000)}`);
      const { read, write } = tableIn(database, { attributes: ["mail"], children: MAIL });
      const { mail } = (await read())[1];
      expect(mail).toHaveLength(5000);
      await write(setting("1", { mail: [...mail.slice(1), 'a "new"\none'] }));
      expect(await database.run("select count(*), count(note) from mail")).toEqual([
        ["5000", "4999"],
      ]);
    });

    it("keeps the first of values that are equal to the server, and refuses none", async () => {
      const database = await open(`${PEOPLE};
        create table mail (id int, address varchar(9), primary key (id, address))`);
      const { read, write } = tableIn(database, { attributes: ["mail"], children: MAIL });
      const alike = ["zoe", "Zoe", "zoë"];
      const [[matches]] = await database.run("select count(*) from people where name = 'ANA'");
      const kept = matches === "1" ? ["zoe"] : alike.toSorted();
      await database.run("insert into mail values (1, 'zoe'), (2, 'zoe')");
      const outcomes = await write(
        setting("1", { mail: alike }),
        { ...setting("2", {}), edits: { mail: { add: alike.slice(1), remove: [] } } },
        adding({ id: "3", mail: alike }),
      );
      expect(statuses(outcomes)).toEqual(["done", "done", "done"]);
      const lists = Object.values(await read()).map(({ mail }) => mail.toSorted());
      expect(lists).toEqual([kept, kept, kept]);
    });

    it("keeps a value when one that is equal to the server is taken away", async () => {
      const database = await open(`${PEOPLE}; create table mail (id int, address varchar(9));
        insert into mail values (1, 'zoe'), (1, 'Zoe')`);
      const { read, write } = tableIn(database, { attributes: ["mail"], children: MAIL });
      await write(setting("1", { mail: ["Zoe"] }));
      expect((await read())[1].mail).toEqual(["Zoe"]);
    });

    it("may be a view, also to write to", async () => {
      const database = await open(
        `${PEOPLE}; create view adults as select * from people where age > 17 with check option`,
      );
      const { read, write } = tableIn(database, { table: "adults", attributes: ["age"] });
      const outcomes = await write(
        adding({ id: "3", age: "40" }),
        adding({ id: "4", age: "4" }),
        setting("1", { age: "31" }),
      );
      expect(statuses(outcomes)).toEqual(["done", "refused", "done"]);
      expect(await read()).toEqual({
        1: { id: ["1"], age: ["31"] },
        3: { id: ["3"], age: ["40"] },
      });
    });

    it("may be a query, which is run as typed", async () => {
      const query =
        "select id, concat(name, '?$1') as \"Label\" from people where age > 17 -- adults\n;";
      const { read, connector } = tableIn(await open(PEOPLE), {
        table: undefined,
        query,
        attributes: ["label"],
      });
      expect(await read()).toEqual({ 1: { id: ["1"], label: ["ana?$1"] } });
      expect(await connector.fetch("person", [{ anchor: "1" }, { anchor: "2" }])).toHaveLength(1);
    });

    it.each([
      "select sneak() as id",
      "select 1 as id) t; commit; delete from people; select * from (select 1",
    ])("is not changed by the query %s", async (query) => {
      const database = await open(`${PEOPLE}; ${flavour.writingFunction}`);
      await expect(tableIn(database, { table: undefined, query }).read()).rejects.toThrow(
        /read.only|syntax|multiple/i,
      );
      expect(await database.run("select count(*) from people")).toEqual([["2"]]);
    });

    it("can be surveyed with no topology", async () => {
      const { url, password } = await open(PEOPLE);
      const survey = await surveyTable(url, "PEOPLE", { password });
      expect(survey).toEqual({
        columns: [
          { name: "id", type: "integer" },
          { name: "name", type: "text" },
          { name: "age", type: "integer" },
        ],
        primaryKey: ["id"],
        rows: [
          ["1", "ana", "30"],
          ["2", "bo", "17"],
        ],
        isWhole: true,
      });
    });
  });
}
