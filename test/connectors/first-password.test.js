import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { randomPassword } from "../../functions/connectors/ldap/accounts/random-password.ts";
import { hrToDirectory } from "../kit/company.js";
import { connectorTo, directoryForTest, PERSON } from "../kit/ldap-connector.js";
import { hasSlapd } from "../kit/slapd.js";

const HOOK = "https://hooks.example.test/one";

function topologyWith(accounts, settings) {
  const login = { url: "ldaps://dc1.example.test", bindDn: "rejoin", password: "secret" };
  const file = hrToDirectory(login, { accounts });
  Object.assign(file.connectors.directory, settings);
  return parseTopology(JSON.stringify(file), { folder: ".", env: {} });
}

describe("a first password", () => {
  it("has every kind of character, and no part of the account's names", () => {
    const letters = [..."abcdefgh"];
    const parts = letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
    fc.assert(
      fc.property(fc.integer({ min: 12, max: 40 }), (length) => {
        const password = randomPassword(length, [parts.join("-").toUpperCase(), "a.b"]);
        expect(password).toHaveLength(length);
        for (const kind of [/[a-z]/, /[A-Z]/, /\d/, /\W/]) expect(password).toMatch(kind);
        expect(password).not.toMatch(/[a-h]{3}/i);
      }),
    );
  });

  it("needs a hook, which is reached over TLS and is in no digest", () => {
    const accounts = { firstPassword: {} };
    expect(() => topologyWith(accounts)).toThrow('add "passwordHook"');
    expect(() => topologyWith(accounts, { passwordHook: "http://hooks.example.test" })).toThrow(
      "https://",
    );
    const [one, other] = [HOOK, `${HOOK}2`].map((passwordHook) =>
      topologyWith(accounts, { passwordHook }),
    );
    expect(one.digest).toBe(other.digest);
    expect(one.connectors[1].readDigest).toBe(other.connectors[1].readDigest);
  });

  it.runIf(hasSlapd)("is refused outside Active Directory", async () => {
    const objects = { person: { ...PERSON, firstPassword: {} } };
    const connector = connectorTo(await directoryForTest(), { passwordHook: HOOK, objects });
    await expect(connector.check()).rejects.toThrow("only for users in Active Directory");
  });
});

it("disables the class user with no `disabled`, and asks for that of any other class", () => {
  const { spaces } = topologyWith({ objectClass: "user", deprovision: "disable" });
  expect(spaces[1].disabled).toEqual({ accountdisabled: ["TRUE"] });
  expect(() => topologyWith({ deprovision: "disable" })).toThrow('add "disabled"');
});
