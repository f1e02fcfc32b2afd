import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ObjectError, RejoinError } from "../../functions/model/errors.ts";
import { fact } from "../../functions/model/facts.ts";
import { fromBytes } from "../../functions/model/values.ts";
import { condition, expression, folderWith, libraryOf, libraryWith } from "./language.js";

const namesOf = (...spellings) => new Map(spellings.map((name) => [name.toLowerCase(), name]));

describe("loading", () => {
  test("follows imports of files, data and Node's modules, in a circle too", async () => {
    const library = await libraryWith(
      `import { createHash } from "node:crypto";
       import type { Script } from "rejoin";
       import sites from "./data/sites.json" with { type: "json" };
       export { shout } from "./lib/shout.js";
       export * from "./more";
       export const MARK: string = "!";
       export const site = (id: string): string => sites[id];
       export const hash = (text: string) => createHash("md5").update(text).digest("hex").slice(0, 4);`,
      {
        "data/sites.json": '\uFEFF{ "1": "Oslo" }',
        "lib/shout.ts":
          'import { MARK } from "../rules.ts"; export const shout = (t: string) => t + MARK;',
        "more/index.ts": "enum Size { Big = 3 } export function big() { return Size.Big; }",
      },
    );
    const { evaluate } = expression('[shout(site("1")), hash(""), string(big() + 1)]', { library });
    expect(library.names.toSorted()).toEqual(["big", "hash", "shout", "site"]);
    expect(evaluate({})).toEqual(["Oslo!", "d41d", "4"]);
  });

  test.each([
    ["export const a = (;", /rules\.ts: Unexpected token.*\(1:19\)/],
    ['import "./broken.ts";', /broken\.ts: .*\(2:/],
    ['import "./gone.ts";', /rules\.ts: there is no file "\.\/gone\.ts"/],
    ['import "lodash";', /cannot import "lodash"; import files by relative path/],
    ['throw new Error("not today");', /rules\.ts: not today/],
    ["await 1;", /rules\.ts: await is only valid/],
    ["export const size = () => 1;", /size\(\), which is built in/],
    ["export const owner = () => 1;", /owner\(\), which is built in/],
    ["export const lookup = () => 1;", /lookup\(\), which is built in/],
  ])("refuses %s as a fault of the topology file", async (rules, message) => {
    const error = await libraryWith(rules, { "broken.ts": "\nlet = = 1" }).catch((cause) => cause);
    expect(error).toBeInstanceOf(RejoinError);
    expect(error.message).toMatch(/^rejoin\.yaml:1: the module cannot be loaded: /);
    expect(error.message).toMatch(message);
  });

  test("says so if the file is missing", async () => {
    const folder = await folderWith({});
    expect(() => libraryOf({ module: "rules.ts" }, folder)).toThrow("there is no file rules.ts");
  });

  test("gives a digest that follows every file's code, but not its folder or line endings", async () => {
    const rules = 'export * from "./more.ts";\n';
    const more = "export const one = () => 1;\n";
    const [first, moved, edited] = await Promise.all([
      libraryWith(rules, { "more.ts": more }),
      libraryWith(rules.replace("\n", "\r\n"), { "more.ts": more, "unused.ts": "" }),
      libraryWith(rules, { "more.ts": more.replace("1", "2") }),
    ]);
    const meaning = (source, library) => expression(source, { library }).meaning;
    expect(moved.digest).toBe(first.digest);
    expect(edited.digest).not.toBe(first.digest);
    expect(meaning("one()", edited)).not.toEqual(meaning("one()", first));
    expect(meaning("sn", edited)).toEqual(meaning("sn", first));
  });
});

describe("a function in an expression", () => {
  const RULES = `
    export const same = (value) => value;
    export const kinds = (...values) => values.map((value) => typeof value).join();
    export const login = (name, suffix = "x") => name + suffix;
    export const sorted = (list) => list.sort();
    export function fail() { throw new Error("no such site"); }
    export async function later() { throw new Error("too late"); }
    export const late = () => require("./more.ts");
    export const nothing = () => {};
    export const object = () => ({});
    export const nested = () => [["a"]];
    export const notANumber = () => 0 / 0;`;

  test.each([
    ['kinds("a", 1, 1.5, true, [1])', ["string,number,number,boolean,object"]],
    ["[same(2) + 1, same(1.5), same(true)].map(v, string(v))", ["3", "1.5", "true"]],
    ['login("É") + login("É", "y").login()', ["Éxey"]],
    ['mail == "" ? "none" : same(mail) + "!"', ["b!"]],
    ['[mail == "" ? "none" : same(""), same("x"), mail].first()', ["x"]],
    ['same(["b", "a"]).sort().first()', ["a"]],
    ['sorted(values("mail"))[0] + mail', ["ab"]],
  ])("%s gives %j", async (source, values) => {
    const { evaluate } = expression(source, { library: await libraryWith(RULES) });
    expect(evaluate({ mail: Object.freeze(["b", "a"]) })).toEqual(values);
  });

  test.each([
    ["fail()", "fail() failed: no such site"],
    ["later()", "later() failed: it gave a promise"],
    ["late()", 'late() failed: import "./more.ts" at the top of rules.ts'],
    ["nothing()", "nothing() failed: the result is not text"],
    ["object()", "object() failed: the result is not text"],
    ["nested()", "nested() failed: the result is not text"],
    ["notANumber()", "notANumber() failed: the result is not text"],
    ["same(9007199254740993)", "pass it as text"],
    ['same({"a": 1})', "only text, numbers, booleans and lists"],
  ])("%s fails that object", async (source, words) => {
    const { evaluate } = expression(source, { library: await libraryWith(RULES) });
    expect(() => evaluate({})).toThrow(ObjectError);
    expect(() => evaluate({})).toThrow(words);
  });

  test("serves as a condition only if it gives a boolean", async () => {
    const library = await libraryWith(RULES);
    expect(condition("same(true)", { library }).holds({})).toBe(true);
    expect(() => condition('same("no")', { library }).holds({})).toThrow("neither true nor false");
  });

  test("is unknown to another topology", async () => {
    const library = await libraryWith(RULES);
    expect(() => expression("sane(1)", { library })).toThrow('did you mean "same"?');
    expect(() => expression("same(1)")).toThrow('there is no function "same"');
  });
});

describe("a script", () => {
  const shape = { reads: namesOf("Title", "photo"), writes: namesOf("cn", "description", "mail") };
  const attributes = {
    title: Object.freeze(["Lead", "Chief"]),
    photo: [fromBytes(Buffer.from([255]))],
    [fact.old("title")]: ["Clerk"],
    [fact.event]: ["modify"],
    [fact.direction]: ["export"],
    [fact.owner]: ["hr"],
    [fact.native]: ["TRUE"],
    [fact.names]: ["1001"],
  };
  async function run(body) {
    const library = await libraryWith(`export const step = (input) => ${body};`);
    return library.script("step")(attributes, { cn: ["Ann Lee"] }, shape);
  }

  test.each([
    ['({ CN: input.flowed.first("Cn") + input.old.first("TITLE") })', { cn: ["Ann LeeClerk"] }],
    ['({ mail: input.source.all("title").sort() })', { mail: ["Chief", "Lead"] }],
    ['({ cn: input.source.hex("photo") + input.flowed.first("mail") })', { cn: ["ff"] }],
    [
      "({ cn: [input.event, input.direction, input.owner, input.native, input.dn] })",
      { cn: ["modify", "export", "hr", "TRUE", "1001"] },
    ],
    ['({ cn: null, mail: "", description: undefined })', { cn: [], mail: [] }],
    ['({ cn: ["e\\u0301", "é", "", 7] })', { cn: ["é", "7"] }],
    ["undefined", {}],
  ])("that gives %s changes %j", async (body, changes) => {
    expect(await run(body)).toEqual(changes);
  });

  test.each([
    ['{ throw "no"; }', "no"],
    ['Promise.reject(new Error("late"))', "it gave a promise"],
    ['"text"', "it must give attributes"],
    ['new Map([["cn", "a"]])', "it must give attributes"],
    ['({ userPassword: "a" })', 'it cannot use "userPassword"; give it a flow'],
    ['({ cn: "a", CN: "b" })', 'it gives "CN" twice'],
    ["({ cn: {} })", 'for "cn", the result is not text'],
    ['input.source.first("titel")', 'it cannot use "titel"; did you mean "Title"?'],
    ['input.source.first("photo")', "photo holds bytes"],
  ])("that gives %s fails that object, by name", async (body, words) => {
    const error = await run(body).catch((cause) => cause);
    expect(error).toBeInstanceOf(ObjectError);
    expect(error.message).toContain(`The script step() failed: ${words}`);
  });

  test("is absent unless the module exports a function of that name", async () => {
    const library = await libraryWith("export const table = {};");
    expect(["table", "toString"].map(library.script)).toEqual([undefined, undefined]);
  });
});

test("the manual's module does what the manual says", async () => {
  const [, rules] = /```ts\n(.*?)```/s.exec(readFileSync("docs/expressions.md", "utf8"));
  const library = await libraryWith(rules);
  const shape = { reads: namesOf("employeeType"), writes: namesOf("displayName") };
  const flowed = { displayname: ["Ann Lee"] };

  expect(expression("initials(cn)", { library }).evaluate({ cn: ["Ann Lee"] })).toEqual(["AL"]);
  expect(
    library.script("markContractors")({ employeetype: ["contractor"] }, flowed, shape),
  ).toEqual({
    displayname: ["Ann Lee (external)"],
  });
});
