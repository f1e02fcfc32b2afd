import fc from "fast-check";
import { expect, test } from "vitest";
import { ObjectError } from "../../functions/model/errors.ts";
import { fact } from "../../functions/model/facts.ts";
import { fromBytes } from "../../functions/model/values.ts";
import { condition, expression } from "./language.js";

const PERSON = {
  first: ["Ann"],
  "last name": ["Lee"],
  mail: ["a@x.test", "b@y.test"],
  type: ["staff"],
  kanji: ["𠮷田 太郎"],
};

test.each([
  ['First + " " + FIRST', ["Ann Ann"]],
  ["((first)) + (first).trim()", ["AnnAnn"]],
  ['"𠮷" + first // and a comment', ["𠮷Ann"]],
  ['attribute("Last Name")', ["Lee"]],
  ['(attribute("Last Name")).size()', ["3"]],
  ["mail", ["a@x.test"]],
  ['values("mail")', ["a@x.test", "b@y.test"]],
  ['values("mail").filter(m, m.endsWith("y.test"))', ["b@y.test"]],
  ['values("absent").size()', ["0"]],
  ["absent", []],
  ["[]", []],
  ['type == "staff"', ["TRUE"]],
  ['!(first in ["Ann"])', ["FALSE"]],
  ["1.5", ["1.5"]],
  ["7u", ["7"]],
  ['[first, "", "Ann"]', ["Ann"]],
  ['"e" + "\\u0301"', ["é"]],
  ['{"staff": "S"}[type]', ["S"]],
  ['"ÉMILE".lowerAscii()', ["émile"]],
  ["kanji.substring(0, 1)", ["𠮷"]],
  ["kanji.substring(kanji.size() - 1)", ["郎"]],
  ['kanji.substring(0, kanji.indexOf(" "))', ["𠮷田"]],
  ['[kanji.lastIndexOf("太"), kanji.indexOf("田", 2)]', ["3", "-1"]],
  ['values("kanji").map(k, k.substring(0, 1))', ["𠮷"]],
  ["cel.bind(k, kanji.substring(0, 2), k.substring(1))", ["田"]],
])("%s gives %j", (source, values) => {
  expect(expression(source).evaluate(PERSON)).toEqual(values);
});

test.each([
  ['A + a + attribute("B c") + values("D")[0]', ["a", "b c", "d"]],
  ['values("mail").map(m, m + sn)', ["mail", "sn"]],
  ['m.split(",").exists(m, m == "x")', ["m"]],
  ["cel.bind(n, sn, n + gn)", ["sn", "gn"]],
  ['"sn"', []],
])("%s reads exactly %j", (source, inputs) => {
  const names = expression(source).spellings.map((spelling) => spelling.toLowerCase());
  expect([...new Set(names)]).toEqual(inputs);
});

test.each([
  ["values(first)", "one name in quotes"],
  ["first + 1", "string + int"],
  ['first.substring("a")', "string.substring(string)"],
  ['{"a": 1}', "make it give text"],
  ["null", "make it give text"],
  ["fold(first)", "write value.fold("],
  ['first.lookup("a")', "with no dot before it"],
  ['ref("manager")', 'two names in quotes, as in ref("manager", "mail")'],
  ['event("x")', "takes nothing"],
  ['values("")', "one name in quotes"],
  ['old("constructor")', "is reserved"],
  ['atribute("a")', 'did you mean "attribute"?'],
])("%s is refused at load", (source, words) => {
  expect(() => expression(source)).toThrow(words);
});

test.each([
  ["absent.substring(0, 1)", "out of range"],
  ["int(first)", "cannot convert to int"],
  ['kanji.split("")[0]', "half of a character"],
  ["1.0 / 0.0", "not text, a finite number"],
  ["photo", "photo holds bytes"],
])("%s fails that object, and says why", (source, cause) => {
  const attributes = { ...PERSON, photo: [fromBytes(Buffer.from([255]))] };
  const evaluate = () => expression(source).evaluate(attributes);
  expect(evaluate).toThrow(ObjectError);
  expect(evaluate).toThrow(`Cannot compute result from \`${source}\`: `);
  expect(evaluate).toThrow(cause);
});

