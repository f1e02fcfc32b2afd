import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { METHODS } from "../../functions/config/functions/catalogue.ts";
import { ObjectError } from "../../functions/model/errors.ts";
import { condition, expression, libraryOf } from "./language.js";

const MANUAL = readFileSync("docs/expressions.md", "utf8");
const EXAMPLE_ROW = /^\|.*?\| `(.+)` +\| `(.*)` +\|$/gm;
const given = (source, attributes = {}) => expression(source).evaluate(attributes);

describe("the manual", () => {
  const examples = [...MANUAL.matchAll(EXAMPLE_ROW)].map(([, source, result]) => [source, result]);

  test.each(examples)("is right that %s gives %s", (source, result) => {
    expect(given(`(${source}) == ${result}`)).toEqual(["TRUE"]);
  });

  test("has an example of every method", () => {
    const shown = (name) => examples.some(([source]) => source.includes(`.${name}(`));
    expect([...METHODS.keys()].filter((name) => !shown(name))).toEqual([]);
  });
});

test.each([
  ['"Łukasz Søren Weiß Đặng".ascii()', "Lukasz Soren Weiss Dang"],
  ['"Дмитрий Νίκος 王".ascii()', "Dmitriy Nikos Wang"],
  ['"Özil MÜLLER Ärger".ascii("de_AT")', "Oezil MUELLER Aerger"],
  ['"Mu\\u0308ller".login("de")', "mueller"],
  ['"Müller".login(absent)', "muller"],
  ['"Zoë.O\'Neill [HR]".samAccountName()', "zoe.oneillhr"],
  ['"J.R..Ewing".samAccountName()', "j.r.ewing"],
  ['".Cher".samAccountName()', "cher"],
  ['"Maximiliane-Theresa.Müller".samAccountName("de")', "maximiliane-theresa"],
  ['"ΟΔΥΣΣΕΥΣ".title()', "Οδυσσευς"],
  ['"WOMEN\'S HEALTH 3RD".title()', "Women's Health 3rd"],
  ['"izmir".title("tr")', "İzmir"],
  ['"𠮷田".slice(-2, 1).padEnd(3, "𠮷")', "𠮷𠮷𠮷"],
  ['"a.b".replace(".", "$&")', "a$&b"],
  ['"ab".replace(absent, "-")', "ab"],
  ['"𠮷田".replacePattern(".", "<$&>")', "<𠮷><田>"],
  ['"abc".extract("b.")', "bc"],
  ['["b", "c", "a"].map(x, x + x).sort().last()', "cc"],
  ['"cn=a+sn=b,dc=test".dnValues("SN").first()', "b"],
  ['"3/7/2030 12:05 am".parseDate("M/d/yyyy h:mm a", "America/New_York")', "2030-03-07T05:05:00Z"],
  ['"2030-03-07T12:05:00Z".formatDate("d MMMM yyyy, hh:mm a")', "7 March 2030, 12:05 PM"],
  ['"1122030".parseDate("dMMyyyy")', "2030-12-01"],
  ['timestamp("2030-03-07T10:00:00+01:00").getHours() + timestamp(3600).getHours()', "10"],
  ['"07-MAR-2030".parseDate("dd-MMM-yyyy")', "2030-03-07"],
  ['"2030-03-07T10:00+0530".parseDate("yyyy-MM-dd\'T\'HH:mmXXX")', "2030-03-07T04:30:00Z"],
  ['"2030-07-01".formatDate("HH:mm XXX", "America/St_Johns")', "00:00 -02:30"],
  ['"2030030710+0100".parseDate("ldap")', "2030-03-07T09:00:00Z"],
  ['"116444736000000000".parseDate("filetime")', "1970-01-01T00:00:00Z"],
  ['"1970-01-02".formatDate("unix")', "86400"],
  ['"2030-03-07 10:00:00.5+01".parseDate("iso")', "2030-03-07T09:00:00Z"],
  ['"2030-03-30T11:00:00Z".addDays(1, "Europe/Berlin")', "2030-03-31T10:00:00Z"],
  ['"2028-03-01".addDays(-1)', "2028-02-29"],
])("%s gives %s", (source, value) => {
  expect(given(source)).toEqual([value]);
});

test.each([
  "absent.slice(0, 1)",
  'absent.padStart(6, "0")',
  'absent.extract("(a)|b")',
  'absent.parseDate("ldap").addDays(1).formatDate("filetime")',
  '["0", "9223372036854775807"].map(t, t.parseDate("filetime"))',
  "absent.dnValue() + absent.dnParent()",
  'values("absent").first() + values("absent").last() + values("absent").item(3)',
  'values("absent").sort().distinct()',
  "[].first()",
])("%s gives no value, and does not fail", (source) => {
  expect(given(source)).toEqual([]);
});

