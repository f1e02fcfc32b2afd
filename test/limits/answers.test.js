import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Readable } from "node:stream";
import { describe, expect, it, onTestFinished } from "vitest";
import { element, elementsOf, TAG } from "../../functions/connectors/ldap/ber.ts";
import { paged, sizeOfPageAfter } from "../../functions/connectors/sql/dialects/pages.ts";
import { parseRequest } from "../../functions/workflow/run/request.ts";
import { ldap } from "../kit/company.js";
import { isThorough } from "../kit/extent.js";
import { reply, startFront, TOKEN } from "../kit/scim/front.js";
import { all, openDirectory } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";
import { cappedSite, people } from "./capped.js";

const MILLION = 1_000_000;
const MEGABYTE = Buffer.alloc(MILLION, " ");

function pour(chunk, into, times = Number.POSITIVE_INFINITY) {
  function* chunks() {
    for (let count = 0; count < times; count++) yield chunk;
  }
  Readable.from(chunks()).pipe(into.on("error", () => {}));
}

describe.runIf(hasSlapd)("a directory", () => {
  /** Passes all on, but once `answer` is set that deals with the search for people. */
  async function frontOf(directory) {
    const front = {};
    const server = createServer((client) => {
      const back = connect(new URL(directory.url).port, "127.0.0.1").on("error", () => {});
      back
        .pipe(client)
        .on("error", () => {})
        .on("close", () => back.destroy());
      client.on("data", (request) => {
        if (!front.answer || !request.includes("inetOrgPerson")) return back.write(request);
        const [id] = elementsOf(elementsOf(request)[0].content);
        front.answer(client, element(id.tag, id.content));
      });
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    return Object.assign(front, directory, { url: `ldap://127.0.0.1:${server.address().port}` });
  }

  it("fails the read at an entry or an answer that has no end, and nobody leaves", async () => {
    const directory = await openDirectory(account("ana"));
    const fronts = { one: await frontOf(directory), many: await frontOf(directory) };
    const objects = people({
      anchor: "uid",
      base: PEOPLE,
      objectClass: "inetOrgPerson",
      import: { name: "cn" },
    });
    const connector = (front) => ({ ...ldap(front, objects), changes: "scan" });
    const site = await cappedSite({ one: connector(fronts.one), many: connector(fronts.many) });
    expect(await site.run()).toMatchObject({ status: "ok" });

    fronts.one.answer = (client) => {
      client.write(Buffer.from("30847fffffff", "hex"));
      pour(MEGABYTE, client);
    };
    const entry = element(0x64, MEGABYTE.subarray(0, 20_000));
    if (isThorough)
      fronts.many.answer = (client, id) => pour(element(TAG.sequence, id, entry), client);
    const report = JSON.stringify(await site.cappedRun());
    expect(report).toContain("one entry takes more than 128 MB");
    expect(report.includes("one answer takes more than 500 MB")).toBe(isThorough);
    expect(await site.names()).toEqual(["ana", "ana"]);
  });
});

describe("a SCIM server", () => {
  const listing = (displayName) => ({ totalResults: 1, Resources: [{ id: "1", displayName }] });

  async function synced(...names) {
    const fronts = {};
    const connectors = {};
    for (const name of names) {
      const front = await startFront((_, response) => reply(response, 200, listing("Ana")));
      onTestFinished(front.close);
      const objects = { person: { project: true, import: { name: "displayName" } } };
      connectors[name] = { kind: "scim", url: front.origin, token: TOKEN, objects };
      fronts[name] = (answer) => {
        front.requests.length = 0;
        front.intercept = ({ url }, response) =>
          url.startsWith("/Users") && (answer(response) ?? true);
        return front.requests;
      };
    }
    const site = await cappedSite(connectors);
    expect(await site.run()).toMatchObject({ status: "ok" });
    return { site, answering: fronts };
  }

  it("fails the read at an answer with no end or too many values, asks once, and nobody leaves", async () => {
    const { site, answering } = await synced("long", "dense");
    const requests = answering.long((response) => pour(MEGABYTE, response));
    answering.dense((response) => response.end("[".repeat(20 * MILLION)));
    const report = JSON.stringify(await site.cappedRun());
    expect(report).toContain("answered with more than 128 MB");
    expect(report).toContain("answered with more than 5000000 values");
    expect(requests.filter((line) => line.includes("/Users"))).toHaveLength(1);
    expect(await site.names()).toEqual(["Ana", "Ana"]);
  });

  it.runIf(isThorough)("is heard just under both limits", async () => {
    const { site, answering } = await synced("app");
    answering.app((response) => {
      response.write(JSON.stringify({ ...listing("Bo"), more: Array(4_999_000).fill(0) }));
      pour(MEGABYTE, response, 117);
    });
    expect(await site.cappedRun()).toMatchObject({ status: "ok" });
    expect(await site.names()).toEqual(["Bo"]);
  });
});

describe("a database", () => {
  it("is read in pages of fewer rows where rows are large", async () => {
    const large = ["x".repeat(MILLION)];
    const pages = paged((sink) => {
      let [left, isPaused] = [20, false];
      function resume() {
        for (isPaused = false; left > 0 && !isPaused; left--) sink.row(large);
        if (left === 0) sink.end();
      }
      return { pause: () => (isPaused = true), resume };
    });
    expect((await all(pages)).map((rows) => rows.length)).toEqual([8, 8, 4]);
    expect([[large], [["small"]]].map(sizeOfPageAfter)).toEqual([8, 1000]);
  });

  it.runIf(hasPostgres && isThorough)(
    "has a row refused alone past 50 MB, and the read past 128 MB",
    { timeout: 300_000 },
    async () => {
      const database = await startPostgres();
      onTestFinished(() => database.destroy());
      await database.run(`create table staff (id int, name text, size int);
      insert into staff values (1, 'Ana', 0), (2, 'Bo', 0);
      create view people as select id, name, repeat('x', size) as note from staff`);
      const { url, password } = database;
      const site = await cappedSite({
        db: { kind: "sql", url, password, objects: people({ table: "people" }) },
      });
      expect(await site.run()).toMatchObject({ status: "ok" });

      await database.run(
        "update staff set size = 127000000 where id = 2; update staff set name = 'Cy' where id = 1",
      );
      await site.cappedRun();
      expect(await site.summaries()).toContain("2: its values take more than 50 MB");
      await database.run("update staff set size = 600000000 where id = 2");
      expect(JSON.stringify(await site.cappedRun())).toContain("a row takes more than 128 MB");
      expect(await site.names()).toEqual(["Bo", "Cy"]);
    },
  );
});

it("takes a run's request of 10,000 characters, and no more", () => {
  const topology = { connectors: [{ name: "hr" }] };
  const undo = (by) => ({ undo: { run: "1", by } });
  const by = "x".repeat(10_000 - JSON.stringify(undo("")).length);
  expect(parseRequest(undo(by), topology)).toMatchObject(undo(by));
  expect(() => parseRequest(undo(`${by}x`), topology)).toThrow("more than 10000 characters");
});
