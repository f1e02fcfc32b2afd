import { describe, expect, test } from "vitest";
import { fact } from "../../functions/model/facts.ts";
import { BASE, compiled, staff } from "./staff.js";

const under = (dn) => ({ under: `${dn},${BASE}` });
const entry = (dn) => ({ entry: `${dn},${BASE}` });
const STAFF = { filter: "(title=staff)" };

// biome-ignore format: one case a line
test.each([
  ["an expression includes", 'title == "staff"', "uid=a", "staff", true],
  ["a filter leaves others out", STAFF, "uid=a", "temp", false],
  ["with only exclusions, the rest is in", { exclude: under("ou=x") }, "uid=a,ou=y", "", true],
  ["with a place included, the rest is out", under("ou=x"), "uid=a,ou=y", "", false],
  ["places compare as DNs", under("ou=x"), "uid=a, OU=X", "", true],
  ["a deeper exclusion wins", { include: under("ou=x"), exclude: under("ou=y,ou=x") }, "uid=a,ou=y,ou=x", "", false],
  ["a deeper inclusion wins", { include: under("ou=y,ou=x"), exclude: under("ou=x") }, "uid=a,ou=y,ou=x", "", true],
  ["an exclusion wins a tie", { include: under("ou=x"), exclude: under("OU=x") }, "uid=a,ou=x", "", false],
  ["a place must meet the tests too", { include: [under("ou=x"), STAFF] }, "uid=a,ou=x", "temp", false],
  ["one included test is enough", { include: [STAFF, 'title == "temp"'] }, "uid=a", "temp", true],
  ["an excluded test beats a place", { include: under("ou=x"), exclude: STAFF }, "uid=a,ou=x", "staff", false],
  ["an included entry decides alone", { include: entry("UID=a,ou=x"), exclude: [under("ou=x"), STAFF] }, "uid=a,ou=x", "staff", true],
  ["an excluded entry decides alone", { include: STAFF, exclude: entry("uid=a") }, "uid=a", "staff", false],
])("%s", (_, scope, dn, title, isIn) => {
  const { inbound } = compiled(staff({ directory: { scope: { import: scope } } })).spaces[1];
  expect(inbound.scope.holds({ [fact.names]: [`${dn},${BASE}`], title: [title] })).toBe(isIn);
});

test("on the way out any of the identity's names counts, and an anchor compares exactly", () => {
  const scope = { export: { exclude: { entry: "E1" } } };
  const { holds } = compiled(staff({ directory: { scope } })).spaces[1].outbound.scope;
  expect([["uid=a", "E1"], ["e1"]].map((names) => holds({ [fact.names]: names }))).toEqual([
    false,
    true,
  ]);
});

describe("a period", () => {
  const scope = {
    import: { from: "Start", until: "End", zone: { from: "Zone", default: "Asia/Tokyo" } },
  };
  const inbound = () => compiled(staff({ hr: { scope } })).spaces[0].inbound;

  test("runs from the start of one day to the end of another, in the person's zone", () => {
    expect(inbound().scope).toBeUndefined();
    expect(inbound().period.of({ start: ["2030-01-01"], end: ["2030-01-31"] })).toEqual({
      from: Date.parse("2030-01-01T00:00+09:00"),
      until: Date.parse("2030-02-01T00:00+09:00"),
    });
  });

  test("is open where a date is empty", () => {
    expect(inbound().period.of({ end: [" "] })).toEqual({});
  });

  test.each([
    [["31.1.2030"], "neither a day"],
    [["2030-01-01", "2031-01-01"], '"until" has 2 values'],
  ])("fails the object whose end is %j", (end, words) => {
    expect(() => inbound().period.of({ end })).toThrow(
      expect.objectContaining({ name: "ObjectError", message: expect.stringContaining(words) }),
    );
  });
});
