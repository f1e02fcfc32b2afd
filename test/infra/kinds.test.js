import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LayerVersion } from "aws-cdk-lib/aws-lambda";
import { describe, expect, test } from "vitest";
import { moduleOf } from "../../infra/bundle.ts";
import { shippedTopology } from "../../infra/shipped-topology.ts";
import { folderWith } from "../config/language.js";
import { arnOf } from "../kit/rig/template.js";
import { exampleStack } from "./stack.js";

const EVERY_FUNCTION =
  "Begin Poll Stage SourceSync ReverseJoin AuxiliarySync Export Advance Report Poller Verify".split(
    " ",
  );
const READERS = ["Poll", "Poller", "Verify"];
const WRITERS = ["Poll", "Stage", "Export", "Poller", "Verify"];

const source = (more) => ({ person: { join: [{ employeeId: "id" }], ...more } });
const target = (name, more) => ({
  person: {
    join: [{ employeeId: name }],
    export: { [name]: "employeeId" },
    provision: true,
    deprovision: "delete",
    ...more,
  },
});
const file = (kind, more) => ({
  kind,
  path: `s3://data/kind-${kind}`,
  objects: source({ anchor: "id" }),
  ...more,
});

const CONNECTORS = {
  sql: {
    kind: "sql",
    url: "postgres://rejoin@db.example.com/hr",
    password: "ssm://kind-sql",
    caFile: "s3://data/kind-ca",
    objects: target("id", { table: "people", anchor: "id" }),
  },
  hidden: {
    kind: "sql",
    url: "ssm://kind-url",
    objects: source({ table: "people", anchor: "id" }),
  },
  xlsx: file("xlsx"),
  jsonl: file("jsonl"),
  fixed: file("fixed-width", { columns: { id: 8 }, objects: target("id", { anchor: "id" }) }),
  pairs: file("name-value", { objects: target("id", { anchor: "id" }) }),
  scim: {
    kind: "scim",
    url: "https://scim.example.com/v2",
    token: "ssm://kind-token",
    objects: target("userName"),
  },
  oauth: {
    kind: "scim",
    url: "https://scim.example.com/v2",
    tokenUrl: "https://login.example.com/token",
    clientId: "rejoin",
    clientSecret: "ssm://kind-client",
    objects: source(),
  },
  domain: {
    kind: "ldap",
    url: "ldaps://dc.example.com",
    bindDn: "cn=rejoin",
    password: "ssm://bind",
    passwordHook: "ssm://kind-hook",
    objects: target("cn", {
      base: "dc=test",
      objectClass: "user",
      provision: { rdn: "cn" },
      firstPassword: {},
    }),
  },
  feed: file("ldif", {
    feed: true,
    snapshot: "s3://data/kind-snapshot",
    objects: source({ base: "dc=test", objectClass: "person" }),
  }),
  own: { kind: "module", module: "own.ts", secrets: { key: "ssm://kind-own" }, objects: source() },
};
const OWN = 'export default { objects: { person: { anchor: "id", list: () => [] } } };';

