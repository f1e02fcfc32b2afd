import { describe, expect, it } from "vitest";
import { employee, hrFile } from "../kit/company.js";
import { ann, bo, DATED, DISABLE, dated, office } from "../kit/office.js";
import { dnOf, holdings, peers } from "../kit/peers.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify } from "../kit/story.js";

const BY_MAIL = { join: [{ mail: "Email" }] };
const contract = (more) => dated({ ...ann, EmployeeID: "c1", Title: "Temp" }, more);

/** Ann has a contract, and HR may know of her too. */
async function withContract(hrRows, contractRow, person = {}) {
  const sources = { contractors: hrFile({ ...DATED, ...BY_MAIL }, "contractors.csv") };
  const opened = await office(hrRows, { hr: BY_MAIL, sources, accounts: DISABLE });
  Object.assign(opened.site.file.metaverse.person, person);
  await opened.site.csv([contractRow], "contractors.csv");
  const titleOn = async (time) => {
    await opened.on(time);
    return (await opened.entries()).find(({ uid }) => uid[0] === "alee").title;
  };
  return { ...opened, titleOn };
}

describe("ownership", () => {
  it("passes from a creator whose period ends to a source that has the person", async () => {
    const { site, on } = await withContract([bo], contract({ End: "2090-03-31" }), {
      owner: "creator",
    });
    await on("2090-01-01");
    await site.csv([bo, { ...ann, Start: "2090-03-01" }]);
    await on("2090-03-15");

    expect(await on("2090-04-15")).toEqual(["alee", "broy"]);
  });

  it("passes from a connector that is renamed", async () => {
    const { site, on } = await office([ann, bo], { hr: BY_MAIL });
    site.file.metaverse.person.owner = "creator";
    await on("2090-01-01");
    const { hr, directory } = site.file.connectors;
    site.file.connectors = { workday: hr, directory };
    await site.run();
    await site.approve((await site.inbox())[0]);

    expect(await on("2090-01-02")).toEqual(["alee", "broy"]);
  });
});

describe.each(["ranked", "latest"])("a row outside its period, under %s", (authority) => {
  const person = { attributes: { title: { authority }, manager: { ref: "person" } } };

  it("gives no value before it begins", async () => {
    const future = { ...ann, Title: "Boss", Start: "2090-03-01" };
    const { site, titleOn } = await withContract([bo], contract({ Title: "" }), person);
    await titleOn("2090-01-01");
    await site.csv([bo, future]);

    expect(await titleOn("2090-02-01")).toBeUndefined();
    expect(await titleOn("2090-03-02")).toEqual(["Boss"]);
  });

  it("takes none away once it has ended", async () => {
    const ended = contract({ End: "2090-01-31" });
    const { site, titleOn } = await withContract([ann], ended, person);
    await titleOn("2090-01-01");
    await titleOn("2090-02-02");
    await site.csv([{ ...ended, Title: "" }], "contractors.csv");

    expect(await titleOn("2090-02-03")).toEqual(["Clerk"]);
  });
});

describe("a rehire", () => {
  const abe = dated(employee(3, "Abe", "Lee"));
  async function leaveAndReturn({ site, on, entries }, meanwhile = () => {}) {
    await site.csv([bo]);
    await on("2090-01-02");
    meanwhile();
    await site.csv([ann, abe, bo]);
    await on("2090-01-03");
    return Object.fromEntries((await entries()).map((entry) => [entry.employeeNumber[0], entry]));
  }

  it("gets their own unique value back where disabling cleared it", async () => {
    const mail = { expr: 'sn.lower() + "@example.test"', unique: true };
    const accounts = { deprovision: "disable", disabled: { mail: [] }, export: { mail } };
    const opened = await office([ann, abe, bo], { accounts });
    await opened.on("2090-01-01");

    expect(await leaveAndReturn(opened)).toMatchObject({
      1: { mail: ["lee@example.test"] },
      3: { mail: ["lee2@example.test"] },
    });
  });

  it("is enabled although `disabled` has been edited since they left", async () => {
    const opened = await office([ann, abe, bo], { accounts: DISABLE });
    await opened.on("2090-01-01");
    const { person } = opened.site.file.connectors.directory.objects;

    const accounts = await leaveAndReturn(opened, () => {
      person.disabled = { description: "locked" };
    });

    expect(accounts[1]).not.toHaveProperty("employeeType");
    expect(accounts[1]).not.toHaveProperty("description");
  });

  it("gets back a value that no flow gives", async () => {
    const existing = account("ann", { employeeNumber: "1", employeeType: "staff" });
    const opened = await office([ann, abe, bo], { accounts: DISABLE, existing });
    await opened.on("2090-01-01");

    expect((await leaveAndReturn(opened))[1].employeeType).toEqual(["staff"]);
  });
});

