import { describe, expect, it } from "vitest";
import { expectAtRest, recordedRun } from "../kit/at-rest.js";
import { commandIn } from "../kit/command.js";
import { staff } from "../kit/company.js";
import { ann, bo, DATED, DISABLE, dated, GRACE, office } from "../kit/office.js";
import { account, PEOPLE } from "../kit/slapd.js";

describe("a grace period", () => {
  it.each([
    ["disabled", GRACE, "alee (off)"],
    ["kept", { deprovision: "keep", deleteAfter: "30d" }, "alee"],
  ])("deletes a %s account when it is over, and no sooner", async (_, accounts, meanwhile) => {
    const { site, on } = await office([ann, bo], { accounts });
    await on("2090-01-01");
    await site.csv([bo]);
    expect(await on("2090-03-01")).toEqual([meanwhile, "broy"]);
    await expectAtRest(site);

    expect(await on("2090-03-30T23:59:59Z")).toEqual([meanwhile, "broy"]);
    expect(await on("2090-03-31")).toEqual(["broy"]);
    await expectAtRest(site);
  });

  it("starts afresh when a rehire leaves again", async () => {
    const { site, on } = await office([ann, bo]);
    await on("2090-01-01");
    await site.csv([bo]);
    await on("2090-03-01");
    await site.csv([ann, bo]);
    expect(await on("2090-03-10")).toEqual(["alee", "broy"]);
    await site.csv([bo]);
    await on("2090-03-20");

    expect(await on("2090-04-18")).toEqual(["alee (off)", "broy"]);
    expect(await on("2090-04-19")).toEqual(["broy"]);
  });

  it("follows the topology when it is added or changed after someone has left", async () => {
    const { site, on } = await office([ann, bo], { accounts: DISABLE });
    const rules = site.file.connectors.directory.objects.person;
    await on("2090-01-01");
    await site.csv([bo]);
    await on("2090-03-01");
    rules.deleteAfter = "90d";
    await on("2090-03-02");
    rules.deleteAfter = "10d";

    expect(await on("2090-03-11")).toEqual(["alee (off)", "broy"]);
    expect(await on("2090-03-12")).toEqual(["broy"]);
  });

  it("is not shortened by a back-dated end", async () => {
    const { site, on } = await office([ann]);
    await on("2090-01-01");
    await site.csv([{ ...ann, End: "2089-06-30" }]);
    expect(await on("2090-02-10")).toEqual(["alee (off)"]);
    expect(await on("2090-03-12")).toEqual([]);
  });

  it("does not run out while the brake holds the disabling", async () => {
    const rows = staff(30).map((row, index) => dated(row, index < 12 && { End: "2090-01-31" }));
    const { site, on } = await office(rows);
    await on("2090-01-01");
    for (const day of ["2090-02-01", "2090-04-01"]) {
      site.clock = Date.parse(day);
      expect(await recordedRun(site)).toMatchObject({ inbox: { held: 1 }, writes: [] });
    }

    await site.approve((await site.inbox())[0]);
    expect((await on("2090-04-01")).filter((login) => login.endsWith("(off)"))).toHaveLength(12);
    expect(await on("2090-04-30")).toHaveLength(30);
  });

  it("goes through the brake at its end", async () => {
    const rows = staff(30).map((row) => dated(row));
    const { site, on } = await office(rows);
    await on("2090-01-01");
    for (const day of [1, 2]) {
      await site.csv(rows.slice(6 * day));
      await on(`2090-02-0${day}`);
    }
    site.clock = Date.parse("2090-04-01");
    expect(await recordedRun(site)).toMatchObject({ inbox: { held: 1 }, writes: [] });

    await site.approve((await site.inbox())[0]);
    expect(await on("2090-04-01")).toHaveLength(18);
  });
});

