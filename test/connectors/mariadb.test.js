import { describe, expect, it } from "vitest";
import { adding, setting, sharedServer, statuses, tableIn } from "../kit/sql/database.js";
import { hasMariaDb, startMariaDb } from "../kit/sql/mariadb.js";
import { findsChanges } from "./sql/changes.js";
import { keepsContract } from "./sql/contract.js";
import { meetsFaults } from "./sql/faults.js";
import { MARIADB } from "./sql/flavours.js";
import { keepsKeys } from "./sql/keys.js";
import { syncs } from "./sql/stories.js";
import { readsTables } from "./sql/tables.js";
import { keepsValues } from "./sql/values.js";

const MAIL = {
  attributes: ["mail"],
  children: { mail: { table: "mail", key: "id", value: "address" } },
};

describe.skipIf(!hasMariaDb)("on MariaDB", () => {
  const open = sharedServer(() => startMariaDb({ settings: ["max-allowed-packet=2M"] }));
  keepsContract("sql", open, MARIADB);
  for (const suite of [keepsValues, keepsKeys, readsTables, meetsFaults, findsChanges, syncs]) {
    suite(open, MARIADB);
  }

  describe("with only the SQL that MySQL has", () => {
    for (const suite of [keepsValues, keepsKeys]) suite((tables) => open(tables, "mysql"), MARIADB);
  });

  it("reads bits, small numbers and Latin-1, and refuses what that cannot hold", async () => {
    const database = await open(`create table people (id int primary key, flag bit(1), mask bit(9),
      level tinyint(1), name text character set latin1); insert into people values (1, 1, 300, 2, 'Zoë')`);
    const { read, write } = tableIn(database, { attributes: ["flag", "mask", "level", "name"] });
    const values = { flag: ["TRUE"], mask: ["300"], level: ["2"], name: ["Zoë"] };
    const outcomes = await write(adding({ ...values, id: "2" }), setting("1", { name: "李" }));
    expect(statuses(outcomes)).toEqual(["done", "refused"]);
    expect(await read()).toMatchObject({ 1: values, 2: values });
  });

  it("passes over a value that is there in another case", async () => {
    const database =
      await open(`create table people (id int primary key); insert into people values (1);
      create table mail (id int, address varchar(9), unique (id, address)); insert into mail values (1, 'A@x')`);
    const edits = { mail: { add: ["a@x", "b@x"], remove: [] } };
    const { write, read } = tableIn(database, MAIL);
    expect(await write({ ...setting("1", {}), edits })).toMatchObject([
      { status: "done", misjudged: true },
    ]);
    expect((await read())[1].mail).toEqual(["A@x", "b@x"]);
  });

  it("refuses a value, and fails to read a list, that is larger than a packet", async () => {
    const database = await open(`create table people (id int primary key, note longtext);
      create table mail (id int, address text);
      insert into mail select 2, repeat('x', 1000) from seq_1_to_2200`);
    const { write } = tableIn(database, { attributes: ["note"] });
    const outcomes = await write(
      adding({ id: "1", note: "x".repeat(2_200_000) }),
      adding({ id: "2" }),
    );
    expect(statuses(outcomes)).toEqual(["refused", "done"]);
    await expect(tableIn(database, MAIL).read()).rejects.toThrow("raise max_allowed_packet");
  });

  it("writes to no table that cannot roll back", async () => {
    const database = await open("create table people (id int) engine = MyISAM");
    await expect(tableIn(database, {}).write(adding({ id: "1" }))).rejects.toThrow("Use InnoDB");
  });
});
