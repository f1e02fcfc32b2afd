import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { isThorough } from "../kit/extent.js";
import { people as accounts, group, numbered, twoTrees } from "../kit/groups.js";
import { cappedSite, people } from "./capped.js";

/** Each object has a megabyte. */
async function siteWith(count, caps) {
  const site = await cappedSite(
    { hr: { kind: "jsonl", path: "hr.jsonl", objects: people() } },
    caps,
  );
  const note = "x".repeat(1_000_000);
  for (let id = 0; id < count; id++) {
    await appendFile(
      join(site.folder, "hr.jsonl"),
      `${JSON.stringify({ id, name: "Ana", note })}\n`,
    );
  }
  return site;
}

it("stores the large objects of one batch a few at a time", async () => {
  const site = await siteWith(16);
  const write = vi.spyOn(site.home.table, "write");
  expect(await site.run()).toMatchObject({ status: "ok" });
  const large = write.mock.calls.map((stages) =>
    stages.flat().filter(({ value }) => value?.length > 1e6),
  );
  expect(large.flat().length).toBeGreaterThanOrEqual(2 * 16);
  expect(Math.max(...large.map(({ length }) => length))).toBeLessThanOrEqual(12);
});

it.runIf(isThorough)("takes in more of them than fit in memory", { timeout: 600_000 }, async () => {
  const site = await siteWith(400, { heapMb: 150, seconds: 90 });
  expect(await site.cappedRun()).toMatchObject({ status: "ok" });
  expect(await site.names()).toHaveLength(400);
});

it.runIf(isThorough)(
  "brings every member of many large groups, which hold each other",
  { timeout: 600_000 },
  async () => {
    const { sync, groups } = await twoTrees();
    const [uids, names] = [numbered(3000), numbered(60).map((name) => name.toUpperCase())];
    const membersOf = (index) => [...uids, names.at(index - 1)];
    await sync(accounts(uids) + names.map((name, index) => group(name, membersOf(index))).join(""));
    expect(await groups()).toEqual(
      Object.fromEntries(names.map((name, index) => [name, membersOf(index).sort()])),
    );
  },
);
