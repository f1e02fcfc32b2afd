import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { backup, restore } from "../../functions/operations/backup/backup.ts";
import { chunkedTable } from "../../functions/store/chunked/table.ts";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { acquireLease, releaseLease } from "../../functions/store/records/lease.ts";
import { putManifest } from "../../functions/store/records/manifest.ts";
import { startAws } from "../kit/aws.js";
import { members } from "../kit/members.js";
import { all, scratchFolder } from "../kit/site.js";

let aws;
beforeAll(async () => {
  aws = await startAws();
});
afterAll(() => aws.stop());

const HOMES = {
  lmdb: async () => openEmbeddedHome(await scratchFolder()),
  DynamoDB: async () => (await aws.createHome()).home,
};

async function open(name) {
  const home = await HOMES[name]();
  onTestFinished(() => home.close());
  return home;
}

const KEY = { partition: "groups", sort: "staff" };
const json = (list) => JSON.stringify({ member: list });
const put = (value) => ({ ...KEY, value });
const BEFORE = json(members(8000));
const AFTER = json(members(9000).toSpliced(100, 1));

async function chunkItems({ backEnd }) {
  const items = (await all(backEnd.everything())).flat();
  const chunks = items.filter(({ partition }) => partition.startsWith("chunks#"));
  return chunks.sort((a, b) => a.sort.localeCompare(b.sort));
}

async function nextRun(home) {
  await releaseLease(home, await acquireLease(home, "run", 0, 1));
}

/** The table of another process, with a list of what it asks of the back end. */
function watched(backEnd) {
  const calls = [];
  const noting = (method) => (parts) => {
    calls.push({ method, parts });
    return backEnd[method](parts);
  };
  const methods = { get: noting("get"), query: noting("query"), write: noting("write") };
  return { table: chunkedTable({ ...backEnd, ...methods }), calls };
}

/** The table of a process that dies at its nth write, having applied half of it. */
function dyingAt(backEnd, nth) {
  let count = 0;
  async function write(writes) {
    if (++count < nth) return backEnd.write(writes);
    await backEnd.write(writes.filter((_, index) => index % 2 === 1));
    throw new Error("The store died");
  }
  return chunkedTable({ ...backEnd, write });
}

