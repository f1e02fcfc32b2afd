import { describe, expect, it } from "vitest";
import { accessOf } from "../../functions/config/kinds/access.ts";
import { parseTopology } from "../../functions/config/load.ts";

const SOURCE = { table: "people", anchor: "id", project: true, import: { name: "name" } };
const TARGET = {
  ...SOURCE,
  provision: true,
  deprovision: "delete",
  export: { a: "name", b: "name" },
};

function load(settings, person = SOURCE) {
  const db = { kind: "sql", url: "postgres://me@db.example/hr", ...settings, objects: { person } };
  return parseTopology(JSON.stringify({ name: "acme", connectors: { db } }), {
    folder: "/",
    env: {},
  });
}

const digestsOf = (...stated) => {
  const { digest, connectors } = load(...stated);
  return [digest, connectors[0].readDigest];
};

describe("the settings of a database", () => {
  it("have the same digests whatever the password, and wherever it stands", () => {
    const plain = digestsOf({});
    expect(digestsOf({ url: "postgres://me:one@db.example/hr" })).toEqual(plain);
    expect(digestsOf({ url: "postgres://me:t@o@db.example/hr", password: "three" })).toEqual(plain);
    expect(digestsOf({ url: "postgres://me@db.example/other" })[1]).not.toBe(plain[1]);
  });

  it("lead to a full read when the parts of an anchor change places", () => {
    const readBy = (anchor) => digestsOf({}, { ...SOURCE, anchor })[1];
    expect(readBy(["a", "b"])).not.toBe(readBy(["b", "a"]));
  });

  it.each([
    ["sqlite://me:hunter2@db/hr", "with the scheme postgres"],
    ["postgres://me:hunter2@db", "write SCHEME://user@host:port/database"],
    ["postgres://me:12/hunter2@db/hr", "%2F"],
    ["postgres://me:hunter2#@db/hr", "%23"],
    ["postgres://me:hunter2%@db/hr", "%25"],
    ["postgres://me@db/hr?password=hunter2", "only `sslmode` may follow"],
  ])("refuse %s without repeating it", (url, advice) => {
    expect(() => load({ url })).toThrow(advice);
    expect(() => load({ url })).not.toThrow("hunter2");
  });

  it("count a URL that names a secret among the secrets", () => {
    const { secrets, urls } = accessOf(load({ url: "ssm://hr" }).connectors[0].settings);
    expect([secrets, urls]).toEqual([[{ keys: ["url"], value: "ssm://hr" }], []]);
  });

  it.each([
    [{ ...SOURCE, query: "select 1" }, "state either `table` or `query`"],
    [{ ...TARGET, table: undefined, query: "select 1" }, "a query is only read"],
    [TARGET, 'add a "join" rule'],
    [{ ...TARGET, anchor: ["a", "b"] }, 'add a "join" rule'],
  ])("refuse the object %j", (person, fault) => {
    expect(() => load({}, person)).toThrow(fault);
  });

  it("export each part of an anchor only once", () => {
    const [space] = load({}, { ...TARGET, anchor: ["A", "b"], join: [{ name: "a" }] }).spaces;
    expect(space.outbound.flows.map(({ once }) => once)).toEqual([true, true]);
  });
});
