import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { parseFilter } from "../../functions/model/filter.ts";
import { matches } from "../../functions/model/filter-match.ts";
import { expression } from "../config/language.js";
import { isThorough } from "../kit/extent.js";
import { scratchFolder } from "../kit/site.js";
import { cappedCommand, cappedSite, people } from "./capped.js";

const listOf = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const x = (count) => "x".repeat(count);
const topology = (rules) =>
  `name: limits\nconnectors: ${JSON.stringify({ hr: { kind: "csv", path: "hr.csv", objects: people(rules) } })}\n`;
const load = (text) => parseTopology(text, { folder: ".", env: {} });

async function faultsOf(text) {
  const folder = await scratchFolder();
  await writeFile(join(folder, "rejoin.yaml"), text);
  const { status, stderr } = await cappedCommand(folder, { heapMb: 100, seconds: 10 })("check");
  expect(status).toBe(1);
  return stderr;
}

const nestedFilter = (depth) => `${"(!".repeat(depth)}(a=b)${")".repeat(depth)}`;
const longFilter = (length) => `(a=${x(length - 4)})`;
const chain = (count) => `"a"${'+"a"'.repeat(count)}`;
const brackets = (depth) => `${"(".repeat(depth)}"a"${")".repeat(depth)}`;

describe("the topology file", () => {
  const rows = (count) => listOf(count, (n) => `    key${n}: value\n`).join("");

  it("is refused with the line where it is nested too deep, or where its aliases grow too large", async () => {
    expect(await faultsOf(`${topology()}tables: ${"[".repeat(900_000)}`)).toContain(
      ":3: this is nested more than 50 deep",
    );
    const doubling = listOf(60, (n) => `  t${n + 1}: &t${n + 1} [*t${n}, *t${n}]\n`).join("");
    expect(await faultsOf(`${topology()}tables:\n  t0: &t0 [a]\n${doubling}`)).toMatch(
      /:\d+: with its aliases written out, the file has more than 1000000 characters/,
    );
  });

  it("may have 1,000,000 characters, and 50 levels", () => {
    const padded = (length) => `${topology()}#`.padEnd(length, "x");
    expect(load(padded(1_000_000)).name).toBe("limits");
    expect(() => load(padded(1_000_001))).toThrow("more than 1000000 characters");
    const nested = (depth) => `${topology()}tables: ${"[".repeat(depth)}a${"]".repeat(depth)}`;
    expect(() => load(nested(50))).toThrow('"tables" must be');
    expect(() => load(nested(51))).toThrow("more than 50 deep");
  });

  it("may use an alias until it would be that long", () => {
    const copies = (count) =>
      `${topology()}tables:\n  t:\n    a: &a ${x(99_000)}\n${listOf(count, (n) => `    k${n}: *a\n`).join("")}`;
    expect(load(copies(9)).name).toBe("limits");
    expect(() => load(copies(10))).toThrow("aliases written out");
  });

  it.runIf(isThorough)("may hold a table of 45,000 rows", async () => {
    expect(await faultsOf(`${topology()}tables:\n  t:\n${rows(45_000)}    KEY7: twin\n`)).toContain(
      "differ only in case",
    );
  });
});

describe("a filter or an expression", () => {
  it("is refused when the file loads if it is too long or too deep, each by its limit", async () => {
    const filters = [nestedFilter(101), longFilter(100_001)];
    expect(
      await faultsOf(
        topology({ scope: { import: { include: filters.map((filter) => ({ filter })) } } }),
      ),
    ).toMatch(/nested more than 100 deep.*\n.*more than 100000 characters/);
    const sources = {
      "more than 50000 characters": `"${x(49_999)}"`,
      "more than 1000 operators in a row": chain(1001),
      "maxDepth (250)": brackets(250),
      "maxListElements (1000)": `[${listOf(1001, () => 1)}]`,
      "a pattern has more than 10000 characters": `name.extract("${"a{1000}".repeat(11)}")`,
    };
    const flows = Object.values(sources).map((expr, n) => [`a${n}`, { expr }]);
    const faults = await faultsOf(topology({ import: Object.fromEntries(flows) }));
    for (const cause of Object.keys(sources)) expect(faults).toContain(cause);
  });

  it("works just under each", () => {
    expect(matches(parseFilter(nestedFilter(100)), { a: ["b"] })).toBe(true);
    expect(matches(parseFilter(longFilter(100_000)), { a: [x(99_996)] })).toBe(true);
    const result = (source) => expression(source).evaluate({});
    expect(result(`"${x(49_998)}"`)).toEqual([x(49_998)]);
    expect(result(chain(1000))).toEqual(["a".repeat(1001)]);
    expect(result(brackets(249))).toEqual(["a"]);
    expect(result(`[${listOf(1000, String)}]`)).toHaveLength(1000);
    expect(result(`"b".extract("b|${"a{999}".repeat(10)}")`)).toEqual(["b"]);
  });
});

describe("an expression that runs away with one person's values", () => {
  const [STEPS, SIZE] = ["takes more than 30000000 steps", "builds more than 250000000 characters"];
  const EACH = 'note.split("")';
  const doubled = listOf(30, () => "cel.bind(a, a + a, ").join("");

  async function expectFailsAlone(cases) {
    const branches = cases.map(([source], n) => `id == "${n}" ? string(${source}) : `).join("");
    const objects = people({ import: { name: { expr: `${branches}name` } } });
    const site = await cappedSite({ hr: { kind: "csv", path: "hr.csv", objects } });
    const rows = cases.map((_, id) => ({ id, name: "Bo", note: x(100_000) }));
    await site.csv([...rows, { id: "other", name: "Ana", note: "" }]);
    await site.cappedRun();
    expect(await site.names()).toEqual(["Ana"]);
    const summaries = (await site.inbox()).map(({ summary }) => summary).sort();
    expect(summaries.map((summary) => summary.split("`: it ")[1])).toEqual(
      cases.map(([, cause]) => cause),
    );
  }

  it("fails for that person alone, naming the limit", () =>
    expectFailsAlone([
      ['note.replace("x", note)', SIZE],
      ['note.replacePattern("x", "$`")', SIZE],
      [`${EACH}.join(note)`, SIZE],
      [`${EACH}.map(a, note).size()`, STEPS],
      [`cel.bind(a, note, ${doubled}a${")".repeat(31)}`, SIZE],
      ['note.matches("(x?){1000}y")', STEPS],
      [`cel.bind(all, ${EACH}, all.exists(a, "y" in all)) || true`, STEPS],
    ]));

  it.runIf(isThorough)("does so where each step is slow, too", { timeout: 300_000 }, () =>
    expectFailsAlone([
      ['note.replacePattern("x*y|x", "")', STEPS],
      ...[
        "false",
        "int(b) == 1",
        '"2030-01-01".addDays(1) == b',
        'timestamp(1).getHours("Europe/Oslo") == 99',
      ].map((test) => [`cel.bind(all, ${EACH}, all.exists(a, all.exists(b, ${test})))`, STEPS]),
    ]),
  );

  it("has room for a large group, and for a long text", () => {
    const size = isThorough ? 1_000_000 : 20_000;
    const member = listOf(size, (n) => `uid=u${n},ou=people,dc=example,dc=test`);
    expect(
      expression('values("member").map(dn, dn.dnValue().upper())').evaluate({ member }),
    ).toHaveLength(size);
    const note = ["word  ".repeat(6000)];
    expect(expression('note.replacePattern(r"\\s+", "")').evaluate({ note })).toEqual([
      "word".repeat(6000),
    ]);
  });
});
