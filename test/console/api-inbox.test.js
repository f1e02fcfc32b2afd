import { describe, expect, it } from "vitest";
import { ann, bo, consoleAfterRun, consoleOf, cy, twoAccounts } from "../kit/api.js";
import { chief, guardedOffice, needsDana } from "../kit/approvals.js";
import { employee, staff } from "../kit/company.js";
import { dnOf } from "../kit/manual-joins.js";

const answerOf = ({ id, seen }, answer, choice) => [
  `/inbox/${id}/answer`,
  { answer, seen, choice },
];
const ambiguous = (rows) => consoleAfterRun(rows, { existing: rows.map(twoAccounts).join("") });

describe("an ambiguous join", () => {
  it("shows its candidates side by side, and links the one that is chosen", async () => {
    const { site, ask, list, outcome, idOf } = await ambiguous([cy]);
    const [item] = await list("/inbox");
    expect(item.comparison.rows.find(({ attribute }) => attribute === "mail").candidates).toEqual(
      Array(2).fill({ values: [cy.Email], differs: false }),
    );
    expect(
      item.comparison.rows.find(({ attribute }) => attribute === "sn").candidates[0].differs,
    ).toBe(true);
    expect(item.answers.map(({ label }) => label)).toEqual(["Link", "Link", "Different people"]);
    const { choice, consequence } = item.answers.find((offer) =>
      offer.consequence.includes(dnOf("b3")),
    );
    expect(consequence).toContain("links Cy Kim (hr 3) to directory");

    expect(await outcome(...answerOf(item, "approve"))).toMatchObject({
      code: 400,
      error: expect.stringContaining("must be chosen"),
    });
    expect(await ask(...answerOf(item, "approve", choice))).toMatchObject({ status: "approved" });
    expect([await list("/inbox"), await list("/inbox?all=true")]).toMatchObject([
      [],
      [{ id: item.id }],
    ]);
    expect((await ask("/overview")).openItems).toBe(0);
    const { run } = await site.run();
    expect((await ask(`/identities/${await idOf("kim")}`)).accounts[1].name).toBe(dnOf("b3"));
    expect(await list(`/runs/${run}/changes?kind=decision`)).toMatchObject([
      { summary: expect.stringMatching(/^approve, by olga/) },
    ]);
  });

  it("is not answered once its candidates are others than were seen", async () => {
    const { site, list, outcome } = await ambiguous([cy]);
    const [item] = await list("/inbox");
    await site.write("out.ldif", twoAccounts({ ...cy, EmployeeID: "9" }));
    await site.run();
    expect(await outcome(...answerOf(item, "approve", 1))).toMatchObject({ code: 409 });
  });

  it("is settled by excluding a candidate", async () => {
    const { site, ask, list } = await ambiguous([cy]);
    const [{ joins }] = await list("/inbox");
    expect(joins.map(({ label, choice }) => label + choice)).toEqual([
      "Exclude1",
      "Project1",
      "Exclude2",
      "Project2",
    ]);
    await ask("/joins", joins[0].wish);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await list("/objects?space=directory/person&unlinked=true")).toMatchObject([
      { state: "excluded" },
    ]);
  });
});