test("one person's values never show in the next one's result", () => {
  const { evaluate } = expression("first + last");
  evaluate({ first: ["Ann"], last: ["Lee"] });
  expect(evaluate({ last: ["Roy"] })).toEqual(["Roy"]);
});

test("an initial is a whole character of any name", () => {
  const { evaluate } = expression('"<" + name.substring(0, 1)');
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (name) => {
      expect(evaluate({ name: [name] })).toEqual([`<${[...name][0]}`.normalize("NFC")]);
    }),
  );
});

const MOVER = {
  title: ["Lead"],
  mail: ["a@x.test", "b@x.test"],
  phone: ["1"],
  guid: [fromBytes(Buffer.from([0, 255]))],
  [fact.old("title")]: ["Clerk"],
  [fact.old("mail")]: ["a@x.test"],
  [fact.old("room")]: ["7"],
  [fact.old("phone")]: ["1"],
  [fact.borrowed("manager", "mail")]: ["boss@x.test", "chief@x.test"],
  [fact.event]: ["modify"],
  [fact.direction]: ["import"],
  [fact.owner]: ["hr"],
  [fact.names]: ["uid=ann,dc=test"],
};

test.each([
  ['old("Title") + ">" + title', ["Clerk>Lead"]],
  ['oldValues("mail")', ["a@x.test"]],
  ['[hex("guid"), hex("phone"), hex("absent")]', ["00ff", "31"]],
  ['ref("Manager", "MAIL")', ["boss@x.test"]],
  ['refs("manager", "mail")', ["boss@x.test", "chief@x.test"]],
  ["[event(), direction(), owner(), dn()]", ["modify", "import", "hr", "uid=ann,dc=test"]],
  ["native()", ["FALSE"]],
  ["event + dn", []],
])("for a mover, %s gives %j", (source, values) => {
  expect(expression(source).evaluate(MOVER)).toEqual(values);
});

test.each([
  ["title", ["added", "deleted", "replaced", "changed"]],
  ["mail", ["added", "changed"]],
  ["room", ["deleted", "changed"]],
  ["guid", ["added", "changed"]],
  ["phone", []],
  ["absent", []],
])("the last change of %s counts as %j", (name, events) => {
  const holds = (event) => condition(`${event}("${name}")`).holds(MOVER);
  expect(["added", "deleted", "replaced", "changed"].filter(holds)).toEqual(events);
});

test("an expression says which attributes and facts it depends on", () => {
  expect(
    condition('added("Mail") && native() && ref("Manager", "Title") == old("sn")'),
  ).toMatchObject({
    spellings: ["Mail", "Manager", "sn"],
    facts: [fact.old("mail"), fact.native, fact.borrowed("manager", "title"), fact.old("sn")],
    borrows: [{ reference: "manager", spelling: "Title" }],
  });
});

test("an expression's meaning ignores spacing and the case of names, and nothing else", () => {
  const meaningOf = (source) => JSON.stringify(expression(source).meaning);
  const others = ["a", 'old("a")', 'hex("a")', 'ref("a", "b")', 'ref("a", "c")', "dn()", "owner()"];
  expect(meaningOf('sn+old("Mail")')).toBe(meaningOf('attribute("SN") + old( "mail" )'));
  expect(new Set(others.map(meaningOf)).size).toBe(others.length);
});

test("a condition that gives no boolean is refused at load", () => {
  expect(() => condition("status")).toThrow("it gives string; make it give true or false");
});

test.each([
  '"ou=" + ou + ",dc=test"',
  '"ou=" + ou.dnEscape() + ",dc=test"',
  '"ou=" + [ou].first() + "," + top',
])("the parent %s keeps a value with a comma as one value", (source) => {
  const attributes = { ou: ["Sales, East"], top: ["dc=test"] };
  expect(expression(source, { gives: "dn" }).evaluate(attributes)).toEqual([
    "ou=Sales\\, East,dc=test",
  ]);
});
