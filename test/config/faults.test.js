import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { EXAMPLE, edited, faultsOf, withNote } from "./example.js";

const PLACEHOLDER = "$" + "{PASSWORD}";

/** A third connector, on line 42. */
function withConnector(object, { path = "other.csv", name = "other", type = "person" } = {}) {
  return `${EXAMPLE}  ${name}: { kind: csv, path: ${path}, objects: { ${type}: ${object} } }\n`;
}

const JOINS = "{ anchor: id, join: [{ employeeId: id }] }";
const change = (before, after) => edited([before, after]);
const parent = (value) => change("rdn: uid", `rdn: uid, parent: ${value}`);

// biome-ignore format: one case a line
const CASES = [
  ["a misspelt key", change("anchor:", "anchr:"), 13, 'unknown key "anchr"; did you mean "anchor"?'],
  ["a misspelt section", change("import:", "imports:"), 15, 'did you mean "import"?'],
  ["a key of another kind", change("path: hr.csv", "path: hr.csv\n    url: x"), 11, 'unknown key "url"; use'],
  ["a misspelt key in a long value", withNote("{ form: sn }"), 38, 'did you mean "from"?'],
  ["a misspelt kind", change("kind: csv", "kind: cvs"), 9, 'did you mean "csv"?'],
  ["a kind that does not exist", change("kind: csv", "kind: mainframe"), 9, '"kind: mainframe" is not supported; use'],
  ["a missing kind", change("    kind: csv\n", ""), 8, '"hr" needs a "kind"; use "csv", '],
  ["a mechanism that does not exist", change("kind: ldap", "kind: ldap\n    changes: telepathy"), 23, "is not supported"],
  ["a misspelt word", change("deprovision: delete", "deprovision: delte"), 33, 'did you mean "delete"?'],
  ["a missing key", change("        anchor: EmployeeID\n", ""), 12, '"person" lacks "anchor"; add it'],
  ["a key with no value", change("sn: sn", "sn:"), 38, '"sn" has no value; it must be text, or keys with values, or a list'],
  ["yes for true", change("project: true", "project: yes"), 14, '"project" must be true or false'],
  ["a wrong type inside a long value", withNote("{ from: sn, once: 1 }"), 38, '"once" must be true or false'],
  ["a join that is no list", change("- employeeId: e", "employeeId: e"), 30, '"join" must be a list'],
  ["a number out of range", change("kind: ldap", "kind: ldap\n    pageSize: 0"), 23, '"pageSize" must be at least 1'],
  ["an unknown encoding", change("kind: csv", "kind: csv\n    encoding: klingon"), 10, "encoding is unknown"],
  ["an empty file", "", 1, "the file has no value"],
  ["no connectors", "name: a\nconnectors: {}", 2, "there is no connector"],
  ["an alias that holds itself", change("objectClass: inetOrgPerson", "objectClass: &a [*a]"), 29, "inside what it stands for"],
  ["a password attribute", change("sn: sn", "userPassword: sn"), 38, "holds passwords"],
  ["a merge key", change("sn: sn", "<<: { sn: sn }"), 38, "merge keys"],
  ["a tab", change("  hr:", "\thr:"), 8, "indent with spaces"],
  ["a key given twice", change("sn: sn", "sn: sn\n          sn: sn"), 39, "given twice"],
  ["keys that differ in case", change("sn: sn", "sn: sn\n          SN: sn"), 39, "differ only in case"],
  ["an unset variable", change("ou=people,dc=example,dc=test", "$" + "{BASE}"), 28, "variable BASE is not set"],
  ["an unclosed placeholder", change(PLACEHOLDER, "a$" + "{b"), 25, "for a literal"],
  ["a typo in an export", withNote("givenNme"), 38, 'imports "givenNme" into person; did you mean "givenName"?'],
  ["a typo in an expression", withNote("{ expr: 'sn + fone' }"), 38, 'did you mean "phone"?'],
  ["a typo in a join", change("- employeeId:", "- employeId:"), 31, 'did you mean "employeeId"?'],
  ["a typo in parent", parent("phon"), 32, 'did you mean "phone"?'],
  ["a typo in a declared attribute", change("phone: { p", "phon: { p"), 6, 'did you mean "phone"?'],
  ["a typo in a declared type", change("  person:\n    attributes:\n      manager: { ref: person }", "  persn:\n    attributes:"), 3, 'did you mean "person"?'],
  ["a typo in ref", change("ref: person", "ref: [persn]"), 5, 'no type "persn"; did you mean "person"?'],
  ["a typo in precedence", change("[directory]", "[directry]"), 6, 'did you mean "directory"?'],
  ["a typo in a function", withNote("{ expr: sn.lowerAsci() }"), 38, 'did you mean "lowerAscii"?'],
  ["a broken expression", withNote("{ expr: 'sn +' }"), 38, 'the expression for "note" is wrong'],
  ["two sources", withNote("{ from: sn, value: x }"), 38, "exactly one of"],
  ["no source", withNote("{ default: x }"), 38, "exactly one of"],
  ["a unique import", change("sn: LastName", "sn: { from: LastName, unique: true }"), 18, "only for exports"],
  ["a unique reference", withNote("{ from: manager, unique: true }"), 38, "cannot be unique"],
  ["a reference with a default", withNote("{ from: manager, default: x }"), 38, "copy it as it is"],
  ["a reference in an expression", withNote("{ expr: manager }"), 38, "copy it as it is"],
  ["a constant reference", change("manager: ManagerID", "manager: { value: 1 }"), 20, "copy it as it is"],
  ["a reference as a join key", change("- employeeId:", "- manager:"), 31, "join on a plain attribute"],
  ["a reference as rdn", change("rdn: uid", "rdn: manager"), 40, "cannot be a reference"],
  ["a reference as parent", parent("manager"), 32, 'build "parent" from plain attributes'],
  ["a parent that is set once", parent("{ from: sn, once: true }"), 32, 'unknown key "once"'],
  ["a parent outside base", parent("{ value: 'ou=staff,dc=example,dc=test' }"), 32, 'lies outside "base"'],
  ["a base that is no DN", change("base: ou=people,", "base: people,"), 28, "is not a valid DN"],
  ["provision alone", change("        deprovision: delete\n", ""), 32, 'add "deprovision"'],
  ["disable with no values", change("deprovision: delete", "deprovision: disable"), 33, 'add "disabled"'],
  ["an rdn that is not exported", change("rdn: uid", "rdn: description"), 32, 'add it to "export"'],
  ["an empty join rule", change("- employeeId: employeeNumber", "- {}"), 31, "join rule is empty"],
  ["an anchor that is not exported", withConnector("{ anchor: id, provision: true, deprovision: keep }"), 42, 'anchor "id", which is not exported'],
  ["objects that cannot be linked", withConnector("{ anchor: id }"), 42, "can ever be linked"],
  ["a type that nobody projects", withConnector(JOINS, { type: "device" }), 42, 'no connector projects "device"'],
  ["a type in two spellings", withConnector("{ anchor: id, project: true }", { type: "Person" }), 42, "differ only in case"],
  ["two types in a CSV file", withConnector(`${JOINS}, group: { anchor: id, project: true }`), 42, "holds one type"],
  ["a written file that is shared", withConnector("{ anchor: id, project: true, export: { a: sn } }", { path: "./hr.csv" }), 42, '"hr" uses this file too'],
  ["a slash in a connector's name", withConnector(JOINS, { name: "a/b" }), 42, "cannot name a connector"],
  ["a name of 41 letters", withConnector(JOINS, { name: "a".repeat(41) }), 42, "at most 40"],
  ["__proto__ as a key", change("sn: sn", "__proto__: sn"), 38, "is reserved"],
  ["Constructor as a column", change("sn: LastName", "sn: Constructor"), 18, "is reserved"],
  ["a control character in a name", change("sn: LastName", 'sn: "a\\eb"'), 18, '"a\uFFFDb" holds a control character'],
];