describe("an item", () => {
  it("that is a hold has its cause and size, and is released", async () => {
    const { site, entries, ask, list } = await consoleAfterRun(staff(12));
    await site.csv(staff(12).slice(11));
    await site.run();
    const [item] = await list("/inbox?kind=held");
    expect(item.hold).toMatchObject({ hazard: "gone", count: 11, cause: expect.any(String) });
    expect(item.answers[0].consequence).toContain("releases a hold on 11 changes in hr");
    const lot = await ask("/inbox/bulk/preview", { answer: "approve", ids: [item.id] });
    for (const { consequence } of [item.answers[0], lot]) {
      expect(consequence).toContain("their accounts are deleted or disabled");
    }
    expect((await ask("/overview")).pipelines[0]).toMatchObject({
      health: "attention",
      openItems: 1,
    });
    await ask(...answerOf(item, "approve"));
    await site.run();
    expect(Object.keys(await entries())).toHaveLength(1);
  });

  it("that is a failure is retried", async () => {
    const { ask, list } = await consoleAfterRun([ann, bo], {
      hr: { import: { grade: { expr: 'EmployeeID == "1" ? string(int(Title)) : ""' } } },
    });
    const [item] = await list("/inbox?kind=error&connector=hr&text=GRADE");
    expect(item).toMatchObject({
      failure: { attempts: 1 },
      answers: [{ label: "Retry" }, { label: "Stop retrying" }],
    });
    expect(await ask(...answerOf(item, "approve"))).toEqual(await ask(`/inbox/${item.id}`));
  });

  it("that is an approval is for approvers whom the rule names, and for nobody else", async () => {
    const { site, feed, valuesOf } = await guardedOffice([
      needsDana("export", 'changed("title")', { by: ["dana", "erin"], need: "all" }),
    ]);
    await feed([chief(employee(1, "Ann", "Lee")), employee(2, "Bo", "Roy")]);
    const { as } = consoleOf(site);
    const [dana, erin, fred] = ["dana", "erin", "fred"].map((name) =>
      as({ name, roles: ["approver"] }),
    );
    const [item] = await dana.list("/inbox");
    expect(item.approval).toMatchObject({
      needs: "dana and erin",
      attributes: [
        { attribute: "title", before: { values: ["Clerk"] }, after: { values: ["Chief"] } },
      ],
    });
    expect(item.answers[0]).not.toHaveProperty("refusal");

    const lot = { answer: "approve", ids: [item.id] };
    const { count, seen } = await dana.ask("/inbox/bulk/preview", lot);
    for (const other of [fred, as({ name: "dana", roles: ["operator"] })]) {
      const { refusal } = (await other.ask(`/inbox/${item.id}`)).answers[0];
      expect(await other.outcome(...answerOf(item, "approve"))).toEqual({
        code: 403,
        error: refusal,
      });
      expect(await other.ask("/inbox/bulk/preview", lot)).toMatchObject({
        count: 0,
        left: 1,
        reasons: [refusal],
      });
      expect(await other.outcome("/inbox/bulk", { ...lot, count, seen })).toMatchObject({
        code: 403,
      });
    }
    expect(await dana.ask(...answerOf(item, "approve"))).toMatchObject({
      status: "open",
      approval: { approvedBy: ["dana"] },
    });
    expect(await erin.ask(...answerOf(item, "approve"))).toMatchObject({ status: "approved" });
    await feed();
    expect(await valuesOf()).toEqual({ 1: "Chief", 2: "Clerk" });
  });
});

describe("a bulk answer", () => {
  it("covers what a filter matches, provided that it is what was seen", async () => {
    const { ask, list, outcome } = await ambiguous(staff(10));
    expect(await list("/inbox?limit=3")).toHaveLength(10);
    const filter = { kind: "ambiguous", text: "lee" };
    expect(await ask("/inbox/bulk/preview", { answer: "approve", filter })).toMatchObject({
      count: 0,
      left: 2,
    });
    const { ids, count, seen, consequence } = await ask("/inbox/bulk/preview", {
      answer: "reject",
      filter,
    });
    expect(consequence).toBe(
      "This rules out every candidate in 2 ambiguous joins. The next run acts on it.",
    );

    const lot = { answer: "reject", ids, count, seen };
    for (const wrong of [{ count: 3 }, { seen: "00000000" }, { ids: ids.slice(1) }]) {
      expect(await outcome("/inbox/bulk", { ...lot, ...wrong })).toMatchObject({ code: 409 });
    }
    expect(await list("/inbox")).toHaveLength(10);
    expect(await ask("/inbox/bulk", lot)).toEqual({ answered: 2 });
    expect(await list("/inbox")).toHaveLength(8);
    expect(await outcome("/inbox/bulk", lot)).toMatchObject({ code: 409 });
  });
});
