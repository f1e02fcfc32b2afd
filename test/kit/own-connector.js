import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { Refusal } from "../../functions/connectors/module/api.ts";
import { moduleConnector } from "../../functions/connectors/module/index.ts";
import { folderWith } from "../config/language.js";

/** A module that exports whatever the test has defined, so that the test can see into it. */
export const STAND_IN = new URL("stand-in-connector.js", import.meta.url);

export function define(definition) {
  vi.stubGlobal("definedConnector", definition);
  onTestFinished(() => vi.unstubAllGlobals());
}

/** People in memory, with every operation. `Mail` takes several values. */
export function memorySystem() {
  const people = new Map();
  const log = [];
  let lastId = 0;
  function put(person) {
    people.set(String(person.Id), person);
    log.push(String(person.Id));
    return person;
  }
  const add = (values) => put({ ...values, Id: ++lastId });
  const withLogin = (login) => [...people.values()].filter(({ Login }) => Login === login);
  const changes = {
    checkpoint: () => String(log.length),
    since(_, checkpoint) {
      const ids = log.slice(Number(checkpoint));
      return {
        changed: ids.flatMap((id) => people.get(id) ?? []),
        deleted: ids.filter((id) => !people.has(id)),
        checkpoint: String(log.length),
      };
    },
  };
  const operations = {
    anchor: "Id",
    multiValued: ["Mail"],
    list: () => people.values(),
    get: (_, id) => people.get(id),
    lookUp: (_, { Login }) => withLogin(Login),
    create(_, values) {
      if (withLogin(values.Login).length > 0) throw new Refusal("The login is taken.");
      return add(values);
    },
    update(_, id, values) {
      if (!people.has(id)) throw new Refusal("There is no such person.");
      put({ ...people.get(id), ...values });
    },
    delete(_, id) {
      people.delete(id);
      log.push(id);
    },
    changes,
  };
  return { people, add, put, withLogin, operations };
}

export const SOURCE = { project: true, import: { login: "Login", name: "Name", mail: "Mail" } };

/** The plan of a connector `own` with one type, after a source of what it may export. */
export function planOf({ person = SOURCE, ...settings }, folder = ".") {
  const hr = { kind: "csv", path: "hr.csv", objects: { person: { anchor: "Login", ...SOURCE } } };
  const own = { kind: "module", module: STAND_IN.pathname, objects: { person }, ...settings };
  const text = JSON.stringify({ name: "test", connectors: { hr, own } });
  return parseTopology(text, { folder, env: {} }).connectors[1];
}

/** A connector whose one type has these operations. `more` adds to its definition. */
export function connectorWith(operations, settings = {}, more = {}) {
  define({ objects: { person: { anchor: "Id", list: () => [], ...operations } }, ...more });
  return moduleConnector(planOf(settings));
}

/** A connector from `own.ts` among these files. */
export async function connectorFrom(files, settings) {
  const folder = await folderWith(files);
  return moduleConnector(planOf({ module: join(folder, "own.ts"), ...settings }));
}

/** A connector of one person, whose name takes Node's modules and packages of both kinds. */
export const WITH_PACKAGES = {
  "own.ts": `import { basename } from "node:path";
import { defineConnector } from "rejoin";
import shout from "shout";
import { NAME } from "./lib/name.ts";

export default defineConnector({
  connect: ({ secrets }) => secrets.token,
  objects: {
    person: {
      anchor: "Id",
      list: ({ client }) => [{ Id: 3, Login: basename("a/cy"), Name: shout(NAME), Office: client?.length }],
    },
  },
});`,
  "lib/name.ts": 'import { first } from "names"; export const NAME: string = first;',
  "node_modules/names/package.json": '{ "type": "module", "exports": "./index.js" }',
  "node_modules/names/index.js": 'export const first = "Cy";',
  "node_modules/shout/index.js":
    'module.exports = (text) => require("node:util").format("%s%s", text, require("mark"));',
  "node_modules/shout/node_modules/mark/index.js": 'module.exports = "!";',
};