it("a row whose end date is removed takes its link back from one that has not begun", async () => {
  const later = { ...ann, EmployeeID: "9", Start: "2095-01-01" };
  const { site, on, entries } = await office([{ ...ann, End: "2090-01-31" }], { hr: BY_MAIL });
  await on("2090-01-01");
  await site.csv([{ ...ann, End: "2090-01-31" }, later]);
  expect(await on("2090-02-02")).toEqual(["alee (off)"]);

  await site.csv([ann, later]);
  await site.run();

  expect((await entries())[0]).not.toHaveProperty("employeeType");
});

it("a leaver's kept account does not bring them back when its connector starts to project", async () => {
  const { site, on } = await office([ann, bo], { accounts: DISABLE });
  await on("2090-01-01");
  await site.csv([bo]);
  await on("2090-01-02");

  site.file.connectors.directory.objects.person.project = true;

  expect(await on("2090-01-03")).toEqual(["alee (off)", "broy"]);
});

it("an account that was never in the scope of exports is nobody's manager", async () => {
  const accounts = { ...DISABLE, scope: { export: 'sn != "Roy"' } };
  const existing = account("bo", { employeeNumber: "2" });
  const { on, entries } = await office([{ ...ann, ManagerID: "2" }, bo], { accounts, existing });

  await on("2090-01-01");

  expect((await entries()).filter(({ manager }) => manager)).toEqual([]);
});

it("an abort outlasts an edit of the flow", async () => {
  const rules = [{ on: "export", when: 'replaced("title")', abort: true }];
  const { site, on, entries } = await office([ann], { accounts: { ...DISABLE, rules } });
  await on("2090-01-01");
  await site.csv([{ ...ann, Title: "Boss" }]);
  await on("2090-01-02");

  site.file.connectors.directory.objects.person.export.title = { expr: "title.upper()" };
  await on("2090-01-03");

  expect((await entries())[0].title).toEqual(["Clerk"]);
});

describe.skipIf(!hasSlapd)("between two directories", () => {
  it("leaving the scope of exports does not delete a person where they were made", async () => {
    const pair = await peers(
      { a: "", b: account("ann", { title: "A" }) },
      { person: { owner: "creator", authority: "latest" } },
    );
    pair.rules.b.scope = { export: 'title == "A"' };
    await pair.sync();

    await pair.b.write(modify(dnOf("ann"), { title: "B" }));
    await pair.sync();

    await pair.expectEverywhere("title", { ann: "B" });
  });

  it("a newcomer with a renamed manager's DN gets none of their reports", async () => {
    const entries = account("boss") + account("ann", { manager: dnOf("boss") });
    const pair = await peers(
      { a: entries, b: "" },
      { person: { owner: "creator", authority: "latest" } },
    );
    await pair.sync();

    await pair.a.write(
      `dn: ${dnOf("boss")}\nchangetype: modrdn\nnewrdn: uid=chief\ndeleteoldrdn: 1\n\n${account("boss")}`,
    );
    await pair.sync();
    await pair.site.run();

    expect(await holdings(pair.b, "manager")).toEqual({ ann: "chief", boss: "", chief: "" });
    expect(await holdings(pair.a, "manager")).toEqual({ ann: "chief", boss: "", chief: "" });
  });
});
