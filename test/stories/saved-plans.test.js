import { describe, expect, it } from "vitest";
import { DAY_MS } from "../../functions/model/calendar.ts";
import { REASONS } from "../../functions/model/plan.ts";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { journalOf } from "../../functions/store/records/journal.ts";
import { runToRest } from "../kit/at-rest.js";
import { employee, staff } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { dnOf, group, numbered, people, person, twoTrees } from "../kit/groups.js";
import { bothHomes } from "../kit/homes.js";
import { apply, applyWhole, book, planRecords, save } from "../kit/saved-plan.js";
import { all, counts } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify, syncedCompany } from "../kit/story.js";

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy", { ManagerID: "1" });
const cy = employee(3, "Cy", "Kim");
const di = employee(4, "Di", "Diaz");
const REFINT = {
  global: ["moduleload refint"],
  database: ["overlay refint", "refint_attributes member"],
};
const promoted = (row, Title = "Chief") => ({ ...row, Title });

describe.skipIf(!hasSlapd).each(bothHomes())("a saved plan, with the state in %s", (_, homeOf) => {
  it("is applied exactly, and what has changed since waits for the next run", async () => {
    const [ed, flo] = [employee(5, "Ed", "Shah"), employee(6, "Flo", "Wren")];
    const { site, directory } = await syncedCompany([ann, bo, cy, di, ed], {
      home: await homeOf(),
    });
    const gus = employee(7, "Gus", "Orr", { ManagerID: "6" });
    await site.csv([promoted(ann), promoted(bo), promoted(cy), di, flo, gus]);
    const text = await save(site);
    expect(text).toContain('  ["-","title","Clerk"]\n  ["+","title","Chief"]\n');
    expect(await save(site)).toBe(text);

    const ida = employee(8, "Ida", "Voss");
    await site.csv([promoted(ann), promoted(bo, "Boss"), promoted(cy), flo, gus, ida]);
    await directory.write(modify(`uid=ckim,${PEOPLE}`, { title: "Acting" }));
    const refused = {
      "modify uid=broy": REASONS.source,
      "modify uid=ckim": REASONS.account,
      "delete uid=ddiaz": REASONS.unplanned,
      "add Ida Voss (hr 8)": REASONS.unplanned,
    };
    const report = await apply(site);
    expect(report).toMatchObject({ status: "attention", plan: { changes: 6, refused: 4 } });
    expect(report.refused).toEqual(refused);
    expect(report.connectors.directory.exported).toEqual(
      counts({ added: 2, modified: 1, deleted: 1 }),
    );
    const titles = async () =>
      (await directory.accounts()).map((one) => `${one.uid} ${one.title}`).sort();
    expect(await titles()).toEqual([
      "alee Chief",
      "broy Clerk",
      "ckim Acting",
      "ddiaz Clerk",
      "fwren Clerk",
      "gorr Clerk",
    ]);
    expect((await directory.by("uid")).gorr.manager).toEqual([`uid=fwren,${PEOPLE}`]);

    const again = await apply(site);
    expect([again.writes, again.refused]).toEqual([[], refused]);
    expect(await planRecords(site)).toEqual([]);
    const [page] = await all(journalOf(site.home.table, "x", { run: report.run }));
    expect(page.happenings).toMatchObject([
      { by: "reviewer", about: `the plan ${report.plan.digest}` },
    ]);

    expect((await site.run()).status).toBe("ok");
    expect(await titles()).toEqual([
      "alee Chief",
      "broy Boss",
      "ckim Chief",
      "fwren Clerk",
      "gorr Clerk",
      "ivoss Clerk",
    ]);
  });
});