describe.each(Object.keys(HOMES))("large values on %s", { timeout: 60_000 }, (name) => {
  test.each([10_000, 250_000])("take a few writes for one member of %i", async (size) => {
    const home = await open(name);
    let list = members(size);
    await home.table.write([put(json(list))]);
    for (const edit of [
      [3, 0, "uid=new"],
      [size / 2, 1],
      [size - 9, 1, "uid=renamed"],
    ]) {
      list = list.toSpliced(...edit);
      const { table, calls } = watched(home.backEnd);
      await table.write([put(json(list))]);
      const writes = calls.flatMap(({ method, parts }) => (method === "write" ? parts : []));
      const others = writes.filter(({ partition }) => partition !== KEY.partition);
      expect(writes.length).toBeLessThanOrEqual(9);
      expect(others.map(({ value }) => value).join("").length).toBeLessThan(25_000);
    }
    const [stored] = await home.table.get([KEY]);
    expect(stored === json(list)).toBe(true);
  });

  test("add no call to small reads and writes", async () => {
    const { table, calls } = watched((await open(name)).backEnd);
    await table.write([put(BEFORE)]);
    calls.length = 0;
    const other = { ...KEY, sort: "other" };
    await table.write([{ ...other, value: "small" }]);
    await table.get([other]);
    await table.write([other]);
    expect(calls.map(({ method }) => method)).toEqual(["write", "get", "write"]);
  });

  test.each([
    ["made", undefined, AFTER],
    ["changed", BEFORE, AFTER],
    ["made small", BEFORE, "small"],
    ["deleted", BEFORE, undefined],
  ])("read whole and leak nothing after a crash while being %s", async (_, before, after) => {
    const undisturbed = new Map();
    for (const value of [before, after]) {
      const home = await open(name);
      await home.table.write([put(value)]);
      undisturbed.set(value, await chunkItems(home));
    }
    let nth = 0;
    for (let hasDied = true; hasDied; ) {
      const home = await open(name);
      await home.table.write([put(before)]);
      const table = dyingAt(home.backEnd, ++nth);
      await table.get([KEY]);
      hasDied = await table.write([put(after)]).then(() => false, Boolean);

      if (hasDied) await nextRun(home);
      const [value] = await home.table.get([KEY]);
      expect(value === after || (hasDied && value === before)).toBe(true);
      expect(await chunkItems(home), `at write ${nth}`).toEqual(undisturbed.get(value));
    }
    expect(nth).toBeGreaterThan(3);
  });

  test.each([
    ["deleted them without a look", (backEnd) => chunkedTable(backEnd).write([KEY])],
    [
      "crashed",
      (backEnd) =>
        dyingAt(backEnd, 3)
          .write([put(AFTER)])
          .catch(Boolean),
    ],
  ])("lose the chunks of a process that %s, though written again since", async (_, disturb) => {
    const [home, fresh] = [await open(name), await open(name)];
    await home.table.write([put(BEFORE)]);
    await disturb(home.backEnd);
    for (const { table } of [home, fresh]) await table.write([put(json(members(4000)))]);
    await nextRun(home);
    expect(await chunkItems(home)).toEqual(await chunkItems(fresh));
  });

  test("are read again when a writer takes chunks away meanwhile", async () => {
    const home = await open(name);
    async function overtakenBy(write) {
      await home.table.write([put(BEFORE), { ...KEY, sort: "z", value: "last" }]);
      let pending = [write];
      async function get(keys) {
        if (keys[0].partition !== KEY.partition) await home.table.write(pending);
        if (keys[0].partition !== KEY.partition) pending = [];
        return home.backEnd.get(keys);
      }
      return chunkedTable({ ...home.backEnd, get });
    }
    expect(await (await overtakenBy(put(AFTER))).get([KEY])).toEqual([AFTER]);
    expect(await (await overtakenBy(KEY)).get([KEY])).toEqual([undefined]);
    const first = { partition: KEY.partition, limit: 1 };
    expect(await (await overtakenBy(KEY)).query([first])).toMatchObject([[{ value: "last" }]]);
  });

  test("come back from a backup, even over a record that has lost a chunk", async () => {
    const site = { topology: { name: "test" }, home: await open(name) };
    const value = json([...members(30_000), "line\u2028separator"]);
    await putManifest(site.home.table, { spaces: [{ connector: "hr", type: "group" }] });
    await site.home.table.write([put(value)]);
    const file = join(await scratchFolder(), "state.gz");
    expect(await backup(site, file)).toMatchObject({ items: 2 });

    const { partition, sort } = (await chunkItems(site.home)).at(-1);
    await site.home.backEnd.write([{ partition, sort }]);
    await expect(site.home.table.get([KEY])).rejects.toThrow("staff in groups is lost");
    await restore(site, file, "operator", true);
    expect(await site.home.table.get([KEY])).toEqual([value]);
  });
});

test("chunks spread over sixteen partitions", async () => {
  const home = await open("lmdb");
  await home.table.write([put(json(members(250_000)))]);
  const partitions = (await chunkItems(home)).map(({ partition }) => partition);
  expect(new Set(partitions.filter((name) => name !== "chunks#notes")).size).toBe(16);
});

test("runs clear away more forgotten values than one of them looks at", async () => {
  const home = await open("lmdb");
  const keys = Array.from({ length: 130 }, (_, index) => ({ ...KEY, sort: `${index}` }));
  await home.table.write(keys.map((key) => ({ ...key, value: "x".repeat(100_001) })));
  await chunkedTable(home.backEnd).write(keys);
  await nextRun(home);
  expect(await chunkItems(home)).toHaveLength(2 * 30);
  await nextRun(home);
  expect(await chunkItems(home)).toEqual([]);
});

test("a plan's copy keeps its large values, whatever the real state does meanwhile", async () => {
  const home = await open("lmdb");
  await home.table.write([put(BEFORE)]);
  const snapshot = home.snapshot();
  const overlay = openOverlayHome({ ...home, table: snapshot.table });
  await overlay.table.write([put(AFTER)]);
  await nextRun(overlay);
  expect(await home.table.get([KEY])).toEqual([BEFORE]);

  await home.table.write([KEY]);
  expect(await snapshot.table.get([KEY])).toEqual([BEFORE]);
  expect(await overlay.table.get([KEY])).toEqual([AFTER]);
  await overlay.close();
  snapshot.release();
});
