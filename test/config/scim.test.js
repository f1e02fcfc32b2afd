import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { hrToScim } from "../kit/scim/story.js";

const OAUTH = { token: undefined, tokenUrl: "https://id.test/t", clientId: "a", clientSecret: "b" };
const CENTER = { profile: "identity-center" };

function load(settings, edit) {
  const file = hrToScim({ url: "https://app.test/scim" }, settings);
  edit?.(file.connectors.app.objects.person, file);
  return parseTopology(JSON.stringify(file), { folder: ".", env: {} });
}

const exporting = (more, paths) => (person) =>
  Object.assign(person, { paths, export: { ...person.export, ...more } });

describe("a scim connector in the topology file", () => {
  it.each([
    [{ url: "http://app.test/scim" }, /clear text; use https/],
    [{ ...OAUTH, tokenUrl: "http://id.test/t" }, /"tokenUrl" would carry a secret/],
    [{ url: "https://me:hunter2@app.test" }, /^(?!.*hunter2).*holds a login/],
    [{ url: "app.test/scim" }, /must be like https/],
    [{ url: "https://app.test/scim?tenant=1" }, /remove its \?/],
    [{ url: "https://scim.eu-west-1.amazonaws.com/t/scim/v2" }, /add "profile: identity-center"/],
    [{ ...CENTER, paging: "index" }, /only by cursor/],
    [{ token: undefined }, /no way to sign in/],
    [{ clientId: "a" }, /"clientId" has no use beside "token"/],
    [{ ...OAUTH, clientSecret: undefined }, /need "clientSecret" too/],
    [{ scanEvery: "25h" }, /up to a day/],
  ])("refuses %j", (settings, fault) => {
    expect(() => load(settings)).toThrow(fault);
  });

  it("takes clear text where the file says so", () => {
    expect(load({ url: "http://app.test", clearText: true }).connectors).toHaveLength(2);
  });

  it.each([
    [
      /"name.middleName" is no attribute here; did you mean "middleName"/,
      { "name.middleName": "first" },
    ],
    [/did you mean "department"/, { departmnt: "last" }],
    [/give it a SCIM path under "paths"/, { shoeSize: "last" }],
    [/write a path like/, { im: "login" }, { im: 'ims[type co "x"].value' }],
    [/"pin" holds passwords/, { pin: "login" }, { pin: "password" }],
    [/"groups" is set by the server/, { groups: "login" }],
    [/"emails" would overwrite "email"/, { email: "login", emails: "login" }],
    [/"sn" would overwrite "familyName"/, { sn: "last" }, { sn: "name.familyName" }],
  ])("finds %s", (fault, exports, paths) => {
    expect(() => load({}, exporting(exports, paths))).toThrow(fault);
  });

  it("refuses what Identity Center cannot keep, only under that profile", () => {
    const edit = exporting({ phone: "id", mobile: "id", entitlements: "id" });
    expect(() => load(CENTER, edit)).toThrow(/two phoneNumbers.*"entitlements" is not kept/s);
    expect(load({}, edit).connectors).toHaveLength(2);
  });

  it("asks for what a new user needs", () => {
    const without = (name) => (person) => delete person.export[name];
    expect(() => load({}, without("userName"))).toThrow('a new person needs "userName"');
    expect(() => load(CENTER, without("givenName"))).toThrow('a new person needs "givenName"');
    expect(() => load({}, (person) => delete person.join)).toThrow('add "join"');
  });

  it("refuses two objects over the same resources", () => {
    const edit = (_, { connectors }) => {
      connectors.app.objects.team = { project: true, import: { name: "displayName" } };
    };
    expect(() => load({}, edit)).toThrow('"person" and "team" are both the Users');
  });

  it("adds `active: false` to the values that disable an account", () => {
    const { spaces } = load({}, (person) => Object.assign(person, { disabled: { title: "Left" } }));
    expect(spaces[1].disabled).toEqual({ active: ["FALSE"], title: ["Left"] });
  });

  it("scans Identity Center rarely, and writes to it from one worker", () => {
    const planOf = (settings) => load(settings).connectors[1];
    expect(planOf(CENTER)).toMatchObject({ scanSeconds: 21_600, spaces: [{ rateLimited: true }] });
    expect(planOf({ ...CENTER, scanEvery: "1h" }).scanSeconds).toBe(3600);
    expect(planOf({}).scanSeconds).toBeUndefined();
  });

  it("keeps its secrets out of every digest", () => {
    expect(load({ token: "one" }).digest).toBe(load({ token: "two" }).digest);
    expect(load(OAUTH).digest).toBe(load({ ...OAUTH, clientSecret: "c" }).digest);
  });
});