describe("unique values under a plan", () => {
  it("come out as planned with other shards and batches", async () => {
    const { site } = await book([ann], { tuning: { shards: 3, batchSize: 7 } });
    await site.csv([ann, ...staff(80)]);
    await applyWhole(site);
  });

  it("are neither shifted by a newcomer nor by a stranger who takes one", async () => {
    const { site, each, append } = await book([bo]);
    const lees = [11, 12, 13].map((id) => employee(id, "Al", "Lee"));
    await site.csv([bo, ...lees]);
    await save(site);
    await site.csv([bo, ann, ...lees]);
    await append(account("alee2", { employeeNumber: "99" }));

    expect((await apply(site)).refused).toEqual({
      "add Ann Lee (hr 1)": REASONS.unplanned,
      "add uid=alee2": REASONS.taken,
    });
    expect(await each("uid")).toEqual({ 2: "broy", 11: "alee", 13: "alee3", 99: "alee2" });
    await runToRest(site);
    expect(await each("uid")).toMatchObject({ 1: "alee4", 12: "alee5" });
  });
});

describe("an account that takes several writes", () => {
  const rules = { provision: { rdn: "cn" } };
  const [al, bea] = [employee(1, "Al", "Lee"), employee(2, "Bea", "Lee")];
  const reports = [3, 4].map((id) => employee(id, "Rep", `No${id}`, { ManagerID: `${id - 2}` }));
  const swapped = [
    { ...al, FirstName: "Bea" },
    { ...bea, FirstName: "Al" },
  ];

  it("passes through an interim name, and references follow", async () => {
    const { site, each } = await book([al, bea, ...reports], { rules });
    await site.csv([...swapped, ...reports, employee(5, "New", "One", { ManagerID: "1" })]);
    await applyWhole(site);
    expect(await each("manager")).toMatchObject({
      3: `cn=Bea Lee,${PEOPLE}`,
      5: `cn=Bea Lee,${PEOPLE}`,
    });
  });

  it.each([0, 1])("does not step aside for one that is refused (%i)", async (index) => {
    const { site, each } = await book([al, bea], { rules });
    await site.csv(swapped);
    await save(site);
    await site.csv(swapped.with(index, promoted(swapped[index])));
    expect(Object.keys((await apply(site)).refused)).toHaveLength(2);
    expect(await each("cn")).toEqual({ 1: "Al Lee", 2: "Bea Lee" });
    await runToRest(site);
    expect(await each("cn")).toEqual({ 1: "Bea Lee", 2: "Al Lee" });
  });

  it("is not begun if a later write would no longer be as planned", async () => {
    const { site } = await book([ann], { rules });
    await site.csv([{ ...promoted(ann), FirstName: "Anna" }, bo]);
    await save(site);
    await site.csv([
      { ...promoted(ann), FirstName: "Annie" },
      { ...bo, ManagerID: "" },
    ]);
    expect(await apply(site)).toMatchObject({
      writes: [],
      refused: { "rename cn=Ann Lee": REASONS.source, "add cn=Bo Roy": REASONS.source },
    });
  });

  it("may hold a value that its own login then replaces", async () => {
    const mail = { expr: 'login + "@example.test"' };
    const { site, each } = await book([ann], {
      rules: { import: { login: "uid" }, export: { mail } },
    });
    await site.csv([ann, bo]);
    await applyWhole(site);
    expect(await site.read("next.plan")).toContain('["~","mail","@example.test"]');
    expect(await each("mail")).toMatchObject({ 2: "broy@example.test" });
  });
});

