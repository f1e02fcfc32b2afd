import { describe, expect, it } from "vitest";
import { RejoinError } from "../../../functions/model/errors.ts";
import { issueCertificate } from "../../kit/certificates.js";
import { scratchFolder } from "../../kit/site.js";
import {
  adding,
  behindProxy,
  deleting,
  setting,
  statuses,
  tableIn,
} from "../../kit/sql/database.js";

const PEOPLE =
  "create table people (id int primary key, name varchar(9) unique, age int check (age > 0))";

export function meetsFaults(open, flavour) {
  async function proxied(statements, more) {
    const database = await open(statements);
    const { proxy, settings } = await behindProxy(database);
    return { database, proxy, ...tableIn({ settings }, { attributes: ["name"] }, more) };
  }

  describe("a batch", () => {
    it("loses only the rows that break a constraint, and nothing of them stays", async () => {
      const database =
        await open(`${PEOPLE}; insert into people values (1, 'ana', 1), (2, 'bo', 1), (3, 'cy', 1);
        create table badges (id int, foreign key (id) references people (id)); insert into badges values (3);
        create table mail (id int, address varchar(9) unique); insert into mail values (3, 'c@x')`);
      const children = { mail: { table: "mail", key: "id", value: "address" } };
      const { write } = tableIn(database, { attributes: ["name", "age", "mail"], children });
      const good = Array.from({ length: 40 }, (_, n) =>
        adding({ id: `${n + 10}`, mail: `${n}@x` }),
      );
      const bad = [
        adding({ id: "4", name: "ana" }),
        adding({ id: "5", age: "-1" }),
        adding({ id: "6", mail: "c@x" }),
        setting("2", { age: "9", mail: "c@x" }),
        deleting("3"),
      ];
      const changes = good.toSpliced(17, 0, ...bad);
      expect(statuses(await write(...changes))).toEqual(
        changes.map((change) => (bad.includes(change) ? "refused" : "done")),
      );
      expect(await database.run("select count(*), sum(age) from people")).toEqual([["43", "3"]]);
      expect(await database.run("select count(*) from mail")).toEqual([["41"]]);
    });

    it("edits a column as it would a list", async () => {
      const database = await open(
        `${PEOPLE}; insert into people values (1, 'ana', 1), (2, 'bo', 1)`,
      );
      const { write, read } = tableIn(database, { attributes: ["name"] });
      const editing = (anchor, name) => ({ ...setting(anchor, {}), edits: { name } });
      const outcomes = await write(
        editing("1", { add: ["cy"], remove: ["ana"] }),
        editing("2", { add: ["di"], remove: [] }),
      );
      expect(statuses(outcomes)).toEqual(["done", "refused"]);
      expect(await read()).toMatchObject({ 1: { name: ["cy"] }, 2: { name: ["bo"] } });
    });

    it("is unknown if the answer to its commit is lost", async () => {
      const { database, proxy, write } = await proxied(PEOPLE);
      await write(adding({ id: "1" }));
      proxy.dropOnceSent(/\bcommit\b/);
      expect(statuses(await write(adding({ id: "2" }), adding({ id: "x" })))).toEqual([
        "unknown",
        "refused",
      ]);
      expect(await database.run("select count(*) from people")).toEqual([["2"]]);
    });

    it("throws if the connection is lost before that, and connects again for the next", async () => {
      const { database, proxy, write } = await proxied(PEOPLE);
      proxy.dropOnceSent(/insert into/);
      await expect(write(adding({ id: "1" }))).rejects.toThrow(RejoinError);
      expect(await database.run("select count(*) from people")).toEqual([["0"]]);
      proxy.heal();
      expect(statuses(await write(adding({ id: "1" })))).toEqual(["done"]);
    });
  });

  describe("a connection", () => {
    const MANY = `${PEOPLE}; insert into people (id) select seq from ${flavour.rows(4000)}`;

    it("that drops or falls silent during a read makes it fail", async () => {
      const { proxy, connector, read } = await proxied(MANY, { timeout: 1.5 });
      await connector.check();
      proxy.dropAfter(25_000);
      await expect(read()).rejects.toThrow(RejoinError);
      proxy.hangAfter(25_000);
      await expect(read()).rejects.toThrow("no answer for 1.5 s");
    });

    it("takes the password from the URL, and shows it in no message", async () => {
      const database = await open(PEOPLE);
      const signingIn = (password) => {
        const url = database.url.replace("@", `:${encodeURIComponent(password)}@`);
        return tableIn(database, {}, { url, password: undefined }).connector.check();
      };
      expect(await signingIn(database.password)).toMatch(
        /^\w+:\/\/127[^@]+: 0 of type person, changes by scan$/,
      );
      const { message } = await signingIn("hunter2").catch((error) => error);
      expect(message).toMatch(/^Cannot sign in to .* Check the user and the password\.$/);
      expect(message).not.toContain("hunter2");
    });

    it("is encrypted once it has an authority to trust", async () => {
      const { caFile } = await open();
      const { proxy, connector } = await proxied(PEOPLE, { caFile });
      await connector.check();
      expect(proxy.sent().includes("people")).toBe(false);
    });

    it("refuses a certificate from another authority, or for another name", async () => {
      const database = await open(PEOPLE);
      const { certificateFile } = await issueCertificate(await scratchFolder());
      const doubtful = [
        { tls: true },
        { url: `${database.url}?sslmode=require` },
        { caFile: certificateFile },
        { caFile: database.caFile, url: database.url.replace("127.0.0.1", "localhost") },
      ];
      for (const settings of doubtful) {
        await expect(tableIn(database, {}, settings).connector.check()).rejects.toThrow(
          "Its certificate must name the host",
        );
      }
    });
  });
}
