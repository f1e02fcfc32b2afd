import { afterAll, beforeAll, onTestFinished } from "vitest";
import { parseTopology } from "../../../functions/config/load.ts";
import { sqlConnector } from "../../../functions/connectors/sql/index.ts";
import { startFaultProxy } from "../fault-proxy.js";
import { all } from "../site.js";

/** One server for a file. Each call of the result empties it, and runs these statements. */
export function sharedServer(start) {
  let server;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.destroy());
  return async (statements, scheme) => {
    await server.empty();
    if (statements) await server.run(statements);
    const url = scheme ? server.url.replace(/^\w+/, scheme) : server.url;
    return { ...server, url, settings: { kind: "sql", url, password: server.password } };
  };
}

/** A connector whose one type, `person`, imports the given `attributes`. */
export function tableIn(database, { attributes = [], ...object }, settings) {
  const flows = Object.fromEntries(attributes.map((name, index) => [`a${index}`, name]));
  const person = { table: "people", anchor: "id", project: true, import: flows, ...object };
  const db = { ...database.settings, ...settings, objects: { person } };
  const text = JSON.stringify({ name: "test", connectors: { db } });
  const connector = sqlConnector(parseTopology(text, { folder: "/", env: {} }).connectors[0]);
  onTestFinished(() => connector.close());
  const entries = async () => (await all(connector.read())).flatMap((page) => page.entries);
  return {
    connector,
    entries,
    /** Attributes by anchor. */
    read: async () =>
      Object.fromEntries((await entries()).map(({ anchor, attributes }) => [anchor, attributes])),
    write: (...changes) => connector.write("person", changes),
  };
}

/** The same database behind a proxy that can fail. */
export async function behindProxy(database) {
  const proxy = await startFaultProxy(database.url);
  onTestFinished(() => proxy.close());
  const url = database.url.replace(/:\d+\//, `:${new URL(proxy.url).port}/`);
  return { proxy, settings: { ...database.settings, url } };
}

/** A transaction that has run these statements and stays open. */
export async function openTransaction(database, statements) {
  const other = await database.connect();
  onTestFinished(() => other.close());
  await other.run(`start transaction; ${statements}`);
  return other;
}

const listed = (set) =>
  Object.fromEntries(Object.entries(set).map(([name, values]) => [name, [values].flat()]));

export const adding = (set) => ({ type: "add", set: listed(set) });
export const setting = (anchor, set) => ({ type: "modify", anchor, set: listed(set) });
export const deleting = (anchor) => ({ type: "delete", anchor });
export const statuses = (outcomes) => outcomes.map(({ status }) => status);