test.each([
  ['sn.matches("(?=a)")', "RE2 has no look-around"],
  ['sn.extract("(")', "not an RE2 pattern"],
  ['sn.lower("not a locale")', "is not a locale"],
  ['sn.padStart(3, "ab")', "pad with one character"],
  ['sn.isWithin("people")', "not a valid DN"],
  ['d.parseDate("YYYY-MM-DD")', '"YYYY" means nothing'],
  ['d.parseDate("dd/MM/yy")', '"yy" means nothing'],
  ['d.parseDate("dMyyyy")', "where each number ends"],
  ['d.parseDate("yyyy-mm-dd")', "needs a month"],
  ['d.parseDate("yyyy-MM-dd HH:MM")', "each part once"],
  ['d.parseDate("yyyy-MM-dd hh:mm")', "h with a"],
  ['d.formatDate("\'at HH")', "means nothing"],
  ['d.formatDate("yyyy", "Europe/Berln")', "is not a time zone"],
])("%s is refused at load", (source, words) => {
  expect(() => expression(source)).toThrow(words);
});

test.each([
  ['d.parseDate("dd/MM/yyyy")', "31/02/2030", 'not a date in the format "dd/MM/yyyy"'],
  ['d.parseDate("dd/MM/yyyy")', "1/2/2030", "not a date"],
  ['d.parseDate("dd.MM.yyyy")', "01x02x2030", "not a date"],
  ['d.parseDate("yyyyMMdd H")', "20300101 24", "not a date"],
  ['d.parseDate("yyyyMMdd h a")', "20300101 13 PM", "not a date"],
  ['d.parseDate("ldap")', "20300101000000", "not a date"],
  ['d.parseDate("filetime")', "9000000000000000000", "years 1 to 9999"],
  ['d.formatDate("filetime")', "1500-01-01", "after the start of 1601"],
  ["timestamp(d).getMonth()", "01/02/2030 10:00:00 AM", "neither a day"],
  ["d.addDays(1)", "31.01.2030", "neither a day"],
  ["d.addDays(1)", "9999-12-31", "years 1 to 9999"],
  ['"2030-01-01".formatDate("iso", d)', "Mars/Olympus", "is not a time zone"],
  ['"a".matches(d)', "(", "not an RE2 pattern"],
  ["d.dnValue()", "people", "not a valid DN"],
  ['"1".padStart(int(d), "0")', "999999999", "1000 characters at most"],
])("%s fails the object that holds %s", (source, value, words) => {
  expect(() => given(source, { d: [value] })).toThrow(ObjectError);
  expect(() => given(source, { d: [value] })).toThrow(words);
});

test("a pattern on which backtracking would never end gives its answer", () => {
  expect(condition('sn.matches("^(a+)+$")').holds({ sn: [`${"a".repeat(5000)}!`] })).toBe(false);
});

test("isWithin keeps a computed value as one value, and finds nothing within an empty base", () => {
  const attributes = { entry: ["uid=a,ou=x,ou=y,dc=test"], ou: ["x,ou=y"] };
  expect(condition('entry.isWithin("ou=" + ou + ",dc=test")').holds(attributes)).toBe(false);
  expect(condition("entry.isWithin(absent)").holds(attributes)).toBe(false);
});

test("any name gives a login of safe characters", () => {
  const { evaluate } = expression('name.login("de")');
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (name) => {
      expect(evaluate({ name: [name] }).join("")).toMatch(/^[a-z0-9._-]*$/);
    }),
  );
});

test.each(["iso", "ldap", "filetime", "unix", "d MMM yyyy h:mm:ss a XXX"])(
  "an instant survives being written and read as %s",
  (format) => {
    const { evaluate } = expression(
      `d.formatDate("${format}", "Europe/Berlin").parseDate("${format}")`,
    );
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 2 ** 32 }), (second) => {
        const d = [new Date(second * 1000).toISOString().replace(".000", "")];
        expect(evaluate({ d })).toEqual(d);
      }),
    );
  },
);

describe("lookup", () => {
  const tables = { countries: { DE: "Germany", Straße: "Street" }, sites: { 1: 20 } };
  const library = libraryOf({ tables });
  const find = (source, key) => expression(source, { library }).evaluate({ key: [key] });

  test.each([
    ['lookup("countries", key)', " de", ["Germany"]],
    ['lookup("countries", key)', "STRASSE", ["Street"]],
    ['lookup("countries", absent)', "DE", []],
    ['lookup("countries", key, key)', "constructor", ["constructor"]],
    ['lookup("countries", key, "")', "FR", []],
    ['lookup("sites", key)', "1", ["20"]],
  ])("%s of %j gives %j", (source, key, values) => {
    expect(find(source, key)).toEqual(values);
  });

  test("fails an object whose key is unknown, where there is no default", () => {
    expect(() => find('lookup("countries", key)', "FR")).toThrow('"countries" lacks "FR"');
  });

  test("refuses at load a table that is unknown or computed, and keys that cannot be told apart", () => {
    expect(() => expression('lookup("contries", c)', { library })).toThrow('mean "countries"?');
    expect(() => expression("lookup(t, c)", { library })).toThrow("a table's name in quotes");
    expect(() => libraryOf({ tables: { t: { ß: "1", SS: "2" } } })).toThrow("equals another key");
  });

  test("changes its meaning with its own table alone", () => {
    const meaningWith = (edit) =>
      expression('lookup("sites", s)', { library: libraryOf({ tables: { ...tables, ...edit } }) })
        .meaning;
    expect(meaningWith({ countries: {} })).toEqual(meaningWith({}));
    expect(meaningWith({ sites: { 1: 21 } })).not.toEqual(meaningWith({}));
  });
});
