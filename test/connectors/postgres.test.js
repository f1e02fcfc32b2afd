import { describe, expect, it, onTestFinished, vi } from "vitest";
import { searchSince } from "../kit/change-search-contract.js";
import { startSecrets } from "../kit/secrets.js";
import { openSite } from "../kit/site.js";
import { adding, deleting, setting, sharedServer, statuses, tableIn } from "../kit/sql/database.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";
import { findsChanges } from "./sql/changes.js";
import { keepsContract } from "./sql/contract.js";
import { meetsFaults } from "./sql/faults.js";
import { POSTGRES } from "./sql/flavours.js";
import { keepsKeys } from "./sql/keys.js";
import { syncs } from "./sql/stories.js";
import { readsTables } from "./sql/tables.js";
import { keepsValues } from "./sql/values.js";

async function secretsManager() {
  const secrets = await startSecrets();
  vi.stubEnv("AWS_ENDPOINT_URL_SECRETS_MANAGER", secrets.url);
  vi.stubEnv("AWS_PROFILE", undefined);
  vi.stubEnv("AWS_REGION", "eu-west-1");
  for (const name of ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]) vi.stubEnv(name, "dummy");
  onTestFinished(() => secrets.stop());
  return secrets;
}

describe.skipIf(!hasPostgres)("on PostgreSQL", () => {
  const open = sharedServer(startPostgres);
  keepsContract("sql", open, POSTGRES);
  for (const suite of [keepsValues, keepsKeys, readsTables, meetsFaults, findsChanges, syncs]) {
    suite(open, POSTGRES);
  }

  it("tells apart names that differ only in case, in another schema", async () => {
    const database = await open(`create schema hr; create table hr.staff (id int);
      create table hr."Staff" (id int, "Name" text, "NAME" text); insert into hr."Staff" values (1, 'a', 'b')`);
    const read = (table, name) => tableIn(database, { table, attributes: [name] }).read();
    expect(await read("HR.Staff", "NAME")).toEqual({ 1: { id: ["1"], name: ["b"] } });
    await expect(read("hr.Staff", "name")).rejects.toThrow('write "Name" or "NAME"');
    await expect(read("hr.STAFF", "id")).rejects.toThrow("names several tables");
  });

  it("writes enums, arrays and jsonb, and cuts no domain or name short", async () => {
    const database =
      await open(`create type "Mood" as enum ('up'); create domain short as varchar(3);
      create table people (id int primary key, mood "Mood", tags text[], extra jsonb, code short, label name)`);
    const { write } = tableIn(database, { attributes: ["mood", "tags", "extra", "code", "label"] });
    const outcomes = await write(
      adding({ id: "1", mood: "up", tags: "{a,b}", extra: '{"a":1}' }),
      adding({ id: "2", code: "abcd" }),
      adding({ id: "3", label: "x".repeat(70) }),
      adding({ id: "4", code: "a\0" }),
    );
    expect(statuses(outcomes)).toEqual(["done", "refused", "refused", "refused"]);
    expect(outcomes[0].respelled).toEqual({ extra: ['{"a": 1}'] });
  });

  it("refuses alone what fails only at the commit", async () => {
    const database = await open(`create table people (id int primary key,
      boss int references people deferrable initially deferred)`);
    const { write } = tableIn(database, { attributes: ["boss"] });
    const outcomes = await write(adding({ id: "1", boss: "9" }), adding({ id: "2" }));
    expect(statuses(outcomes)).toEqual(["refused", "done"]);
  });

  it("takes no write for done that a row policy passed over", async () => {
    const database = await open(`create table people (id int primary key, name text);
      insert into people values (1, 'ana'), (2, 'bo');
      alter table people enable row level security, force row level security;
      create policy reading on people for select using (true)`);
    const { write } = tableIn(database, { attributes: ["name"] });
    const outcomes = await write(setting("1", { name: "x" }), deleting("2"), adding({ id: "3" }));
    expect(statuses(outcomes)).toEqual(["refused", "refused", "refused"]);
  });

  it("leaves more changes than a search can hold to a sweep", async () => {
    const database = await open("create table people (id int, version int)");
    const { connector } = tableIn(database, { changes: { column: "version" } });
    const checkpoint = await connector.changes.checkpoint();
    await database.run("insert into people select n, n from generate_series(1, 100001) n");
    expect(await searchSince(connector, checkpoint)).toMatchObject({ entries: [], sweep: "now" });
  });

  it("stages a changed object that is too large for the queue, with its time", async () => {
    const database = await open("create table people (id int, note text, mark timestamptz)");
    const changes = { column: "mark" };
    const person = {
      table: "people",
      anchor: "id",
      changes,
      project: true,
      import: { note: "note" },
    };
    const site = await openSite({
      name: "acme",
      metaverse: { person: { authority: "latest" } },
      connectors: { hr: { ...database.settings, objects: { person } } },
    });
    await site.run();
    await database.run("insert into people values (1, repeat('x', 300000), '2024-06-01 12:00Z')");
    expect(await site.watch("hr")).toMatchObject({ outcome: "changed" });
    await site.run({ scheduled: true });
    expect((await site.dump())[0].attributes.note[0]).toHaveLength(300_000);
    const [entry] = await site.withRuntime({}, async ({ connect, topology }) =>
      (await connect(topology.connectors[0])).fetch("person", [{ anchor: "1" }]),
    );
    expect(entry.changedAt).toBe(Date.parse("2024-06-01T12:00Z"));
  });

  it("connects again when the server has dropped an idle connection", async () => {
    const database = await open("create table people (id int)");
    const { read } = tableIn(database, {});
    await read();
    await database.run(`select pg_terminate_backend(pid, 5000) from pg_stat_activity
      where application_name = 'rejoin'`);
    expect(await read()).toEqual({});
  });

  it("takes its URL from a secret, and reads that again once the password is refused", async () => {
    const database = await open("create table people (id int)");
    const withPassword = (text) => database.url.replace("@", `:${encodeURIComponent(text)}@`);
    const settings = { url: "secretsmanager://hr", password: undefined };
    const { connector } = tableIn(database, {}, settings);
    const aws = await secretsManager();
    aws.setSecret("hr", withPassword("outdated"));
    await expect(connector.check()).rejects.toThrow("Check the user and the password");
    aws.setSecret("hr", withPassword(database.password));
    expect(await connector.check()).toContain("0 of type person");
  });
});
