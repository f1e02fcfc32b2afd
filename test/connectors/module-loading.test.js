import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { searchSince } from "../kit/change-search-contract.js";
import { connectorFrom, connectorWith, planOf, WITH_PACKAGES } from "../kit/own-connector.js";
import { all } from "../kit/site.js";

const defining = (operations) =>
  `export default { objects: { person: { anchor: "Id", ${operations} } } };`;

describe("a connector's module", () => {
  it("imports its own files, Node's modules and packages, and needs no rejoin beside it", async () => {
    const [{ entries }] = await all((await connectorFrom(WITH_PACKAGES)).read());
    expect(entries).toEqual([{ anchor: "3", attributes: { login: ["cy"], name: ["Cy!"] } }]);
  });

  it.each([
    [{}, /cannot be loaded: there is no file own.ts/],
    [{ "own.ts": "export const a = ;" }, /own.ts: Unexpected token/],
    [{ "own.ts": 'import "left-out";' }, /cannot import "left-out" .* is it installed/],
    [{ "own.ts": "export const connector = {};" }, /export default defineConnector/],
    [{ "own.ts": defining("") }, /objects.person.list: expected a function/],
    [{ "own.ts": defining("list() {}, lookup() {}") }, /objects.person: .*"lookup"/],
  ])("%j is refused with the reason", async (files, message) => {
    await expect(connectorFrom(files)).rejects.toThrow(message);
  });

  it("is read in full again after an edit", async () => {
    const changes =
      'changes: { checkpoint: () => "", since: () => ({ changed: [], checkpoint: "" }) }';
    const version = (items) =>
      connectorFrom({ "own.ts": defining(`list: () => ${items}, ${changes}`) });
    const checkpoint = await (await version("[]")).changes.checkpoint();
    expect(await searchSince(await version("[]"), checkpoint)).toHaveProperty("checkpoint");
    expect(await searchSince(await version("[{}]"), checkpoint)).toHaveProperty("distrust");
  });
});

describe("a topology that a module does not fit", () => {
  const joined = { join: [{ login: "Login" }] };

  it.each([
    [{ provision: true, deprovision: "keep" }, /no create\(\), which "provision" needs/],
    [{ export: { Name: "name" } }, /no update\(\), which "export" needs/],
    [
      { deprovision: "disable", disabled: { On: "no" } },
      /no update\(\), which "deprovision: disable"/,
    ],
    [{ deprovision: "delete" }, /no delete\(\), which "deprovision: delete" needs/],
    [{ deprovision: "keep", deleteAfter: "30d" }, /no delete\(\), which "deleteAfter" needs/],
  ])("is told which operation %j takes", (rules, message) => {
    expect(() => connectorWith({}, { person: { ...joined, ...rules } })).toThrow(message);
  });

  it("is told of every unknown attribute and missing setting at once", () => {
    const needs = { settings: ["url"], secrets: ["token"] };
    expect(() => connectorWith({ attributes: ["login", "name", "mails"] }, {}, needs)).toThrow(
      /"url" under "settings".*"token" under "secrets".*no "Mail"; did you mean "mails"/,
    );
  });

  it("is told to join what it creates, or a lost answer would make a second account", () => {
    const person = { provision: true, deprovision: "keep", export: { Login: "login" } };
    expect(() => planOf({ person })).toThrow(/add a "join" rule/);
  });

  it("is told of an unknown type", () => {
    const objects = { persons: { anchor: "Id", list() {} } };
    expect(() => connectorWith({}, {}, { objects })).toThrow(/did you mean "persons"/);
  });
});

describe("a module's settings", () => {
  const digestOf = (settings) => planOf(settings).readDigest;

  it("count in the digest, and its secrets and place do not", () => {
    const digest = digestOf({ secrets: { token: "a" } });
    expect(digestOf({ secrets: { token: "b" }, module: "elsewhere.ts" })).toBe(digest);
    expect(digestOf({ settings: { team: "x" } })).not.toBe(digest);
  });

  it.each([{ apiKey: "hunter2" }, { url: "https://me:hunter2@example.test" }])(
    "do not take the secret in %j",
    (settings) => {
      expect(() => planOf({ settings })).toThrow(/^(?!.*hunter2).*move it to "secrets"/s);
    },
  );

  it("do not repeat the half of a secret that follows a bare comma", () => {
    const text = "name: a\nconnectors: { own: { kind: module, secrets: { token: a,hunter2 } } }";
    expect(() => parseTopology(text, { folder: ".", env: {} })).toThrow(
      /^(?!.*hunter2).*quote any comma/s,
    );
  });
});