describe("a fault is reported once, with its line", () => {
  test.each(CASES)("%s", (_, text, line, words) => {
    const faults = faultsOf(text);
    expect(faults).toEqual([expect.stringContaining(words)]);
    expect(faults[0]).toMatch(new RegExp(`^rejoin\\.yaml:${line}: `));
  });
});

test("faults of every sort come together, in file order", () => {
  const text = edited(
    ["anchor:", "anchr:"],
    [PLACEHOLDER, "$" + "{UNSET}"],
    ["deprovision: delete", "deprovision: delte"],
    ["export:", "exprt:"],
    ["lowerAscii", "lowercase"],
    ["sn: sn", "sn: snn"],
  );
  const lines = faultsOf(text).map((fault) => Number(fault.split(":")[1]));
  expect(lines).toEqual([13, 25, 33, 36, 37, 38]);
});

test("two connectors may read one file", () => {
  expect(faultsOf(withConnector(JOINS, { path: "hr.csv" }))).toEqual([]);
});

describe("no message shows a password", () => {
  test.each([
    "*hunter2",
    "!hunter2 x",
    "|hunter2",
    '"hunter2',
    '"\\Uhunter2x"',
    "hunter2: x",
    "[hunter2]",
    "{hunter2}",
    "{SSHA}hunter2",
    "@hunter2",
    "hunter2$" + "{",
    "'a' hunter2",
  ])("typed as %s", (password) => {
    const faults = faultsOf(change(PLACEHOLDER, password));
    expect(faults).not.toEqual([]);
    expect(faults.join()).not.toContain("hunter2");
  });

  test("cut at a comma between braces", () => {
    const faults = faultsOf("name: a\nconnectors: { d: { kind: ldap, password: a,hunter2 } }");
    expect(faults.join()).toContain("quote any comma");
    expect(faults.join()).not.toContain("hunter2");
  });
});

test("any slip of the keyboard either loads or gives faults with lines", () => {
  const slip = fc.tuple(fc.nat(EXAMPLE.length), fc.nat(12), fc.string({ maxLength: 3 }));
  fc.assert(
    fc.property(slip, ([at, removed, typed]) => {
      const text = EXAMPLE.slice(0, at) + typed + EXAMPLE.slice(at + removed);
      for (const fault of faultsOf(text)) expect(fault).toMatch(/^rejoin\.yaml:[1-9]\d*: \S/);
    }),
    { numRuns: 500 },
  );
});
