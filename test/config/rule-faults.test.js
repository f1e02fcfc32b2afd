import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { faultsOf } from "./example.js";
import { BASE, grouped, migration, SECRET_KEY, server, staff, textOf, viewed } from "./staff.js";

const hr = (keys) => staff({ hr: keys });
const directory = (keys) => staff({ directory: keys });
const note = (value, keys) => directory({ export: { note: value }, ...keys });
const person = (keys) => staff({ person: keys });
const rule = (keys, others) => directory({ rules: [{ on: "export", ...keys }], ...others });
const PASSWORD = { password: { from: "userPassword", secret: true } };
const secret = (keys, parts) =>
  staff({ secretKey: SECRET_KEY, directory: { import: PASSWORD, ...keys }, ...parts });
const ADMIN = {
  type: "person",
  base: "ou=admins,dc=test",
  objectClass: "account",
  join: [{ id: "uid" }],
};
const admin = (keys) => staff({ objects: { admin: { ...ADMIN, ...keys } } });

// Each case: the file, some text of the line at fault, and some words of the message.
// biome-ignore format: one case a line
const CASES = [
  ["a condition that gives text", note({ from: "sn", when: "unit" }), "when:", "true or false"],
  ["a condition with two keys", note({ from: "sn", when: { under: BASE, entry: "1" } }), "when:", "exactly one of"],
  ["a misspelt key in a condition", note({ from: "sn", when: { undr: BASE } }), "undr", 'did you mean "under"?'],
  ["a broken filter", directory({ scope: { import: { filter: "(a=" } } }), "filter:", "filter"],
  ["a filter that needs a server", directory({ scope: { import: { filter: "(ou:dn:=x)" } } }), "filter:", "extensible"],
  ["a typo in a filter on identities", directory({ scope: { export: { filter: "(unitt=x)" } } }), "unitt", 'did you mean "unit"?'],
  ["a place that is no DN", directory({ scope: { export: { under: "people" } } }), "under:", "not a valid DN"],
  ["an entry of a directory that is no DN", directory({ scope: { import: { entry: "ana" } } }), "entry:", "not a valid DN"],
  ["a subtree of a CSV file", hr({ scope: { import: { under: BASE } } }), "under:", "have no DN"],
  ["an alternative after the last", note(["sn", "unit"]), "- unit", "never reached"],
  ["a set after the last", directory({ export: [{ flows: { uid: "id" } }, { when: "true", flows: {} }] }), "when:", "never reached"],
  ["options that conflict", note([{ from: "sn", once: true, when: "true" }, { from: "id", once: false }]), "once: false", "stated otherwise"],
  ["empty in an export", note({ from: "sn", empty: "wins" }), "empty:", "only for imports"],
  ["merge in an import", hr({ import: { sn: { from: "A", merge: true } } }), "merge:", "only for exports"],
  ["merge with once", note({ from: "sn", merge: true, once: true }), "merge:", "nothing to merge"],
  ["flatten for text", note({ from: "sn", flatten: true }), "flatten:", "only for references"],
  ["flatten both ways", note({ from: "manager", flatten: true }, { import: { manager: "note" } }), "flatten:", "undo the nesting"],
  ["a typo in by", note({ from: "manager", by: "mial" }), "by:", 'did you mean "mail"?'],
  ["by a reference", note({ from: "manager", by: "manager" }), "by:", "name a plain attribute"],
  ["by in one direction only", note({ from: "manager", by: "id" }, { import: { manager: "note" } }), "by:", "the same in both"],
  ["a reference or else text", note([{ from: "manager", when: "true" }, "unit"]), "- unit", "copy a reference here too"],
  ["a reference through a variable", note("boss", { let: { boss: "manager" } }), "boss: manager", "copy it as it is"],
  ["a reference beside ref()", note({ expr: 'ref("manager", "sn") + manager' }), "expr:", "copy it as it is"],
  ["ref() of text", note({ expr: 'ref("unit", "sn")' }), "expr:", "is no reference"],
  ["a typo in ref()", note({ expr: 'ref("manager", "mial")' }), "expr:", 'did you mean "mail"?'],
  ["ref() in an import", hr({ import: { a: { expr: 'ref("Boss", "sn")' } } }), "expr:", "an import cannot read ref()"],
  ["old() of a variable", note({ expr: 'old("v")' }, { let: { v: "sn" } }), "expr:", "is a variable"],
  ["owner() in an import scope", hr({ scope: { import: 'owner() == ""' } }), "owner()", '"scope.import" cannot read owner()'],
  ["event() through a variable", directory({ let: { e: { expr: "event()" } }, scope: { export: 'e == ""' } }), "event()", '"scope.export" cannot read event()'],
  ["native() in a join key", directory({ join: [{ id: { expr: "native()" } }] }), "expr:", "a join key cannot read native()"],
  ["changed() in a join's when", directory({ join: [{ id: "uid", when: 'changed("sn")' }] }), "when:", "cannot read old values"],
  ["a join with only a filter", directory({ join: [{ filter: "(a=b)" }] }), "filter:", "join rule is empty"],
  ["an import period with no project", directory({ scope: { import: { from: "start" } } }), "import:", 'needs "project: true"'],
  ["a day that does not exist", hr({ scope: { import: { until: { value: "2030-02-30" } } } }), "until:", "neither a day"],
  ["an unknown zone", hr({ scope: { import: { from: "A", zone: { value: "Mars/Base" } } } }), "zone:", "not a time zone"],
  ["a zone alone", hr({ scope: { import: { zone: "A" } } }), "zone:", "add one of them"],
  ["a rule with no direction", directory({ rules: [{ abort: true }] }), "abort:", '"on" must be "import" or "export"'],
  ["a rule that does nothing", rule({}), "on:", "does nothing"],
  ["a typo in apply", rule({ apply: "leavr" }, { mappings: { leaver: {} } }), "apply:", 'did you mean "leaver"?'],
  ["a call with no module", rule({ call: "tidy" }), "call:", 'the file that "module" names'],
  ["a typo in abort", rule({ abort: ["uidd"] }), "uidd", 'did you mean "uid"?'],
  ["a mapping of a unique value", rule({ apply: "m" }, { export: { uid: { from: "id", unique: true } }, mappings: { m: { uid: "unit" } } }), "uid: unit", "a mapping cannot set it"],
  ["a typo in owner", person({ owner: [{ when: "true", connector: "directry" }] }), "directry", 'did you mean "directory"?'],
  ["owner() in owner", person({ owner: [{ when: 'owner() == ""', connector: "hr" }] }), "when:", '"owner" cannot read owner()'],
  ["authority with no owner", person({ authority: "owner" }), "authority:", "needs an owner"],
  ["spreadDeletes with no owner", directory({ spreadDeletes: true }), "spreadDeletes:", "needs an owner"],
  ["deleteAfter with delete", directory({ deprovision: "delete", deleteAfter: "1d" }), "deleteAfter:", "deletes at once"],
  ["deleteAfter in weeks", directory({ deleteAfter: "2w" }), "deleteAfter:", "minutes, hours or days"],
  ["provision with no rdn", directory({ provision: true }), "provision:", "needs a name"],
  ["no objectClass", directory({ objectClass: undefined }), "person:", 'lacks "objectClass"'],
  ["a further kind that projects", admin({ project: true }), "project:", "cannot make identities"],
  ["kinds that overlap", admin({ base: `ou=admins,${BASE}`, filter: "(a=b)" }), "ou=admins", "do not overlap"],
  ["a further kind alone", staff({ connectors: { other: server({ admin: ADMIN }) } }), "type:", "no main one"],
  ["computed groups named as a connector", staff(grouped({}, "HR")), "HR:", "already names a connector"],
  ["a typo in of", staff(grouped({ of: "persn" })), "of:", 'did you mean "person"?'],
  ["groups of computed groups", staff(grouped({ of: "group", by: "cn" })), "of:", "has computed groups itself"],
  ["groups by a reference", staff(grouped({ by: "manager" })), "by:", "from plain attributes"],
  ["a typo in a computed group", staff(grouped({ import: { cn: "nme", members: "members" } })), "nme", 'did you mean "name"?'],
  ["computed members as text", staff(grouped({ import: { ids: "members", members: "members" } })), "ids:", 'with "ref: person"'],
  ["a secret with no key", directory({ import: PASSWORD }), "secret:", 'add "secretKey"'],
  ["a short key", staff({ secretKey: "hunter2" }), "secretKey:", "at least 16"],
  ["a secret in a CSV file", staff({ secretKey: SECRET_KEY, hr: { import: { pin: { from: "Pin", secret: true } } } }), "secret:", 'only "ldap" and "ldif"'],
  ["a column of passwords", staff({ hr: { import: { pin: "Password_Hash" } } }), "Password_Hash", "holds passwords"],
  ["a secret with a default", secret({ import: { pin: { from: "pin", secret: true, default: "1" } } }), "secret:", "a copy of one attribute"],
  ["a secret set once", secret({ import: { pin: { from: "pin", secret: true, once: true } } }), "once:", 'cannot have "once"'],
  ["a plain export of a secret", secret({ export: { note: "password" } }), "note:", "is a secret"],
  ["a plain import into a secret", secret({}, { hr: { import: { password: "Pin" } } }), "Pin", "is a secret"],
  ["a secret export of a plain value", secret({ export: { userPassword: { from: "sn", secret: true } } }), "from: sn", "not imported as a secret"],
  ["a secret in a condition", secret({ scope: { import: { filter: "(userPassword=*)" } } }), "filter:", "is a secret"],
  ["a secret as a join key", secret({ join: [{ password: "uid" }] }), "password: uid", "is a secret"],
  ["a secret in a mapping", secret({ mappings: { m: { password: "sn" } }, rules: [{ on: "import", apply: "m" }] }), "password: sn", "is a secret"],
  ["a secret as a name", secret({ export: { uid: { from: "password", secret: true } } }), "rdn:", "is a secret"],
  ["a borrowed secret", secret({ export: { note: { expr: 'ref("manager", "password")' } } }), "expr:", "is a secret in person"],
  ["merged secrets", secret({}, { person: { attributes: { password: { authority: "merge" } } } }), "authority:", "cannot be merged"],
  ["a password for a script", directory({ script: { reads: ["userPassword"] } }), "userPassword", "holds passwords"],
  ["half a mirror", migration({ source: { mirror: false, objectClass: "top" } }), "entry:", '"old" must too'],
  ["a mirror with an rdn", migration({ target: { provision: { rdn: "uid" } } }), "provision:", 'write "provision: true"'],
  ["an import into a mirror's place", migration({ source: { import: { entryPath: "cn" } } }), "entryPath", "sets"],
  ["a typo in edit", staff(viewed({ edit: ["mial"] })), "mial", 'did you mean "mail"?'],
  ["a typo in omit", staff(viewed({ omit: ["mial"] })), "mial", 'did you mean "mail"?'],
  ["an edit of a computed value", staff(viewed({ edit: ["cn"] }, { export: { cn: { expr: "sn" } } })), "- cn", "no edit can flow back"],
  ["a view named by what it lacks", staff(viewed({ rdn: "login" })), "login", "not exported"],
  ["a view with a computed name", staff(viewed({ rdn: "cn" }, { export: { cn: { expr: "sn" } } })), "rdn: cn", 'add "join"'],
];

describe("a fault in the rules is reported once, with its line", () => {
  test.each(CASES)("%s", (_, file, place, words) => {
    const text = textOf(file);
    const faults = faultsOf(text);
    expect(faults).toEqual([expect.stringContaining(words)]);
    expect(text.split("\n")[faults[0].split(":")[1] - 1]).toContain(place);
    expect(faults[0]).not.toMatch(/hunter2|enough length/);
  });
});

test("kinds of account may share a base if each has a filter", () => {
  const objects = { admin: { ...ADMIN, base: BASE, filter: "(uid=adm-*)" } };
  expect(faultsOf(textOf(staff({ directory: { filter: "(!(uid=adm-*))" }, objects })))).toEqual([]);
});

test("any of those files, less some lines, either loads or gives faults with lines", () => {
  const files = fc.constantFrom(...CASES.map(([, file]) => textOf(file).split("\n")));
  fc.assert(
    fc.property(files, fc.nat(), fc.nat(3), (lines, at, count) => {
      const text = lines.toSpliced(at % lines.length, count).join("\n");
      for (const fault of faultsOf(text)) expect(fault).toMatch(/^rejoin\.yaml:[1-9]\d*: \S/);
    }),
    { numRuns: 400 },
  );
});
