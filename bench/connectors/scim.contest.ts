import { fork } from "node:child_process";
import { once } from "node:events";
import { type Dispatcher, Pool } from "undici";
import { CORE_SCHEMA, ENTERPRISE_SCHEMA } from "../../functions/config/kinds/scim-paths.ts";
import type { Change } from "../../functions/model/change.ts";
import type { Lab } from "../lab/lab.ts";
import { sameNames } from "../lab/topologies.ts";
import type { Contest, Heat } from "./contest.ts";
import { BATCH_SIZE, connect, readAll, writeAll } from "./ours.ts";

// The connector's defaults.
const CONCURRENCY = 8;
const PAGE_SIZE = 500;
const HEADERS = { authorization: "Bearer bench", "content-type": "application/scim+json" };

type Person = ReturnType<typeof personOf>;

export const contests: Contest[] = [{ connector: "scim", prepare }];

async function prepare(lab: Lab, count: number): Promise<Heat[]> {
  const server = fork(new URL("scim-server.ts", import.meta.url));
  lab.atEnd(() => server.disconnect());
  const [{ port }] = await once(server, "message");
  const url = `http://127.0.0.1:${port}`;
  const pool = new Pool(url, { connections: CONCURRENCY });
  lab.atEnd(() => pool.close());
  const objects = { person: { project: true, import: sameNames(Object.keys(personOf(0))) } };
  const connector = await connect(lab, { app: { kind: "scim", url, token: "bench", objects } });
  const people = Array.from({ length: count }, (_, index) => personOf(index));
  const changes = people.map(additionOf);
  const tool = "bare HTTP loop";
  return [
    {
      direction: "out",
      tool,
      reset: () => call(pool, "DELETE", "/Users"),
      native: () => postAll(pool, people),
      ours: () => writeAll(connector, changes, BATCH_SIZE),
    },
    { direction: "in", tool, native: () => listAll(pool), ours: () => readAll(connector) },
  ];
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