describe("references under a plan", () => {
  it("follow a planned rename, even in an account that is refused", async () => {
    const { site, each } = await book([ann, bo], { rules: { provision: { rdn: "cn" } } });
    const married = { ...ann, LastName: "Orr" };
    await site.csv([married, bo]);
    await save(site);
    await site.csv([married, promoted(bo)]);
    expect((await apply(site)).refused).toEqual({ "modify cn=Bo Roy": REASONS.source });
    expect(await each("manager")).toMatchObject({ 2: `cn=Ann Orr,${PEOPLE}` });
    expect(await each("title")).toMatchObject({ 2: "Clerk" });
  });

  it("are not cleared for a successor whose account was refused", async () => {
    const { site } = await book([ann, bo]);
    await site.csv([ann, { ...bo, ManagerID: "3" }, cy]);
    await save(site);
    await site.csv([ann, { ...bo, ManagerID: "3" }, promoted(cy)]);
    expect(await apply(site)).toMatchObject({ writes: [], plan: { refused: 2 } });
  });

  it("take a leaver out of a group that has changed since, and put nobody unplanned in", async () => {
    const { site, sync, groups } = await twoTrees();
    await sync(people(["ann", "bo", "cy"]) + group("Staff", ["ann", "bo"]));
    await site.write("source.ldif", people(["ann", "cy"]) + group("Staff", ["ann"]));
    await save(site);
    await site.write("source.ldif", people(["ann", "cy"]) + group("Staff", ["ann", "cy"]));
    expect((await apply(site)).refused).toEqual({ "modify cn=Staff": REASONS.source });
    expect(await groups()).toEqual({ Staff: ["ann"] });
    await runToRest(site);
    expect(await groups()).toEqual({ Staff: ["ann", "cy"] });
  });

  it("are written in parts to a large group, of which one member is one line", async () => {
    const { site, groups } = await twoTrees();
    site.file.metaverse = {};
    const uids = numbered(5200);
    await site.write("source.ldif", group("All", uids));
    await save(site);
    expect(await apply(site)).toMatchObject({ status: "ok", writes: { length: 2 } });
    expect((await groups()).All).toHaveLength(5200);

    await site.write("source.ldif", group("All", [...uids, "new"]));
    expect((await save(site)).split("\n").slice(2, -2)).toEqual([
      `  ["+","member","${dnOf("new")}"]`,
    ]);
  });

  it.skipIf(!hasSlapd)("may be mended by the server meanwhile", async () => {
    const { site, sync, groups } = await twoTrees({ servers: { target: REFINT } });
    await sync(people(["ann", "bo", "cy"]) + group("Staff", ["ann", "bo"]));
    const anna = person("anna", { description: "ann" });
    await site.write("source.ldif", anna + people(["cy"]) + group("Staff", ["anna", "cy"]));
    await applyWhole(site);
    expect(await groups()).toEqual({ Staff: ["anna", "cy"] });
  });
});

describe("a run under a plan", () => {
  it("lists what was planned and did not happen", async () => {
    const { site, append } = await book([ann, bo]);
    await site.csv([promoted(ann), bo, cy]);
    await save(site);
    await site.csv([ann, bo, cy]);
    await append(account("cy-old", { employeeNumber: "3" }));
    expect(await apply(site)).toMatchObject({
      status: "attention",
      writes: [],
      refused: { "modify uid=alee": REASONS.source, "add uid=ckim": REASONS.appeared },
    });
  });

  it("stops at the brake as usual", async () => {
    const rows = staff(15);
    const untitled = (count) => rows.map((row, index) => (index < count ? promoted(row, "") : row));
    const { site } = await book(rows);
    await site.csv(untitled(1));
    await save(site);
    await site.csv(untitled(14));
    const report = await apply(site);
    expect(report).toMatchObject({ inbox: { held: 1 }, writes: [] });
    expect(report.refused).toEqual({ "modify uid=alee": REASONS.held });
  });

  it("can be made again after a crash, and leaves nothing behind", async () => {
    const { site, each } = await book([ann, bo, di]);
    await site.csv([promoted(ann), bo, cy]);
    await save(site);
    const rows = [promoted(ann), promoted(bo), cy];
    await site.csv(rows);
    const [start, text] = [site.home, await site.read("book.ldif")];
    let nth = 1;
    for (let hasCrashed = true; hasCrashed; nth += 9) {
      await site.write("book.ldif", text);
      site.home = openOverlayHome(start);
      const first = await apply(site, { runtime: { home: dyingAt(site.home, nth) } }).catch(
        () => {},
      );
      hasCrashed = first?.status !== "attention";
      const { refused } = await apply(site);
      expect(refused, `after write ${nth}`).toEqual({ "modify uid=broy": REASONS.unplanned });
      expect(await each("title")).toEqual({ 1: "Chief", 2: "Clerk", 3: "Clerk" });
      site.clock += 2 * DAY_MS;
      await site.run();
      site.clock -= 2 * DAY_MS;
      expect(await each("title")).toMatchObject({ 2: "Chief" });
      expect(await planRecords(site)).toEqual([]);
      await site.home.close();
    }
    site.home = start;
    expect(nth).toBeGreaterThan(30);
  });
});
