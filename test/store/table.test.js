import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { openMemoryOverlay } from "../../functions/store/embedded/throwaway.ts";
import { LIMITS } from "../../functions/store/table.ts";
import { startAws } from "../kit/aws.js";
import { members } from "../kit/members.js";
import { all } from "../kit/site.js";

const root = mkdtempSync(join(tmpdir(), "rejoin-table-"));
let aws;
beforeAll(async () => {
  aws = await startAws();
});
afterAll(async () => {
  await aws.stop();
  rmSync(root, { recursive: true });
});

const embedded = () => openEmbeddedHome(mkdtempSync(join(root, "home-")));
const alone = (home) => ({ homes: [home], seed: (items) => home.table.write(items) });

const backEnds = {
  lmdb: () => alone(embedded()),
  DynamoDB: async () => alone((await aws.createHome()).home),
  "an overlay with no base": () => alone(openOverlayHome(undefined)),
  "an overlay in memory": () => {
    const base = embedded();
    const { seed, homes } = alone(openMemoryOverlay(base));
    return { homes: [...homes, base], seed };
  },
  "an overlay with items in both layers": () => {
    const base = embedded();
    const overlay = openOverlayHome(base);
    const seed = async (items) => {
      await base.table.write(items.filter((_, index) => index % 2 === 0));
      await overlay.table.write(items.filter((_, index) => index % 2 === 1));
    };
    return { homes: [overlay, base], seed };
  },
};

const key = (sort) => ({ partition: "people", sort });
const item = (sort, value = `value of ${sort}`) => ({ ...key(sort), value });
const group = (size) => JSON.stringify(members(size));
const numbered = (count) => Array.from({ length: count }, (_, n) => String(n).padStart(4, "0"));

