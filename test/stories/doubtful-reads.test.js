import { describe, expect, it } from "vitest";
import { stageByStage } from "../../functions/store/table.ts";
import { employee, ldap } from "../kit/company.js";
import { dnOf, edit, group, groupDn, peers } from "../kit/peers.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { rename, syncedCompany } from "../kit/story.js";

const LOST = { status: "unknown", message: "No answer came." };
const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy"), employee(3, "Cy", "Kim")];
const inDirectory = (methods) => ({ wrap: (real, name) => name === "directory" && methods(real) });
const readingEmpty = inDirectory(() => ({ read: async function* () {} }));

describe.skipIf(!hasSlapd)("a write whose answer was lost, and then a read that is empty", () => {
  it("does not take an account that was made for one that was not", async () => {
    const { site, directory } = await syncedCompany(rows, { accounts: { join: [] } });
    await site.csv([...rows, employee(4, "Di", "Shah")]);
    const write = (real) => async (type, changes) =>
      (await real.write(type, changes)).map(() => LOST);
    await site.run(inDirectory((real) => ({ write: write(real) })));
    await site.run(readingEmpty);

    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(Object.keys(await directory.by("employeeNumber"))).toEqual(["1", "2", "3", "4"]);
  });

  it("does not take a leaver's account for deleted", async () => {
    const { site, directory } = await syncedCompany(rows);
    await site.csv(rows.slice(1));
    await site.run(inDirectory(() => ({ write: async (_, changes) => changes.map(() => LOST) })));
    await site.run(readingEmpty);

    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(Object.keys(await directory.by("employeeNumber"))).toEqual(["2", "3"]);
  });
});

describe.skipIf(!hasSlapd)("a source whose first read was empty", () => {
  it("is read whole once one change shows that it is not", async () => {
    const directory = await openDirectory(account("ann") + account("bo"), { sessionLog: 100 });
    const person = {
      base: PEOPLE,
      objectClass: "inetOrgPerson",
      project: true,
      import: { uid: "uid" },
    };
    const site = await openSite({
      name: "test",
      connectors: { directory: ldap(directory, { person }) },
    });
    await site.run(readingEmpty);
    await directory.write(account("cy"));
    await site.run({ scheduled: true });
    expect(await site.dump()).toHaveLength(3);
  });
});

describe.skipIf(!hasSlapd)("a write to the store that is only partly applied", () => {
  it("cannot leave a leaver at a brake that nobody asks to count", async () => {
    const { site, directory } = await syncedCompany(rows);
    await site.csv(rows.slice(1));
    const isRequest = ({ sort }) => sort.startsWith("brakeImports:");
    async function write(items) {
      await site.home.table.write(items.filter((item) => !isRequest(item)));
      if (items.some(isRequest)) throw new Error("Throttled");
    }
    await site.run({
      runtime: {
        home: { ...site.home, table: { ...site.home.table, write: stageByStage(write) } },
      },
    });

    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(Object.keys(await directory.by("employeeNumber"))).toEqual(["2", "3"]);
  });

  it("cannot leave a hold in the inbox after its source has recovered", async () => {
    const { site } = await syncedCompany(rows);
    await site.write("hr.csv", "EmployeeID,FirstName,LastName,Email,Title,ManagerID\n");
    const write = (items) =>
      items.some(({ partition }) => partition === "gates")
        ? Promise.reject(new Error("Throttled"))
        : site.home.table.write(items);
    await site.run({
      runtime: {
        home: { ...site.home, table: { ...site.home.table, write: stageByStage(write) } },
      },
    });
    expect(await site.inbox()).toMatchObject([{ kind: "held" }]);

    await site.csv(rows);
    expect(await site.run()).toMatchObject({ status: "ok" });
  });
});

describe.skipIf(!hasSlapd)("a server that mends a member's DN some time after the rename", () => {
  it("does not undo an edit of that group on the other side", async () => {
    const people = ["ann", "bo", "cy"].map((uid) => account(uid)).join("");
    const both = await peers(
      { east: people + group("staff", "ann", "bo"), west: "" },
      { person: { owner: "creator", authority: "latest" }, group: { authority: "latest" } },
    );
    const staff = groupDn("staff");
    await both.sync();
    await both.east.write(rename(dnOf("ann"), "uid=anne"));
    await both.west.write(edit(staff, "add", "member", dnOf("cy")));
    await both.site.run({ phases: ["Poll", "Stage", "SourceSync"] });
    await both.east.write(
      edit(staff, "add", "member", dnOf("anne")) + edit(staff, "delete", "member", dnOf("ann")),
    );
    await both.sync();
    await both.expectEverywhere("member", { staff: "anne bo cy" });
  });
});

describe.skipIf(!hasSlapd)("an edit of members whose answer was lost", () => {
  it.each(["merge", "latest"])(
    "hides no edit that someone made after it, under %s",
    async (authority) => {
      const people = ["ann", "bo", "cy"].map((uid) => account(uid)).join("");
      const both = await peers(
        { east: people + group("staff", "ann", "bo", "cy"), west: "" },
        { person: { owner: "creator", authority: "latest" }, group: { authority } },
      );
      const staff = groupDn("staff");
      await both.sync();
      await both.east.write(edit(staff, "delete", "member", dnOf("ann")));
      const losing = (real) => ({
        write: async (type, changes) => (await real.write(type, changes)).map(() => LOST),
      });
      expect(await both.site.run({ wrap: losing })).toMatchObject({ status: "failed" });
      await both.west.write(edit(staff, "delete", "member", dnOf("bo")));
      await both.sync();
      await both.expectEverywhere("member", { staff: "cy" });
    },
  );
});

describe.skipIf(!hasSlapd)("an account whose creation always breaks the connection", () => {
  it("ends in the inbox, and holds up nobody else", async () => {
    const { site, directory } = await syncedCompany(rows);
    await site.csv([...rows.slice(1), employee(4, "Di", "Shah"), employee(5, "Ed", "Poison")]);
    const isPoison = ({ set }) => set?.sn?.[0] === "Poison";
    const breaking = inDirectory((real) => ({
      write: async (type, changes) =>
        changes.some(isPoison) ? changes.map(() => LOST) : real.write(type, changes),
    }));
    const statuses = [];
    for (let runs = 0; runs < 4; runs++) statuses.push((await site.run(breaking)).status);

    expect(statuses).toEqual(["failed", "failed", "attention", "attention"]);
    expect(Object.keys(await directory.by("employeeNumber"))).toEqual(["2", "3", "4"]);
    expect(await site.inbox()).toMatchObject([
      { summary: expect.stringMatching(/Poison.*no answer/) },
    ]);
    expect(await site.run({ mode: "full" })).toMatchObject({ status: "ok" });
    expect(await directory.accounts()).toHaveLength(4);
  });
});
