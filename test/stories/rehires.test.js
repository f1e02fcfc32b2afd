import { describe, expect, it } from "vitest";
import { expectAtRest, recordedRun } from "../kit/at-rest.js";
import { employee, hrFile } from "../kit/company.js";
import { ann, bo, DATED, dated, GRACE, logins, office } from "../kit/office.js";
import { hasSlapd } from "../kit/slapd.js";
import { company } from "../kit/story.js";

describe("a rehire", () => {
  it.skipIf(!hasSlapd)(
    "gets the same account within the grace period, and the same login after it",
    async () => {
      const { site, directory } = await company([ann, bo], { hr: DATED, accounts: GRACE });
      const on = (time) => logins(site, directory.accounts, time);
      await on("2090-01-01");
      const { entryUUID } = (await directory.by("uid")).alee;
      await site.csv([{ ...ann, End: "2090-01-31" }, bo]);
      expect(await on("2090-02-01")).toEqual(["alee (off)", "broy"]);
      await site.csv([{ ...ann, Start: "2090-02-15", End: "2090-03-31", Title: "Lead" }, bo]);
      expect(await on("2090-02-10")).toEqual(["alee (off)", "broy"]);
      expect(await on("2090-02-15")).toEqual(["alee", "broy"]);
      expect((await directory.by("uid")).alee).toMatchObject({ entryUUID, title: ["Lead"] });
      await expectAtRest(site);

      await on("2090-04-01");
      const al = dated(employee(3, "Al", "Lee"));
      await site.csv([bo, al]);
      expect(await on("2090-06-01")).toEqual(["alee2", "broy"]);
      await site.csv([{ ...ann, LastName: "Novak" }, bo, al]);
      expect(await on("2091-01-01")).toEqual(["alee", "alee2", "broy"]);
      await expectAtRest(site);
    },
  );

  it.each([
    ["after a gap", "2090-02-15", "alee (off)"],
    ["on the next day", "2090-02-01", "alee"],
  ])(
    "is the same person under a new number %s, though the old row stays",
    async (_, Start, between) => {
      const first = { ...ann, End: "2090-01-31" };
      const { site, on, entries } = await office([first], { hr: { join: [{ mail: "Email" }] } });
      await on("2090-01-01");
      await on("2090-02-01");
      await site.csv([first, { ...ann, EmployeeID: "9", Start }]);

      expect(await on("2090-02-02")).toEqual([between]);
      expect(await on("2090-02-15")).toEqual(["alee"]);
      expect(await entries()).toMatchObject([{ employeeNumber: ["9"] }]);
      await expectAtRest(site);
    },
  );
});

describe("a contractor who becomes an employee", () => {
  it("passes from one row of a file to the next, with no break in their account", async () => {
    const rows = [
      { ...ann, EmployeeID: "C1", End: "2089-06-30" },
      { ...ann, EmployeeID: "C7", End: "2090-01-31" },
      { ...ann, Start: "2090-02-01" },
    ];
    const { site, entries } = await office(rows, { hr: { join: [{ mail: "Email" }] } });
    await site.run();
    expect(await entries()).toMatchObject([{ employeeNumber: ["C7"] }]);

    site.clock = Date.parse("2090-02-01");
    const { writes } = await recordedRun(site);
    expect(writes.map(({ set }) => set)).toEqual([{ employeenumber: ["1"] }]);
    await expectAtRest(site);
  });

  const contract = { ...ann, EmployeeID: "C7", Title: "Contractor", End: "2090-01-31" };
  const rules = { ...DATED, join: [{ mail: "Email" }] };

  async function contractor() {
    const story = await office([bo], {
      hr: rules,
      sources: { agency: hrFile(rules, "agency.csv") },
    });
    await story.site.csv([contract, dated(employee("C8", "Cy", "Kim"))], "agency.csv");
    expect(await story.on("2090-01-01")).toEqual(["alee", "broy", "ckim"]);
    const annsEntry = async () => (await story.entries()).find(({ uid }) => uid[0] === "alee");
    return { ...story, annsEntry };
  }

  it.each([
    ["with an overlap", "2090-01-15"],
    ["from one day to the next", "2090-02-01"],
  ])("keeps their account %s, and takes HR's values from the first day", async (_, Start) => {
    const { site, on, annsEntry } = await contractor();
    await site.csv([bo, { ...ann, Start }]);
    await on("2090-01-14");
    expect(await annsEntry()).toMatchObject({ title: ["Contractor"] });

    site.clock = Date.parse(Start);
    expect((await recordedRun(site)).writes).toMatchObject([
      { type: "modify", set: { title: ["Clerk"], employeenumber: ["1"] } },
    ]);
    expect(await on("2090-06-01")).toEqual(["alee", "broy", "ckim"]);
    await expectAtRest(site);
  });

  it.each([
    ["stays in the agency's file", [contract]],
    ["has been taken out of it", []],
  ])("is one person across a gap, if the contract %s", async (_, rest) => {
    const { site, on, annsEntry } = await contractor();
    const ids = async () => (await site.dump()).map(({ id }) => id);
    const before = await ids();
    await on("2090-02-01");
    await site.csv([...rest, dated(employee("C8", "Cy", "Kim"))], "agency.csv");
    await on("2090-02-02");
    await site.csv([bo, { ...ann, Start: "2090-02-20" }]);
    expect(await on("2090-02-10")).toEqual(["alee (off)", "broy", "ckim"]);

    expect(await on("2090-02-20")).toEqual(["alee", "broy", "ckim"]);
    expect(await annsEntry()).toMatchObject({ title: ["Clerk"], employeeNumber: ["1"] });
    expect(await ids()).toEqual(before);
    expect(await on("2090-06-01")).toEqual(["alee", "broy", "ckim"]);
    await expectAtRest(site);
  });
});
