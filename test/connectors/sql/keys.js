import { describe, expect, it } from "vitest";
import { fromBytes } from "../../../functions/model/values.ts";
import { adding, deleting, setting, statuses, tableIn } from "../../kit/sql/database.js";

export function keepsKeys(open, flavour) {
  async function expectOwnAnchors({ write, read }, names) {
    const outcomes = await write(
      ...names.map((name, n) => adding(n % 2 ? { name } : { name, note: "x" })),
    );
    const people = await read();
    expect(outcomes.map(({ anchor }) => people[anchor]?.name[0])).toEqual(names);
  }

  describe("a key", () => {
    it("that is counted by the server comes back for each row of a batch", async () => {
      const database = await open(
        `create table people (id ${flavour.serial} primary key, name text, note text)`,
      );
      const table = tableIn(database, { attributes: ["name", "note"] });
      await expectOwnAnchors(
        table,
        Array.from({ length: 2100 }, (_, number) => `p${number}`),
      );
      expect(statuses(await table.write(adding({}), adding({})))).toEqual(["done", "done"]);
    });

    it("that is drawn at random comes back, even for twins", async () => {
      const database = await open(
        `create table people (id ${flavour.randomUuid} primary key, name text, note text)`,
      );
      const table = tableIn(database, { attributes: ["name", "note"] });
      await expectOwnAnchors(table, ["ana", "bo", "ana", "cy"]);
      expect(Object.keys(await table.read())).toHaveLength(4);
    });

    it("that the server computes comes back, and may not change", async () => {
      const database = await open(`create table people (name varchar(9), note text,
        id varchar(9) generated always as (upper(name)) stored unique)`);
      const table = tableIn(database, { attributes: ["name", "note"] });
      await expectOwnAnchors(table, ["ana", "bo", "cy"]);
      expect(statuses(await table.write(setting("ANA", { name: "di" })))).toEqual(["refused"]);
    });

    it("of several columns gives anchors that cannot collide, with children", async () => {
      const database = await open(`
        create table people (a varchar(9), b varchar(9), name text, primary key (a, b));
        create table mail (x varchar(9), y varchar(9), address text)`);
      const { read, write } = tableIn(database, {
        anchor: ["a", "b"],
        attributes: ["name", "mail"],
        children: { mail: { table: "mail", key: ["x", "y"], value: "address" } },
      });
      const keys = [
        ["a|b", "c"],
        ["a", "b|c"],
        ["a\\", "b|c"],
        ["a\\|b", "c"],
      ];
      const added = await write(...keys.map(([a, b], n) => adding({ a, b, mail: `${n}@x` })));
      const anchors = added.map(({ anchor }) => anchor);
      expect(anchors).toEqual(["a\\|b|c", "a|b\\|c", "a\\\\|b\\|c", "a\\\\\\|b|c"]);
      await write(
        deleting(anchors[0]),
        ...anchors.slice(1).map((anchor) => setting(anchor, { name: anchor })),
      );
      expect(
        Object.entries(await read())
          .map(([anchor, { name, mail }]) => [anchor, name, mail])
          .sort(),
      ).toEqual([1, 2, 3].map((n) => [anchors[n], [anchors[n]], [`${n}@x`]]).sort());
    });

    it("finds only its own row among numbers that a float cannot tell apart", async () => {
      const database = await open(`create table people (id bigint, name text);
        insert into people values (9007199254740992, 'ana'), (9007199254740993, 'bo')`);
      await tableIn(database, { attributes: ["name"] }).write(
        setting("9007199254740993", { name: "cy" }),
      );
      expect(await database.run("select name from people order by id")).toEqual([["ana"], ["cy"]]);
    });

    it("may be bytes and a date, and an anchor of another shape is not found", async () => {
      const database = await open(
        `create table people (id ${flavour.bytes}, day date, primary key (id, day))`,
      );
      const { connector, write } = tableIn(database, { anchor: ["id", "day"] });
      const [{ anchor }] = await write(
        adding({ id: fromBytes(Buffer.of(0, 255)), day: "2024-02-29" }),
      );
      const marks = [anchor, "x", "x|y", "x|2024-02-29|z"].map((anchor) => ({ anchor }));
      expect(await connector.fetch("person", marks)).toMatchObject([{ anchor }]);
    });

    it("that nothing keeps unique never changes a second row, and is not given twice", async () => {
      const database = await open(`create table people (id varchar(9), name varchar(9));
        insert into people values ('a', '1'), ('a', '2'), ('b', '3'), ('c', '4'), ('C', '5'), ('d', '6')`);
      const { write } = tableIn(database, { attributes: ["name"] });
      const outcomes = await write(
        setting("a", { name: "x" }),
        adding({ id: "b" }),
        setting("d", { name: "y" }),
        adding({ id: "e" }),
      );
      expect(statuses(outcomes)).toEqual(["refused", "refused", "done", "done"]);
      expect(statuses(await write(deleting("a")))).toEqual(["refused"]);
      await write(setting("c", { name: "c" }), setting("C", { name: "C" }));
      const names = await database.run("select name from people where id in ('c', 'C')");
      expect(new Set(names.flat()).size).toBe(2);
    });
  });
}