describe("a stack with every kind of connector", () => {
  const stack = exampleStack({
    edit: (connectors) => Object.assign(connectors, CONNECTORS),
    files: { "own.ts": OWN },
    props: (scope) => ({
      layers: [
        LayerVersion.fromLayerVersionArn(scope, "Drivers", arnOf("lambda", "layer:drivers:1")),
      ],
    }),
  });
  const holdersOf = (action, name) =>
    EVERY_FUNCTION.filter((task) =>
      stack
        .rightsOf(stack.roleOf(task))
        .some((right) => right.startsWith(action) && right.endsWith(name)),
    );

  test.each([
    ["ssm:GetParameter", "kind-token", WRITERS],
    ["ssm:GetParameter", "kind-client", READERS],
    ["ssm:GetParameter", "kind-hook", WRITERS],
    ["ssm:GetParameter", "kind-own", ["Poll", "Stage", "Poller", "Verify"]],
    ["s3:GetObject", "kind-snapshot", ["Poll", "Stage", "Poller", "Verify"]],
    ["s3:PutObject", "kind-ldif", []],
    ["ssm:GetParameter", "kind-sql", WRITERS],
    ["s3:GetObject", "kind-ca", WRITERS],
    ["ssm:GetParameter", "kind-url", READERS],
    ["s3:GetObject", "kind-xlsx", READERS],
    ["s3:GetObject", "kind-jsonl", READERS],
    ["s3:PutObject", "kind-fixed-width", ["Export"]],
    ["s3:PutObject", "kind-name-value", ["Export"]],
  ])("gives %s on %s to %j", (action, name, tasks) => {
    expect(holdersOf(action, name)).toEqual(tasks);
  });

  test("gives its layers to the functions that connect", () => {
    const hasLayers = (name) => stack.functionNamed(name).Properties.Layers;
    expect(EVERY_FUNCTION.filter(hasLayers)).toEqual(WRITERS);
  });

  describe("has a bundle", () => {
    const folder = stack.folderOf(stack.functionNamed("Poll").Properties.Code);
    const codeOf = (name) => readFileSync(join(folder, name), "utf8");
    const chunks = readdirSync(folder).filter((name) => name.endsWith(".mjs"));
    const loadedAtStart = new Set(EVERY_FUNCTION.map((name) => `${moduleOf(name)}.mjs`));
    for (const name of loadedAtStart) {
      for (const [, chunk] of codeOf(name).matchAll(/(?:from|import)"\.\/([^"]+)"/g))
        loadedAtStart.add(chunk);
    }

    test.each([
      ["SCIM", "UND_ERR_HEADERS_OVERFLOW"],
      ["PostgreSQL", "SCRAM-SHA-256"],
      ["MySQL", "caching_sha2_password"],
      ["workbooks", "end of central directory"],
      ["LDAP", "1.2.840.113556.1.4.319"],
      ["a module", "RejoinRefusal"],
    ])("that holds the code for %s, which no function loads at its start", (_, mark) => {
      const holders = chunks.filter((name) => codeOf(name).includes(mark));
      expect(holders).not.toEqual([]);
      expect(holders.filter((name) => loadedAtStart.has(name))).toEqual([]);
    });
  });
});

describe("a synth", () => {
  async function shipping(name, changes) {
    const person = { anchor: "ID", project: true, import: { employeeId: "ID" } };
    const hr = { kind: "csv", path: "s3://data/hr.csv", objects: { person } };
    const connectors = { hr, [name]: { ...CONNECTORS[name], ...changes } };
    const folder = await folderWith({
      "rejoin.yaml": JSON.stringify({ name: "a", connectors }),
      "own.ts": OWN,
    });
    return () => shippedTopology(join(folder, "rejoin.yaml"), {});
  }

  test("asks for a layer with the driver for Oracle", () => {
    const oracle = { ...CONNECTORS.sql, url: "oracle://rejoin@db.example.com/hr" };
    const edit = (connectors) => Object.assign(connectors, { oracle });
    expect(() => exampleStack({ edit })).toThrow(/"oracledb".* in "layers"/);
  });

  test.each([
    ["sql", { password: "hunter2" }, /a password cannot be deployed/],
    ["sql", { url: "postgres://me:hunter2@db.example.com/hr" }, /no password/],
    ["sql", { url: "mysql://me@LOCALHOST/hr" }, /cannot reach localhost/],
    ["xlsx", { path: "people.xlsx" }, /put it in S3/],
    ["scim", { token: "hunter2" }, /a secret cannot be deployed/],
    ["scim", { url: "https://me:hunter2@scim.example.com" }, /URL/],
    ["scim", { url: "http://127.0.0.1:8080" }, /cannot reach 127.0.0.1/],
    ["oauth", { clientSecret: "hunter2" }, /a secret cannot be deployed/],
    ["oauth", { tokenUrl: "https://localhost/token" }, /cannot reach localhost/],
    [
      "domain",
      { passwordHook: "https://hooks.example.com/hunter2" },
      /a secret cannot be deployed/,
    ],
    ["feed", { snapshot: "first.ldif" }, /put it in S3/],
    ["own", { secrets: { key: "hunter2" } }, /a secret cannot be deployed/],
    ["own", { module: "lost.ts" }, /rejoin.yaml:1: .* there is no file lost.ts/],
    ["own", { objects: target("id") }, /rejoin.yaml:1: .* has no create\(\)/],
  ])("refuses %s with %j, and repeats no secret", async (name, changes, message) => {
    const ship = await shipping(name, changes);
    expect(ship).toThrow(message);
    expect(ship).not.toThrow(/hunter2/);
  });
});