describe.each(Object.keys(backEnds))("a Table on %s", (name) => {
  let table;
  let seed;
  beforeEach(async () => {
    const backEnd = await backEnds[name]();
    table = backEnd.homes[0].table;
    seed = backEnd.seed;
    return () => Promise.all(backEnd.homes.map((home) => home.close()));
  });

  const seedSorts = (sorts) => seed(sorts.map((sort) => item(sort)));
  async function sortsOf(query) {
    const [items] = await table.query([{ partition: "people", limit: Infinity, ...query }]);
    return items.map(({ sort }) => sort);
  }

  test("gives every item once, across partitions and pages", async () => {
    const items = numbered(2500).map((sort, n) => ({
      partition: `p${n % 3}`,
      sort,
      value: "é".repeat(300),
    }));
    await seed(items);
    await table.write([{ partition: "p0", sort: "0000" }]);
    const found = [];
    for await (const page of table.everything()) found.push(...page);
    expect(found.sort((a, b) => a.sort.localeCompare(b.sort))).toEqual(items.slice(1));
  });

  test("answers each key in order, with repeats and gaps", async () => {
    await seed([item("ana", "1"), item("bo", "2")]);
    const values = await table.get(["bo", "cy", "ana", "bo"].map(key));
    expect(values).toEqual(["2", undefined, "1", "2"]);
  });

  test("takes empty batches", async () => {
    await table.write([]);
    await table.flush();
    expect([await table.get([]), await table.query([])]).toEqual([[], []]);
  });

  test.each(["", "Zoë 李 🙂", "\0\n\uFFFF", "\uFEFFmark"])("keeps the value %j", async (value) => {
    const items = [item("a", value), item("b", value)];
    await seed(items);
    expect(await table.get(items)).toEqual([value, value]);
    expect(await table.query([{ partition: "people", limit: 5 }])).toEqual([items]);
  });

  test("overwrites and deletes, and ignores the delete of a missing item", async () => {
    await seedSorts(["a", "b", "c", "d"]);
    await table.write([item("a", "new"), item("b", "new"), key("c"), key("d"), key("e")]);
    expect(await table.get(["a", "c", "d"].map(key))).toEqual(["new", undefined, undefined]);
    expect(await table.query([{ partition: "people", limit: 9 }])).toEqual([
      [item("a", "new"), item("b", "new")],
    ]);
  });

  test("writes stages in their order, and passes over an empty one", async () => {
    await table.write([item("a", "1"), item("b", "1")], [], [key("a")], [item("b", "2")]);
    expect(await table.get(["a", "b"].map(key))).toEqual([undefined, "2"]);
  });

  test("lets the last write of a repeated key win", async () => {
    await seedSorts(["a", "b"]);
    const between = numbered(60).map((sort) => item(sort));
    await table.write([key("a"), item("b", "1"), ...between, item("a", "2"), key("b")]);
    expect(await table.get([key("a"), key("b")])).toEqual(["2", undefined]);
  });

  test("takes more items than one request holds", async () => {
    const items = numbered(1200).map((sort) => item(sort));
    await seed(items);
    expect(await table.get(items)).toEqual(items.map(({ value }) => value));
  });

  test("orders sort keys by their UTF-8 bytes", async () => {
    const sorts = [" ", "B", "a", "a b", "aa", "é", "\uFF5E", "🙂", "\u{10FFFF}", "\u{10FFFF}a"];
    await seedSorts(sorts.toReversed());
    expect(await sortsOf({})).toEqual(sorts);
    expect(await sortsOf({ after: "\uFF5E" })).toEqual(sorts.slice(7));
  });

  test("keeps partitions apart when one name starts with another", async () => {
    const items = [
      { partition: "a", sort: "bc", value: "1" },
      { partition: "ab", sort: "c", value: "2" },
    ];
    await seed(items);
    const answers = await table.query(
      ["ab", "b", "a"].map((partition) => ({ partition, limit: 9 })),
    );
    expect(answers).toEqual([[items[1]], [], [items[0]]]);
  });

  test.each([
    [{ prefix: "b" }, ["b", "b1", "b2", "b🙂"]],
    [{ prefix: "bb" }, []],
    [{ prefix: "", after: "", limit: 2 }, ["a", "b"]],
    [{ after: "b2" }, ["b🙂", "c"]],
    [{ prefix: "b", after: "a" }, ["b", "b1", "b2", "b🙂"]],
    [{ prefix: "b", after: "b", limit: 2 }, ["b1", "b2"]],
    [{ prefix: "b", after: "b15" }, ["b2", "b🙂"]],
    [{ prefix: "a", after: "b" }, []],
    [{ limit: 0 }, []],
  ])("answers the query %j", async (query, expected) => {
    await seedSorts(["a", "b", "b1", "b2", "b🙂", "c"]);
    expect(await sortsOf(query)).toEqual(expected);
  });

  test("fills a query's limit past a long run of deleted items", async () => {
    const sorts = numbered(300);
    await seedSorts(sorts);
    await table.write(sorts.slice(1, 290).map(key));
    expect(await sortsOf({ limit: 3 })).toEqual(["0000", "0290", "0291"]);
  });

  test("reads several megabytes in one call", async () => {
    const items = numbered(12).map((sort) => item(sort, sort.repeat(75_000)));
    await seed(items);
    expect(await sortsOf({ limit: 11 })).toEqual(numbered(11));
    expect(await table.get(items)).toEqual(items.map(({ value }) => value));
  });

  test("puts conditionally, telling an empty value from an absent one", async () => {
    await seed([item("a", "")]);
    expect(await table.putIf(item("a", "1"), undefined)).toBe(false);
    expect(await table.putIf(item("b", "1"), "")).toBe(false);
    expect(await table.putIf(item("a", "1"), "")).toBe(true);
    expect(await table.putIf(item("a", "1"), "")).toBe(false);
    expect(await table.get([key("a"), key("b")])).toEqual(["1", undefined]);
    await table.write([key("a")]);
    expect(await table.putIf(item("a", "2"), "1")).toBe(false);
    expect(await table.putIf(item("a", "2"), undefined)).toBe(true);
  });

  test("lets exactly one of many rivals claim a key, even with equal values", async () => {
    const claims = numbered(20).map(() => table.putIf(item("login", "taken"), undefined));
    expect((await Promise.all(claims)).filter(Boolean)).toHaveLength(1);
  });

  test("stores an item that is at every limit", async () => {
    const largest = {
      partition: "p".repeat(LIMITS.partition),
      sort: "é".repeat(LIMITS.sort / 2),
      value: "v".repeat(LIMITS.value),
    };
    const { partition, sort } = largest;
    expect(await table.putIf(largest, undefined)).toBe(true);
    const answers = await table.query([
      { partition, prefix: sort, limit: 1 },
      { partition, after: sort, limit: 1 },
    ]);
    expect(answers).toEqual([[largest], []]);
  });

  test.each(["partition", "sort"])("refuses an oversized %s and writes nothing", async (part) => {
    const oversized = { ...item("b"), [part]: "é".repeat(LIMITS[part] / 2 + 1) };
    for (const first of [item("a"), item("a", group(5000))]) {
      await expect(table.write([first, oversized])).rejects.toThrow(`${part} is larger`);
    }
    await expect(table.putIf(oversized, "other")).rejects.toThrow(`${part} is larger`);
    expect(await sortsOf({})).toEqual([]);
  });

  test("gives large values back whole, among small ones, in every kind of read", async () => {
    const noise = randomBytes(600_000).toString("base64");
    const values = [group(20_000), noise, "small", "🙂李".repeat(100_000)];
    const items = values.map((value, index) => item(`${index}`, value));
    await seed(items);
    expect(await table.get(items)).toEqual(values);
    expect(await table.query([{ partition: "people", limit: 9 }])).toEqual([items]);
    const found = (await all(table.everything())).flat();
    expect(found.sort((a, b) => a.sort.localeCompare(b.sort))).toEqual(items);
  });

  test("changes, shrinks and deletes large values, and lets the last write win", async () => {
    const [before, after] = [group(10_000), group(10_001)];
    await seed(["a", "b", "c", "d"].map((sort) => item(sort, before)));
    await table.write([key("a"), item("a", after), item("b", "small"), item("c", after), key("c")]);
    const values = await table.get(["a", "b", "c", "d"].map(key));
    expect(values).toEqual([after, "small", undefined, before]);
  });

  test("replaces a large value conditionally, but only with one that fits in an item", async () => {
    await seed([item("a", group(10_000))]);
    await expect(table.putIf(item("b", group(10_000)), undefined)).rejects.toThrow("is larger");
    expect(await table.putIf(item("a", "1"), group(10_001))).toBe(false);
    expect(await table.putIf(item("a", "1"), group(10_000))).toBe(true);
    expect(await table.get([key("a")])).toEqual(["1"]);
  });
});
