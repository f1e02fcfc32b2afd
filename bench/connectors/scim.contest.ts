import { fork } from "node:child_process";
import { once } from "node:events";
import { type Dispatcher, Pool } from "undici";
import { CORE_SCHEMA, ENTERPRISE_SCHEMA } from "../../functions/config/kinds/scim-paths.ts";
import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import type { Connector } from "../../functions/connectors/contract.ts";
import type { Change } from "../../functions/model/change.ts";
import type { Arena, Contest } from "./contest.ts";

// The connector's defaults, and the engine's batch.
const CONCURRENCY = 8;
const PAGE_SIZE = 500;
const BATCH_SIZE = 5000;
const HEADERS = { authorization: "Bearer bench", "content-type": "application/scim+json" };

type Person = ReturnType<typeof personOf>;

export const contests: Contest[] = [{ connector: "scim", prepare }];

async function prepare(count: number): Promise<Arena> {
  const server = fork(new URL("scim-server.ts", import.meta.url));
  const [{ port }] = await once(server, "message");
  const url = `http://127.0.0.1:${port}`;
  const pool = new Pool(url, { connections: CONCURRENCY });
  const connections = new Connections();
  const connector = await connections.connect(planFor(url));
  const people = Array.from({ length: count }, (_, index) => personOf(index));
  const changes = people.map(additionOf);
  const tool = "bare HTTP loop";
  return {
    heats: [
      {
        direction: "out",
        tool,
        reset: () => call(pool, "DELETE", "/Users"),
        native: () => postAll(pool, people),
        ours: () => writeAll(connector, changes),
      },
      { direction: "in", tool, native: () => listAll(pool), ours: () => readAll(connector) },
    ],
    async close() {
      await Promise.all([pool.close(), connections.close()]);
      server.disconnect();
    },
  };
}

function personOf(index: number) {
  return {
    userName: `user${index}`,
    externalId: `E${index}`,
    givenName: `Given${index}`,
    familyName: `Family${index}`,
    email: `user${index}@example.test`,
    department: `Department ${index % 50}`,
  };
}

function planFor(url: string) {
  const names = Object.fromEntries(Object.keys(personOf(0)).map((name) => [name, name]));
  const objects = { person: { project: true, import: names } };
  const file = {
    name: "bench",
    connectors: { app: { kind: "scim", url, token: "bench", objects } },
  };
  const [plan] = parseTopology(JSON.stringify(file), { folder: ".", env: {} }).connectors;
  if (!plan) throw new Error("The topology has no connector.");
  return plan;
}

function additionOf(person: Person): Change {
  const values = Object.entries(person).map(([name, value]) => [name.toLowerCase(), [value]]);
  return { type: "add", set: Object.fromEntries(values) };
}

async function call(pool: Pool, method: Dispatcher.HttpMethod, path: string, sent?: object) {
  const body = sent && JSON.stringify(sent);
  return JSON.parse(
    await (await pool.request({ method, path, headers: HEADERS, body })).body.text(),
  );
}

async function postAll(pool: Pool, people: readonly Person[]): Promise<number> {
  const queue = people.values();
  let made = 0;
  async function work(): Promise<void> {
    for (const { userName, externalId, givenName, familyName, email, department } of queue) {
      const { id } = await call(pool, "POST", "/Users", {
        schemas: [`${CORE_SCHEMA}User`, ENTERPRISE_SCHEMA],
        active: true,
        userName,
        externalId,
        name: { givenName, familyName },
        emails: [{ type: "work", value: email, primary: true }],
        [ENTERPRISE_SCHEMA]: { department },
      });
      if (id) made++;
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work));
  return made;
}

async function listAll(pool: Pool): Promise<number> {
  for (let count = 0; ; ) {
    const page = await call(pool, "GET", `/Users?startIndex=${count + 1}&count=${PAGE_SIZE}`);
    count += page.Resources.length;
    if (count >= page.totalResults) return count;
  }
}

async function writeAll(connector: Connector, changes: readonly Change[]): Promise<number> {
  let made = 0;
  for (let start = 0; start < changes.length; start += BATCH_SIZE) {
    const outcomes = await connector.write("person", changes.slice(start, start + BATCH_SIZE));
    made += outcomes.filter(({ status }) => status === "done").length;
  }
  return made;
}

async function readAll(connector: Connector): Promise<number> {
  let count = 0;
  for await (const { entries } of connector.read()) count += entries.length;
  return count;
}
