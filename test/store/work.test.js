import { describe, expect, it } from "vitest";
import { chunkedTable } from "../../functions/store/chunked/table.ts";
import { memoryTable } from "../../functions/store/embedded/memory-table.ts";
import { takeWork, workPages } from "../../functions/store/records/work.ts";
import { condenseWork } from "../../functions/workflow/batch/condense.ts";

const LIST = "update:directory/group";
const [EARLIER, NOW, LATER] = ["1", "2", "3"];
const members = Array.from({ length: 30 }, (_, index) => `member${index}`);
const wakes = (moment, member) =>
  workPages(
    LIST,
    "a",
    moment,
    ["a1", "a2"].map((id) => ({ id, stale: [member] })),
  );

async function condensed(pages, isLate = () => false) {
  const table = chunkedTable(memoryTable());
  await table.write(pages);
  await condenseWork(table, LIST, ["a"], NOW, isLate);
  return (moment, size) => takeWork(table, LIST, ["a"], { moment, size });
}

describe("condensing a pending list", () => {
  it("gives each group once, with every member that woke it", async () => {
    const take = await condensed(members.flatMap((member) => wakes(EARLIER, member)));
    const { tasks, isFull } = await take(NOW, 3);
    expect(isFull).toBe(false);
    expect(tasks.map(({ id, stale }) => [id, stale.toSorted()])).toEqual([
      ["a1", members.toSorted()],
      ["a2", members.toSorted()],
    ]);
  });

  it("leaves what was added at this very moment for a later step", async () => {
    const take = await condensed([
      ...members.flatMap((member) => wakes(EARLIER, member)),
      ...wakes(NOW, "newcomer"),
    ]);
    expect((await take(NOW, 100)).tasks[0].stale).not.toContain("newcomer");
    expect((await take(LATER, 100)).tasks[0].stale).toContain("newcomer");
  });

  it("stops when time runs out, and loses no task", async () => {
    const pages = members.flatMap((member) => wakes(EARLIER, member));
    const take = await condensed(pages, () => true);
    expect((await take(NOW, 100)).pages).toHaveLength(pages.length);
  });

  it("gives a batch only a few of the groups that very many members woke", async () => {
    const stale = Array.from({ length: 40_000 }, (_, index) => String(index).padStart(24, "0"));
    const groups = [..."01234567"].map((digit) => ({ id: `a${digit}`, stale }));
    const take = await condensed(workPages(LIST, "a", EARLIER, groups));
    const { tasks, isFull } = await take(NOW, 1000);
    expect(isFull).toBe(true);
    expect(tasks.length).toBeLessThan(6);
  });

  it("keeps the weight of a task that stands for a bucket", async () => {
    const bucket = () => workPages(LIST, "a", EARLIER, [{ id: "a0" }], 1000);
    const take = await condensed([...bucket(), ...bucket()]);
    expect(await take(NOW, 500)).toMatchObject({ isFull: true, tasks: [{ id: "a0" }] });
  });
});