describe("start and end dates", () => {
  it("fire at midnight in each person's zone, summer time included, with no change in the source", async () => {
    const { site, on } = await office([
      { ...ann, Start: "2090-02-01", End: "2090-07-31", Zone: "Asia/Tokyo" },
      { ...bo, Start: "2090-02-01", End: "2090-07-31", Zone: "America/New_York" },
    ]);
    expect(await on("2090-01-31T14:59:59Z")).toEqual([]);
    expect(await site.dump()).toEqual([]);
    await expectAtRest(site);
    expect(await on("2090-01-31T15:00:00Z")).toEqual(["alee"]);
    expect(await on("2090-02-01T05:00:00Z")).toEqual(["alee", "broy"]);

    expect(await on("2090-08-01T03:59:59Z")).toEqual(["alee (off)", "broy"]);
    expect(await on("2090-08-01T04:00:00Z")).toEqual(["alee (off)", "broy (off)"]);
    await expectAtRest(site);
  });

  it("make a scheduled poll ask for a run, and only then", async () => {
    const { site, on } = await office([{ ...ann, Start: "2090-02-01", End: "2090-02-28" }, bo]);
    await on("2090-01-01");
    for (const time of ["2090-02-01", "2090-03-01", "2090-03-31"]) {
      site.clock = Date.parse(time) - 1;
      expect((await site.watch("hr")).due).toBeUndefined();
      site.clock += 1;
      expect((await site.watch("hr")).due).toBeDefined();
      expect((await recordedRun(site)).writes).toHaveLength(1);
    }
    expect((await site.watch("hr")).due).toBeUndefined();
  });

  it("can be moved or withdrawn, before or after they have fired", async () => {
    const { site, on } = await office([
      { ...ann, Start: "2090-02-01" },
      { ...bo, End: "2090-01-31" },
    ]);
    await on("2090-01-01");
    await site.csv([
      { ...ann, Start: "2090-02-05" },
      { ...bo, End: "2090-02-04" },
    ]);
    await on("2090-01-02");
    expect(await on("2090-02-01")).toEqual(["broy"]);
    expect(await on("2090-02-05")).toEqual(["alee", "broy (off)"]);

    await site.csv([ann, bo]);
    expect(await on("2090-02-06")).toEqual(["alee", "broy"]);
    expect(await on("2090-06-01")).toEqual(["alee", "broy"]);
  });

  it("adopt an account and set a manager on the first day", async () => {
    const rows = [
      { ...ann, Start: "2090-02-01" },
      { ...bo, ManagerID: "1" },
    ];
    const { site, on, entries } = await office(rows, {
      existing: account("ann", { mail: ann.Email }),
    });
    await on("2090-01-01");
    expect((await entries()).map(({ title, manager }) => [title, manager])).toEqual([
      [undefined, undefined],
      [["Clerk"], undefined],
    ]);

    expect(await on("2090-02-01")).toEqual(["ann", "broy"]);
    expect(await entries()).toMatchObject([
      { title: ["Clerk"] },
      { manager: [`uid=ann,${PEOPLE}`] },
    ]);
    await expectAtRest(site);
  });

  it("leave alone the account of someone whose last day was before the first run", async () => {
    const existing = account("ann", { employeeNumber: "1" });
    const { on } = await office([{ ...ann, End: "2089-06-30" }, bo], { existing });
    expect(await on("2090-01-01")).toEqual(["ann", "broy"]);
  });

  it("deprovision such an account after one run without the last day, and make none", async () => {
    const existing = account("ann", { employeeNumber: "1" });
    const leavers = [ann, bo].map((row) => ({ ...row, End: "2089-06-30" }));
    const { site, on } = await office(leavers, { existing });
    const hr = site.file.connectors.hr.objects.person;
    await on("2090-01-01");

    hr.scope = { import: { from: "Start", zone: "Zone" } };
    await site.run({ provision: false });
    hr.scope = DATED.scope;
    expect(await on("2090-01-02")).toEqual(["ann (off)"]);
    await expectAtRest(site);
  });

  it.each([
    [{ End: "31/01/2090" }, '"31/01/2090" is neither a day'],
    [{ End: "2090-01-31", Zone: "Mars/Olympus" }, '"Mars/Olympus" is not a time zone'],
  ])("fail one person for %o, and take nothing away", async (fault, message) => {
    const { site, on } = await office([ann, bo]);
    await on("2090-01-01");
    await site.csv([
      { ...ann, ...fault },
      { ...bo, Title: "Lead" },
    ]);
    site.clock = Date.parse("2090-06-01");

    expect((await recordedRun(site)).writes).toMatchObject([{ set: { title: ["Lead"] } }]);
    expect(await site.inbox()).toMatchObject([{ summary: expect.stringContaining(message) }]);
  });

  it("limit an account, and not its person, when they are in the export scope", async () => {
    const period = { from: { expr: "start.addDays(-7)" }, until: "end" };
    const { site, on } = await office([{ ...ann, Start: "2090-02-08", End: "2090-02-28" }], {
      hr: { scope: undefined, import: { start: "Start", end: "End" } },
      accounts: { ...GRACE, scope: { export: period } },
    });
    expect(await on("2090-01-31")).toEqual([]);
    expect(await on("2090-02-01")).toEqual(["alee"]);
    expect(await on("2090-03-01")).toEqual(["alee (off)"]);
    await expectAtRest(site);
    expect(await on("2090-03-31")).toEqual([]);
    expect(await site.dump()).toHaveLength(1);

    await site.csv([{ ...ann, End: "2090-12-31" }]);
    expect(await on("2090-04-01")).toEqual(["alee"]);
    await expectAtRest(site);
  });
});

describe("plan --at", () => {
  async function planner(options) {
    const rows = [
      { ...ann, End: "2090-01-31" },
      { ...bo, Start: "2090-02-01", Zone: "America/Los_Angeles" },
    ];
    const { site } = await office(rows, options);
    await site.write("rejoin.yaml", JSON.stringify(site.file));
    const rejoin = commandIn(site.folder);
    expect(await rejoin("run")).toMatchObject({ status: 0 });
    const changesAt = async (time) =>
      (await rejoin("plan", "--at", time, "--json"))
        .json()
        .changes.map(({ type, name }) => `${type} ${name.split(",")[0]}`)
        .sort();
    return { site, rejoin, changesAt };
  }

  it("shows what a day or an instant will bring, and changes nothing", async () => {
    const { site, rejoin, changesAt } = await planner();
    const before = await site.read("out.ldif");
    expect(await changesAt("2090-01-31")).toEqual([]);
    expect(await changesAt("2090-02-01")).toEqual(["add uid=broy", "modify uid=alee"]);
    expect(await changesAt("2090-02-01T01:00:00+01:00")).toEqual(["modify uid=alee"]);
    expect(await changesAt("2090-03-03")).toEqual(["add uid=broy", "delete uid=alee"]);

    await rejoin("run");
    expect(await site.read("out.ldif")).toBe(before);
  });

  it("counts the grace after an account's own period", async () => {
    const { changesAt } = await planner({
      hr: { scope: undefined, import: { end: "End" } },
      accounts: { ...GRACE, scope: { export: { until: "end" } } },
    });
    expect(await changesAt("2090-03-03")).toEqual(["delete uid=alee"]);
  });

  it("refuses the past, and what is no date", async () => {
    const { rejoin } = await planner();
    const refusal = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
    expect(await rejoin("plan", "--at", "2020-01-01")).toMatchObject(refusal("is over"));
    expect(await rejoin("plan", "--at", "Monday")).toMatchObject(refusal("such as 2030-01-31"));
  });
});
