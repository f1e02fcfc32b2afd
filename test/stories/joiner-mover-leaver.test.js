import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startAws } from "../kit/aws.js";
import { employee, staff } from "../kit/company.js";
import { counts } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { company, expectSilentRun, modify, remove, syncedCompany } from "../kit/story.js";

let aws;
beforeAll(async () => {
  aws = await startAws();
});
afterAll(() => aws.stop());

const SMALL_STEPS = {
  shards: 8,
  batchSize: 7,
  reserveMs: Number.POSITIVE_INFINITY,
  historyLimit: 400,
};

const homes = {
  "the embedded store": async () => ({}),
  "eight shards that stop after each batch, over many executions": async () => ({
    tuning: SMALL_STEPS,
  }),
  "DynamoDB and SQS": async () => ({
    home: (await aws.createHome(["hr", "directory"])).home,
    tuning: { shards: 4 },
  }),
};

describe.skipIf(!hasSlapd)("an HR file meets a directory that already has accounts", () => {
  it.each(Object.keys(homes))("adopts, creates, moves and deprovisions on %s", async (name) => {
    const rows = staff(120);
    const numbered = rows
      .slice(0, 20)
      .map((row, i) => account(`old${i}`, { employeeNumber: row.EmployeeID }));
    const addressed = rows
      .slice(20, 40)
      .map((row, i) => account(`mail${i}`, { mail: row.Email.toUpperCase() }));
    const existing = [...numbered, ...addressed, account("alee", { description: "stranger" })].join(
      "",
    );
    const { site, directory } = await company(rows, { existing, ...(await homes[name]()) });
    const stranger = await directory.entries("(description=stranger)");

    const first = await site.run();
    expect(first).toMatchObject({
      status: "ok",
      identities: { projected: 120, reverseJoined: 40, joined: 0 },
    });
    expect(first.connectors.directory.exported).toEqual(counts({ added: 80, modified: 40 }));
    const accounts = await directory.by("employeeNumber");
    expect(Object.keys(accounts)).toHaveLength(120);
    expect(accounts[1025].uid).toEqual(["mail5"]);
    for (const row of rows.slice(0, -1))
      expect(accounts[row.EmployeeID].manager).toEqual([accounts[1119].dn]);
    expect(await expectSilentRun({ site, directory })).toMatchObject({ status: "ok" });

    Object.assign(rows[50], { LastName: "Okafor", Title: "" });
    await site.csv([...rows.toSpliced(60, 1), employee(2000, "Ida", "Wren")]);
    const second = await site.run();
    expect(second.identities).toMatchObject({ projected: 1, deleted: 1 });
    expect(second.connectors.hr.imported).toEqual(counts({ added: 1, modified: 1, deleted: 1 }));
    expect(second.connectors.directory.exported).toEqual(
      counts({ added: 1, modified: 1, deleted: 1 }),
    );
    const after = await directory.by("employeeNumber");
    expect(after[1050]).toMatchObject({
      sn: ["Okafor"],
      uid: accounts[1050].uid,
      entryUUID: accounts[1050].entryUUID,
    });
    expect(after[1050].title).toBeUndefined();
    expect(after[1060]).toBeUndefined();
    expect(after[2000].dn).toBe(`uid=iwren,${PEOPLE}`);
    expect(await directory.entries("(description=stranger)")).toEqual(stranger);
    expect(await site.dump()).toHaveLength(120);
    await expectSilentRun({ site, directory }, { mode: "full" });
  });

  it("resets a drifted value, and makes a deleted account again with its old login", async () => {
    const { site, directory } = await syncedCompany([
      employee(1, "Ann", "Lee"),
      employee(2, "Al", "Lee"),
    ]);
    await directory.write(
      modify(`uid=alee,${PEOPLE}`, { title: "Emperor" }) + remove(`uid=alee2,${PEOPLE}`),
    );

    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await directory.by("uid")).toMatchObject({
      alee: { title: ["Clerk"] },
      alee2: { employeeNumber: ["2"] },
    });
  });

  it("keeps a link when the keys that made it change", async () => {
    const existing = account("ann", { mail: "e1@example.test" });
    const accounts = { join: [{ mail: "mail" }] };
    const { site, directory } = await syncedCompany([employee(1, "Ann", "Lee")], {
      existing,
      accounts,
    });
    await site.csv([employee(1, "Ann", "Lee", { Email: "new@example.test" })]);

    await site.run();
    expect(await directory.accounts()).toMatchObject([
      { uid: ["ann"], mail: ["new@example.test"] },
    ]);
  });

  it("leaves a leaver's account as it is under keep, and never gives it to anyone else", async () => {
    const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy")];
    const story = await syncedCompany(rows, { accounts: { deprovision: "keep" } });
    await story.site.csv(rows.slice(1));
    expect((await expectSilentRun(story)).identities.deleted).toBe(1);

    await story.site.csv([rows[1], employee(3, "Al", "Lee", { Email: rows[0].Email })]);
    expect(await expectSilentRun(story)).toMatchObject({
      status: "attention",
      inbox: { ambiguous: 1 },
    });
  });

  it("disables a leaver's account, and enables it for the rehire", async () => {
    const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy")];
    const accounts = { deprovision: "disable", disabled: { employeeType: "former" } };
    const { site, directory } = await syncedCompany(rows, { accounts });
    await site.csv(rows.slice(1));
    await site.run();
    const disabled = (await directory.by("uid")).alee;
    expect(disabled).toMatchObject({ employeeType: ["former"], title: ["Clerk"] });
    await expectSilentRun({ site, directory });

    await site.csv(rows);
    await site.run();
    const { employeeType, entryUUID } = (await directory.by("uid")).alee;
    expect({ employeeType, entryUUID }).toEqual({ entryUUID: disabled.entryUUID });
  });

  it("enables a rehire whoever disabled the account, and leaves a later lock alone", async () => {
    const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy"), employee(3, "Cy", "Kim")];
    const accounts = { deprovision: "disable", disabled: { employeeType: "former" } };
    const { site, directory } = await syncedCompany(rows, { accounts });
    const mark = (uid, employeeType) =>
      directory.write(modify(`uid=${uid},${PEOPLE}`, { employeeType }));
    await mark("alee", "former");
    await site.csv(rows.slice(2));
    await site.run();
    await mark("broy", "");
    await site.csv(rows);
    await site.run();
    expect(await directory.entries("(employeeType=*)")).toEqual([]);

    await mark("broy", "former");
    await expectSilentRun({ site, directory });
  });

  it.each([
    ["approve", "keeps the account", ["alee"]],
    ["reject", "replaces the account", ["alee2"]],
  ])("deletes nothing while a takeover is in doubt, and on %s %s", async (answer, _, uid) => {
    const hr = { join: [{ employeeId: "EmployeeID" }, { mail: "Email" }] };
    const ann = employee(1, "Ann", "Lee");
    const story = await syncedCompany([ann], { hr });
    await story.site.csv([{ ...ann, EmployeeID: "7" }]);
    await expectSilentRun(story);
    await expectSilentRun(story);

    await story.site[answer]((await story.site.inbox())[0]);
    expect(await story.site.run()).toMatchObject({ status: "ok" });
    expect(await story.directory.accounts()).toMatchObject([{ uid, employeeNumber: ["7"] }]);
  });

  it("recognises a rehire under a new employee number, and gives their login back", async () => {
    const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy")];
    const { site, directory } = await syncedCompany(rows, { hr: { join: [{ mail: "Email" }] } });
    const [{ id }] = (await site.dump()).filter((identity) => identity.links.hr === "1");
    await site.csv(rows.slice(1));
    await site.run();

    await site.csv([rows[1], employee(9, "Ann", "Novak", { Email: rows[0].Email })]);
    await site.run();
    expect((await directory.by("employeeNumber"))[9].uid).toEqual(["alee"]);
    expect(await site.dump()).toContainEqual(expect.objectContaining({ id }));
  });

  it("hands the link to a newcomer when the anchor is reissued for the same person", async () => {
    const rows = staff(40);
    const { site, directory } = await syncedCompany(rows, { hr: { join: [{ mail: "Email" }] } });
    const before = await directory.by("mail");
    const renumber = (id) => id && `N${id}`;
    await site.csv(
      rows.map((row) => ({
        ...row,
        EmployeeID: renumber(row.EmployeeID),
        ManagerID: renumber(row.ManagerID),
      })),
    );

    expect(await site.run()).toMatchObject({
      status: "ok",
      identities: { projected: 0, joined: 40, deleted: 0 },
    });
    for (const [mail, entry] of Object.entries(await directory.by("mail"))) {
      expect(entry).toEqual({
        ...before[mail],
        employeeNumber: [renumber(before[mail].employeeNumber[0])],
      });
    }
  });
});

describe.skipIf(!hasSlapd)("a first load of people and their managers", () => {
  async function writesFor(managerOf) {
    const rows = staff(12).map((row, i) => ({ ...row, ManagerID: `${managerOf(i)}` }));
    const { site, directory } = await company(rows);
    const sent = [];
    const wrap = (connector) => ({
      write(type, changes) {
        sent.push(...changes.map((change) => change.type));
        return connector.write(type, changes);
      },
    });
    expect(await site.run({ wrap })).toMatchObject({ status: "ok" });
    const managed = await directory.entries("(manager=*)");
    return { sent, managed: managed.length };
  }

  it("makes the managers first, so that their reports take one write each", async () => {
    const { sent, managed } = await writesFor((i) => (i < 10 ? 1010 + (i % 2) : ""));
    expect({ sent, managed }).toEqual({ sent: Array(12).fill("add"), managed: 10 });
  });

  it("keeps nobody waiting in a circle of managers", async () => {
    expect(await writesFor((i) => 1000 + ((i + 1) % 6))).toMatchObject({ managed: 12 });
  });
});
