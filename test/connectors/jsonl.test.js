import { describe, expect, it } from "vitest";
import { flatSource, flatTarget, matching, namesIn } from "./flat-site.js";

const source = (content, more) => flatSource({ kind: "jsonl", ...more }, content);

describe("reading JSON Lines", () => {
  it.each([
    ["a.b", '"a":{"b":" Zoe\\u0308 "}', ["Zoë"]],
    ["a.b", '"A":{"B":true}', ["true"]],
    ["a.b.c", '"a.b":{"c":1},"a":{"b":{"c":2}}', ["1"]],
    ["a.b", '"a":[{"b":"x"},{"c":1},null,{"b":["y",["z"],"x",null]}]', ["x", "y", "z"]],
    ["a.b", '"a":"text"', undefined],
    ["a.length", '"a":[]', undefined],
    ["a.constructor", '"a":{}', undefined],
    ["a", '"a":null', undefined],
    ["a", '"a":"007"', ["007"]],
    [
      "a",
      '"b":"\\"1","a":[12345678901234567890,-9007199254740993]',
      ["12345678901234567890", "-9007199254740993"],
    ],
    ["a", '"a":[0.10,1e400,7]', ["0.10", "1e400", "7"]],
  ])("finds at %s in %s the values %j", async (path, members, values) => {
    const { entries } = await source(`{"ID":1,${members}}\n`, { names: [path] }).read();
    expect(entries.map(({ attributes }) => attributes[path])).toEqual([values]);
  });

  it("keeps apart anchors that differ only past the precision of a number", async () => {
    const site = source('\uFEFF{"ID":9007199254740992}\r\n\r\n{"id":9007199254740993}');
    expect(Object.keys(await namesIn(site))).toEqual(["9007199254740992", "9007199254740993"]);
  });

  it("rejects a line that is no usable object, and reads the others", async () => {
    const deep = `${"[".repeat(5000)}${"]".repeat(5000)}`;
    const lines = [
      '{"ID":1}',
      "[1]",
      '{"ID":[2,3]}',
      '{"ID":4,"Name":{}}',
      `{"ID":${deep}}`,
      '{"ID":6,"Na',
    ];
    const { entries, rejects } = await source(lines.join("\n")).read();
    expect(entries.map(({ anchor }) => anchor)).toEqual(["1"]);
    expect(rejects).toEqual(
      matching(
        /line 2: .* not a JSON object/,
        /2 values for ID/,
        /Name is an object/,
        /line 5/,
        /line 6: .* not a JSON object/,
      ),
    );
  });

  it.each(['[{"ID":1}]', '{\n"ID":1\n}\n'])("says that %j is one document", async (content) => {
    await expect(source(content).read()).rejects.toThrow(/one JSON document/);
  });
});

it.each(["jsonl", "xlsx"])("%s cannot be a target", (kind) => {
  expect(() => flatTarget({ kind })).toThrow(`"${kind}" is only read`);
});
