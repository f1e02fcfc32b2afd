import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fromBytes } from "../../../functions/model/values.ts";
import { adding, setting, statuses, tableIn } from "../../kit/sql/database.js";

export function keepsValues(open, flavour) {
  const TYPES = {
    big: "bigint",
    wide: "decimal(38, 0)",
    pay: "decimal(20, 2)",
    born: "date",
    seen: flavour.timestamp,
    since: flavour.instant,
    active: "boolean",
    code: "char(6)",
    name: "varchar(5)",
    photo: flavour.bytes,
    guid: "uuid",
    extra: "json",
  };
  const columns = Object.entries(TYPES).map((pair) => pair.join(" "));
  async function typed() {
    const database = await open(`create table people (id int primary key, ${columns})`);
    return { database, ...tableIn(database, { attributes: Object.keys(TYPES) }) };
  }

  describe("values", () => {
    const AS_STORED = {
      id: ["1"],
      big: ["9007199254740993"],
      wide: ["12345678901234567890123456789012345678"],
      pay: ["123456789012345678.10"],
      born: ["1990-03-25"],
      seen: ["2024-03-31T02:30:00.00012"],
      since: ["2024-06-01T12:00:00Z"],
      active: ["TRUE"],
      code: ["007"],
      name: ["Zoë 🙂"],
      photo: [fromBytes(Buffer.from("ab"))],
      guid: ["0f8fad5b-d9cb-469f-a165-70867728950e"],
      extra: ['{"n": 9007199254740993}'],
    };

    it.each(["America/Los_Angeles", "Europe/Berlin"])(
      "arrive as stored on a host in %s",
      async (zone) => {
        vi.stubEnv("TZ", zone);
        onTestFinished(() => vi.stubEnv("TZ", undefined));
        const { database, read, write } = await typed();
        await database.run(`insert into people values (1, 9007199254740993, ${AS_STORED.wide},
        123456789012345678.10, '1990-03-25', '2024-03-31 02:30:00.000120', '${flavour.noon}', true,
        '007', 'Zoë 🙂', 'ab', '${AS_STORED.guid}', '${AS_STORED.extra}')`);
        expect(await read()).toEqual({ 1: AS_STORED });

        const { id, ...values } = AS_STORED;
        await write(adding({ id: "3" }));
        expect(await write(adding({ ...values, id: "2" }), setting("3", values))).toEqual([
          { status: "done", anchor: "2" },
          { status: "done", anchor: "3" },
        ]);
        const distinct = "select count(distinct since), count(distinct seen) from people";
        expect(await database.run(distinct)).toEqual([["1", "1"]]);
      },
    );

    it("are reported in the server's spelling, from an add and from a modify", async () => {
      const { read, write } = await typed();
      const sent = {
        big: "+007",
        pay: "1.5",
        born: "1990-03-25T00:00:00+09:00",
        seen: "2024-01-01 10:00",
        since: "2024-06-01T14:00:00+02:00",
        active: "no",
        code: "ab ",
        guid: AS_STORED.guid[0].toUpperCase(),
      };
      const respelled = {
        big: ["7"],
        pay: ["1.50"],
        born: ["1990-03-25"],
        seen: ["2024-01-01T10:00:00"],
        since: ["2024-06-01T12:00:00Z"],
        active: ["FALSE"],
        code: ["ab"],
        guid: AS_STORED.guid,
      };
      await write(adding({ id: "1" }));
      expect(
        await write(
          setting("1", sent),
          adding({ ...sent, id: "02" }),
          adding({ ...sent, id: "3" }),
        ),
      ).toEqual([
        { status: "done", anchor: "1", respelled },
        { status: "done", anchor: "2", respelled: { ...respelled, id: ["2"] } },
        { status: "done", anchor: "3", respelled },
      ]);
      expect((await read())[2]).toEqual({ ...respelled, id: ["2"] });
    });

    it("are refused rather than cut, rounded or guessed at", async () => {
      const { read, write } = await typed();
      const unfit = [
        { name: "Alexander" },
        { name: ["Ana", "Bo"] },
        { name: AS_STORED.photo },
        { code: "1234567" },
        { big: "1.5" },
        { big: "12abc" },
        { big: "9223372036854775808" },
        { pay: "1.005" },
        { born: "03/04/1990" },
        { born: "1990-02-30" },
        { born: "1990-03-25T10:00:00" },
        { active: "perhaps" },
        { extra: "{" },
      ];
      await write(adding({ id: "1" }));
      for (const set of unfit) {
        const outcomes = await write(adding({ ...set, id: "2" }), setting("1", set));
        expect(statuses(outcomes), JSON.stringify(set)).toEqual(["refused", "refused"]);
      }
      expect(await read()).toEqual({ 1: { id: ["1"] } });
      const [{ message }] = await write(setting("1", { pay: "1.005" }));
      expect(message).toBe('column pay cannot hold "1.005", only "1.01"');
    });

    it("are absent for NULL and for empty text, and cleared to whichever the column takes", async () => {
      const database = await open(`
        create table people (id int primary key, a text, b varchar(9) not null default '', c varchar(9) not null);
        insert into people values (1, null, '', ''), (2, 'a', 'b', 'c')`);
      const { read, write } = tableIn(database, { attributes: ["a", "b", "c"] });
      expect((await read())[1]).toEqual({ id: ["1"] });
      expect(statuses(await write(setting("2", { a: [], b: [] })))).toEqual(["done"]);
      expect(statuses(await write(setting("2", { c: [] })))).toEqual(["refused"]);
      expect(await database.run("select a, b, c from people where id = 2")).toEqual([
        [null, "", "c"],
      ]);
    });

    it("are reported as a trigger or a default left them", async () => {
      const database = await open(`
        create table people (id int primary key, mail text, role varchar(9) default 'user');
        ${flavour.beforeWrite("new.mail = lower(new.mail)")}`);
      const { write } = tableIn(database, { attributes: ["mail", "role"] });
      const [added] = await write(adding({ id: "1", mail: "Ana@x" }));
      expect(added.respelled).toEqual({ mail: ["ana@x"], role: ["user"] });
      const [modified] = await write(setting("1", { mail: "Bo@x" }));
      expect(modified.respelled).toEqual({ mail: ["bo@x"] });
    });
  });
}
