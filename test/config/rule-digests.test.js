import { expect, test } from "vitest";
import { compiled, grouped, migration, SECRET_KEY, staff } from "./staff.js";

function digestsOf({ types, connectors, spaces }) {
  return Object.fromEntries([
    ...[...types.values()].map(({ name, digest }) => [name, digest]),
    ...connectors.map(({ name, readDigest }) => [`${name}:read`, readDigest]),
    ...spaces.map(({ slot, inboundDigest }) => [`${slot}:in`, inboundDigest]),
    ...spaces.map(({ slot, outboundDigest }) => [`${slot}:out`, outboundDigest]),
  ]);
}

function changed(before, after) {
  const [old, current] = [digestsOf(before), digestsOf(after)];
  const names = Object.keys(old).filter((name) => old[name] !== current[name]);
  expect(before.digest !== after.digest).toBe(names.length > 0);
  return names.join(" ");
}

const hr = (keys) => staff({ hr: keys });
const directory = (keys, parts) => staff({ directory: keys, ...parts });
const note = (value, keys) => directory({ export: { note: value }, ...keys });
const mapped = (value) =>
  directory({ mappings: { m: { sn: value } }, rules: [{ on: "export", apply: "m" }] });
const tabled = (tables) =>
  directory({ export: { sn: { expr: 'lookup("used", sn)' } } }, { tables });
const pin = (secret, secretKey = SECRET_KEY) =>
  directory({ import: { pin: { from: "pin", secret } } }, { secretKey });

// biome-ignore format: one case a line
test.each([
  ["an import scope", staff(), hr({ scope: { import: 'Unit != ""' } }), "hr:in"],
  ["including for excluding", hr({ scope: { import: { include: { entry: "1" } } } }), hr({ scope: { import: { exclude: { entry: "1" } } } }), "hr:in"],
  ["from for until", hr({ scope: { import: { from: "Unit" } } }), hr({ scope: { import: { until: "Unit" } } }), "hr:in"],
  ["an export scope", staff(), directory({ scope: { export: { filter: "(unit=it)" } } }), "directory:out"],
  ["a condition", note({ from: "sn", when: "true" }), note({ from: "sn", when: "false" }), "directory:out"],
  ["a variable", note("v", { let: { v: "sn" } }), note("v", { let: { v: "id" } }), "directory:out"],
  ["an unused variable", staff(), directory({ let: { v: "sn" } }), ""],
  ["a mapping", mapped("id"), mapped("unit"), "directory:out"],
  ["a rule", staff(), hr({ rules: [{ on: "import", abort: true }] }), "hr:in"],
  ["a table in use", tabled({ used: { a: "1" } }), tabled({ used: { a: "2" } }), "directory:out"],
  ["another table", tabled({ used: { a: "1" } }), tabled({ used: { a: "1" }, other: { a: "2" } }), ""],
  ["a join's filter", staff(), directory({ join: [{ id: "employeeNumber", filter: "(sn=*)" }] }), "directory:in directory:out"],
  ["a join's when", staff(), directory({ join: [{ id: "employeeNumber", when: 'sn != ""' }] }), "person directory:in directory:out"],
  ["authority", staff(), staff({ person: { authority: "merge" } }), "person hr:in"],
  ["latest", staff(), staff({ person: { authority: "latest" } }), "person hr:read hr:in"],
  ["an empty value that wins", staff(), hr({ import: { sn: { from: "Surname", empty: "wins" } } }), "person hr:in"],
  ["a flow that becomes two-way", directory({ import: { sn: "sn" }, export: { sn: "id" } }), directory({ import: { sn: "sn" } }), "person hr:in directory:in directory:out"],
  ["the owner", staff({ person: { owner: "hr" } }), staff({ person: { owner: "directory" } }), "person"],
  ["merge", note("sn"), note({ from: "sn", merge: true }), "directory:out"],
  ["by", note("manager"), note({ from: "manager", by: "id" }), "person hr:in directory:in directory:out"],
  ["flatten", note("manager"), note({ from: "manager", flatten: true }), "person directory:out"],
  ["a grace period", staff(), directory({ deleteAfter: "1d" }), "directory:out"],
  ["createParents", staff(), directory({ provision: { rdn: "uid", createParents: true } }), "directory:out"],
  ["a grouping", staff(grouped()), staff(grouped({ by: "sn" })), "person units:in units:out"],
  ["secret", pin(false), pin(true), "directory:read directory:in"],
  ["the secret key", pin(true), pin(true, `another ${SECRET_KEY}`), ""],
  ["what a mirror omits", migration(), migration({ target: { mirror: { omit: ["l"] } } }), "new:read new:in new:out"],
])("%s moves just the digests that cover it", (_, before, after, digests) => {
  expect(changed(compiled(before), compiled(after))).toBe(digests);
});

test.each([
  ["a script", { script: { import: "tidy" } }, "directory:in"],
  ["a call", { rules: [{ on: "export", call: "tidy" }] }, "directory:out"],
  ["an expression", { export: { sn: { expr: "tidy()" } } }, "directory:out"],
  ["nothing", {}, ""],
])("a change to a module that %s uses moves just that digest", (_, keys, digests) => {
  const [before, after] = [1, 2].map((result) =>
    compiled(directory(keys), `export function tidy() { return ${result}; }`),
  );
  expect(changed(before, after)).toBe(digests);
});
