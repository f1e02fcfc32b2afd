import { expect, test } from "vitest";
import { stringify } from "yaml";
import { EXAMPLE, load } from "./example.js";

const SIGN_IN = {
  issuer: "https://id.example.test",
  clientId: "rejoin",
  clientSecret: "ssm://rejoin/console",
  roles: { operator: "idm" },
};
const withConsole = (signIn, more) =>
  load(EXAMPLE + stringify({ console: { signIn: { ...SIGN_IN, ...signIn }, ...more } }));

test("the console's settings have defaults, and are in no digest", () => {
  const topology = withConsole();

  expect(topology.console.signIn).toMatchObject({ nameClaim: "email", lasts: "1h" });
  expect(topology.digest).toBe(load(EXAMPLE).digest);
});

test.each([
  [{ issuer: "http://id.example.test" }, {}, /"issuer": use an https/],
  [{ issuer: "https://id.example.test/.well-known/openid-configuration" }, {}, /leave off/],
  [{ clientSecret: "secretsmanager:rejoin" }, {}, /a secret is named as/],
  [{ roles: {} }, {}, /at least one role/],
  [{ roles: { operators: "idm" } }, {}, /"operator"/],
  [{ lasts: "30d" }, {}, /up to a day/],
  [{}, { url: "http://rejoin.example.test" }, /"url": use an https/],
  [{}, { url: "rejoin" }, /"url": use an https/],
  [{}, { url: "https://example.test/rejoin" }, /only the scheme, the host/],
])("%j with %j is refused", (signIn, more, message) => {
  expect(() => withConsole(signIn, more)).toThrow(message);
});
