import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { DAY_MS } from "../../functions/model/calendar.ts";
import { recordedRun } from "../kit/at-rest.js";
import { passwordHookForTest } from "../kit/password-hook.js";
import { openSite } from "../kit/site.js";
import { sightings, storedText } from "./planted.js";
import { isOfKind, kindsByFile } from "./record-kinds.js";
import { fromLines, itemsOf, LEFT_AT, readFixture, viewsOf } from "./stored-state.js";

const pathOf = (name) => fileURLToPath(new URL(`format-1/${name}`, import.meta.url));
const recorded = await readFixture(pathOf("recorded"));
const listOf = (name) => fromLines(recorded[`${name}.jsonl`]);

async function openFixture() {
  vi.useFakeTimers({ toFake: ["Date"], now: LEFT_AT });
  onTestFinished(() => vi.useRealTimers());
  const [site, hook] = await Promise.all([openSite(), passwordHookForTest()]);
  for (const file of Object.entries(await readFixture(pathOf("site")))) await site.write(...file);
  const options = { folder: site.folder, env: { WEBHOOK: hook.url } };
  const value = parseTopology(await readFile(pathOf("rejoin.yaml"), "utf8"), options);
  const items = listOf("state").map(([partition, sort, value]) => ({ partition, sort, value }));
  await site.home.backEnd.write(items);
  return { site: Object.defineProperty(site, "topology", { value }), hook };
}

/** A write in a line: its type, the account, and what it sets or edits. */
function told({ type, dn, anchor, set = {}, edits = {} }) {
  const values = Object.entries(set).map(([name, all]) => `${name}=${all}`);
  const removed = Object.entries(edits).map(([name, edit]) => `${name}+${edit.add}-${edit.remove}`);
  return [type, dn ?? anchor, ...values, ...removed]
    .join(" ")
    .replaceAll(/,ou=\w+,dc=example/g, "");
}

describe("a state of format 1", () => {
  test("has a sample of every kind of record that the store's source names, and no other", () => {
    const [items, byFile] = [listOf("state"), kindsByFile()];
    for (const [file, kinds] of byFile) {
      expect(kinds, `the kinds in ${file}`).not.toEqual([]);
      const lacking = kinds.filter((kind) => !items.some((item) => isOfKind(item, kind)));
      expect.soft(lacking, `Have format-1/make.js store these of ${file}`).toEqual([]);
    }
    const kinds = [...byFile.values()].flat();
    expect(items.filter((item) => !kinds.some((kind) => isOfKind(item, kind)))).toEqual([]);
  });

  test("has nothing of the machine that made it", async () => {
    const text = await storedText((await openFixture()).site.home);
    for (const word of [`${tmpdir()}/`, "127.0.0.1"]) expect(sightings(word, text)).toEqual([]);
  });

  test("shows the dump, inbox, journal, queues, rulings and runs that were recorded", async () => {
    const { site } = await openFixture();
    // A later release may show more about each.
    for (const [name, list] of Object.entries(await viewsOf(site))) {
      expect(list, name).toMatchObject(listOf(name));
    }
  });

  test("lets a run do just what was pending", async () => {
    const { site, hook } = await openFixture();
    const { writes } = await recordedRun(site);

    // Di's title was spooled, Ann's approved, and her room and the member that left were queued.
    // Ivy's badge had only its intent, and is not made again.
    expect(writes.map(told).sort()).toEqual([
      "modify cn=All member+-uid=bo",
      "modify uid=alee title=Chief roomnumber=202",
      "modify uid=ddiaz title=Lead",
    ]);
    expect((await site.dump()).find(({ links }) => links.hr === "10").links.badges).toBe("10");
    const { inbox, rulings } = await viewsOf(site);
    const open = listOf("inbox").filter(({ status }) => status === "open");
    expect(inbox).toMatchObject(open);
    expect(rulings.map(({ dn }) => dn.split(",")[0])).toEqual(["uid=printer", "uid=scanner"]);
    expect(hook.deliveries).toEqual([]);
    const leftByTheDead = ([partition]) => /^(plan|headway)/.test(partition);
    expect((await itemsOf(site)).filter(leftByTheDead)).toEqual([]);
    for (const mode of ["delta", "full"]) {
      expect(await recordedRun(site, { mode })).toMatchObject({ status: "attention", writes: [] });
    }
  });

  test("remembers a lost write, so that after one more loss it fails alone", async () => {
    const { site } = await openFixture();
    await site.resume("doors");
    expect(await site.run()).toMatchObject({ status: "attention" });
    expect(await site.inbox()).toContainEqual(
      expect.objectContaining({
        connector: "doors",
        summary: expect.stringMatching(/Ivy.*no answer/),
      }),
    );
  });

  test("keeps its dates, and the logins given out, also to someone who is forgotten", async () => {
    const { site } = await openFixture();
    await site.run();
    site.clock += 31 * DAY_MS;
    vi.setSystemTime(site.clock);
    const namesakes = "11,Amy,Lee,Clerk,,\n12,Cal,Kim,Clerk,,\n13,Jay,Gone,Clerk,,\n";
    await site.write("hr.csv", (await site.read("hr.csv")) + namesakes);

    const { writes } = await recordedRun(site);
    const accounts = writes.filter(({ dn }) => dn).map(told);
    expect(accounts.sort()).toEqual([
      expect.stringMatching(/^add uid=alee3 /),
      expect.stringMatching(/^add uid=ckim2 /),
      expect.stringMatching(/^add uid=jgone2 /),
      "delete uid=ckim",
      "modify uid=ddiaz employeetype=former",
    ]);
  });
});
