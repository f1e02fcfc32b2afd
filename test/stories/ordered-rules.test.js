import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { badgeOffice } from "../kit/badges.js";
import { employee, hrFile } from "../kit/company.js";
import { mirror } from "../kit/mirror.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { company, modify } from "../kit/story.js";

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy");
const cy = employee(3, "Cy", "Kim");
const as = (Title, row) => ({ ...row, Title });

describe("ordered flows", () => {
  it("use the first set that matches, and leave alone what it lacks", async () => {
    const { site, sync } = await badgeOffice();
    site.file.connectors.badges.objects.person.export = [
      { when: { filter: "(title=temp)" }, flows: { ID: "employeeId", Name: { value: "Visitor" } } },
      { flows: { ID: "employeeId", Name: "sn", Title: "title" } },
    ];
    expect(await sync([ann, as("Temp", bo)])).toEqual({
      1: { Name: "Lee", Title: "Clerk" },
      2: { Name: "Visitor", Title: "" },
    });
    expect(await sync([as("Temp", ann), bo])).toEqual({
      1: { Name: "Visitor", Title: "Clerk" },
      2: { Name: "Roy", Title: "Clerk" },
    });
  });

  it("offer nothing on the way in when no alternative matches, so the next source counts", async () => {
    const title = [
      { when: 'Title == "CEO"', value: "Chief" },
      { when: 'Title != "Unknown"', from: "Title" },
    ];
    const { site, sync } = await badgeOffice({ hr: { import: { title } } });
    const person = { anchor: "ID", join: [{ employeeId: "ID" }], import: { title: "Job" } };
    site.file.connectors.payroll = { kind: "csv", path: "payroll.csv", objects: { person } };
    await site.write("payroll.csv", "ID,Job\n1,Paid\n");

    expect((await sync([as("CEO", ann)]))[1].Title).toBe("Chief");
    expect((await sync([as("Unknown", ann)]))[1].Title).toBe("Paid");
    expect((await sync([ann]))[1].Title).toBe("Clerk");
  });

  it("see the operation, the direction, the owner and whether the entry is native", async () => {
    const context = { expr: '[event(), direction(), owner(), string(native())].join(" ")' };
    const { site, sync } = await badgeOffice({
      hr: { import: { came: context } },
      badges: { export: { In: "came", Out: context } },
    });
    site.file.connectors.agency = hrFile({}, "agency.csv");
    await site.csv([cy], "agency.csv");
    await site.write("badges.csv", "ID,Name,Title,In,Out\n2,,,,\n");

    expect(await sync([ann, bo])).toMatchObject({
      1: { In: "add import hr true", Out: "add export hr false" },
      2: { Out: "modify export hr true" },
      3: { Out: "add export agency false" },
    });
    expect((await sync([as("Boss", ann), bo]))[1]).toMatchObject({
      In: "modify import hr true",
      Out: "modify export hr false",
    });
  });
});

describe.skipIf(!hasSlapd)("rules for names", () => {
  it("place an account by the first match, escape it, make its containers and move it", async () => {
    const provision = [
      { when: 'title == "Temp"', rdn: "cn", parent: { value: `ou=temps,${PEOPLE}` } },
      {
        rdn: "uid",
        parent: { expr: `"ou=" + title + ",ou=staff,${PEOPLE}"` },
        createParents: true,
      },
    ];
    const rows = [as("Sales, East+ou=x", ann), as("Temp", { ...bo, ManagerID: "1" })];
    const { site, directory } = await company(rows, { accounts: { provision } });
    await runToRest(site);
    const before = await directory.by("employeeNumber");
    expect(before[1].dn).toBe(`uid=alee,ou=Sales\\2C East\\2Bou\\3Dx,ou=staff,${PEOPLE}`);
    expect(before[2]).toMatchObject({
      dn: `cn=Bo Roy,ou=temps,${PEOPLE}`,
      manager: [before[1].dn],
    });

    await site.csv(rows.map((row) => as("Légal", row)));
    await runToRest(site);
    expect(await directory.by("employeeNumber")).toMatchObject({
      1: { dn: `uid=alee,ou=Légal,ou=staff,${PEOPLE}`, entryUUID: before[1].entryUUID },
      2: { dn: `cn=Bo Roy,ou=Légal,ou=staff,${PEOPLE}`, entryUUID: before[2].entryUUID },
    });
  });

  it("keep an account where it is when a rule aborts its move", async () => {
    const parent = { expr: `"ou=" + title + ",${PEOPLE}"` };
    const accounts = {
      provision: { rdn: "uid", parent, createParents: true },
      rules: [{ on: "export", when: 'title == "" && changed("title")', abort: true }],
    };
    const { site, directory } = await company([ann], { accounts });
    for (const row of [ann, as("", ann), as("", { ...ann, LastName: "Novak" })]) {
      await site.csv([row]);
      await runToRest(site);
    }
    expect(await directory.accounts()).toMatchObject([
      { dn: `uid=alee,ou=Clerk,${PEOPLE}`, sn: ["Novak"] },
    ]);
  });

  it("fail only those for whom they give no whole name", async () => {
    const parent = { expr: `"ou=" + title + ",${PEOPLE}"` };
    const provision = [{ when: 'title != "Temp"', rdn: "uid", parent, createParents: true }];
    const rows = [ann, as("Temp", bo), as("", cy)];
    const { site, directory } = await company(rows, { accounts: { provision } });
    expect(await site.run()).toMatchObject({ inbox: { error: 2 } });
    expect((await site.inbox()).map(({ summary }) => summary).sort()).toEqual([
      "Bo Roy (hr 2): no rule under `provision` gives it a name",
      `Cy Kim (hr 3): a part of its parent ou=,${PEOPLE} has no value`,
    ]);
    expect(await directory.accounts()).toMatchObject([{ dn: `uid=alee,ou=Clerk,${PEOPLE}` }]);
  });
});

describe.skipIf(!hasSlapd)("a join rule", () => {
  it("computes its key, and finds only those who meet its filter and its condition", async () => {
    const join = [
      { employeeId: "employeeNumber" },
      {
        mail: { expr: 'uid + "@example.test"' },
        filter: "(employeeType=staff)",
        when: 'title != "Temp"',
      },
    ];
    const staff = { employeeType: "Staff" };
    const existing = account("e1", staff) + account("e2") + account("e3", staff);
    const { site, directory } = await company([ann, bo, as("Temp", cy)], {
      existing,
      accounts: { join },
    });
    await runToRest(site);
    expect(await directory.by("employeeNumber")).toMatchObject({
      1: { uid: ["e1"] },
      2: { uid: ["broy"] },
      3: { uid: ["ckim"] },
    });
  });
});

describe("a join rule with a filter", () => {
  it("links as soon as either side comes to meet it", async () => {
    const { site, sync } = await badgeOffice({ badges: { export: { Desk: "desk" } } });
    const join = [
      {
        employeeId: { expr: 'Who.extract("[0-9]+")' },
        filter: "(State=live)",
        when: 'title != "Temp"',
      },
    ];
    const person = { anchor: "Desk", join, import: { desk: "Desk" } };
    site.file.connectors.desks = { kind: "csv", path: "desks.csv", objects: { person } };
    await site.write("desks.csv", "Desk,Who,State\nA,E-1,draft\nB,E-2,live\n");
    expect(await sync([ann, as("Temp", bo)])).toMatchObject({ 1: { Desk: "" }, 2: { Desk: "" } });

    await site.write("desks.csv", "Desk,Who,State\nA,E-1,live\nB,E-2,live\n");
    expect(await sync([ann, bo])).toMatchObject({ 1: { Desk: "A" }, 2: { Desk: "B" } });
  });
});

describe.skipIf(!hasSlapd)("an operational attribute", () => {
  it("flows when it is named", async () => {
    const [source, target] = await Promise.all([openDirectory(account("ann")), openDirectory()]);
    const site = await openSite(mirror(source, target));
    const { source: from, target: to } = site.file.connectors;
    from.objects.person.import = { ...from.objects.person.import, version: "entryCSN" };
    to.objects.person.export = { ...to.objects.person.export, description: "version" };
    await runToRest(site);

    await source.write(modify(`uid=ann,${PEOPLE}`, { roomNumber: "7" }));
    await runToRest(site);
    const [{ entryCSN }] = await source.search(PEOPLE, "(uid=ann)", "entryCSN");
    expect(await target.accounts()).toMatchObject([{ description: entryCSN }]);
  });
});

describe("an attribute of a referenced identity", () => {
  const boss = { expr: 'ref("manager", "sn")' };
  const under = (ManagerID, row) => ({ ...row, ManagerID });

  it("follows when that person arrives, changes, is replaced and leaves", async () => {
    const { sync } = await badgeOffice({ badges: { export: { Boss: boss } } });
    const bossOfAnn = async (rows) => (await sync(rows))[1].Boss;
    expect(await bossOfAnn([under("2", ann)])).toBe("");
    expect(await bossOfAnn([under("2", ann), under("1", bo)])).toBe("Roy");
    expect(await bossOfAnn([under("2", ann), { ...bo, LastName: "Novak" }])).toBe("Novak");
    expect(await bossOfAnn([under("3", ann), bo, cy])).toBe("Kim");
    expect(await bossOfAnn([under("3", ann), bo])).toBe("");
  });

  it("can decide who gets an account, and is there when the account is made", async () => {
    const { sync } = await badgeOffice({
      badges: {
        scope: { export: 'ref("manager", "title") == "Boss"' },
        export: { Sponsor: { ...boss, once: true } },
      },
    });
    const rows = (first, second) => [under("2", ann), as(first, under("3", bo)), as(second, cy)];
    expect(await sync(rows("Boss", "Clerk"))).toEqual({
      1: { Name: "Lee", Title: "Clerk", Sponsor: "Roy" },
    });
    expect(await sync(rows("Clerk", "Boss"))).toEqual({
      2: { Name: "Roy", Title: "Clerk", Sponsor: "Kim" },
    });
  });
});

describe("the module", () => {
  const module = `
    export function shout(text: string): string {
      if (text === "Bad") throw new Error("no such word");
      return text.toUpperCase();
    }
    export const onTheWayIn = ({ source, flowed }) => ({ sn: shout(flowed.first("sn")) + source.first("Suffix") });
    export const onTheWayOut = ({ source, flowed }) => ({ Name: shout(flowed.first("Name")) + source.first("suffix") });
  `;
  const suffix = { import: { suffix: "Suffix" } };

  it.each([
    ["function on the way in", { hr: { import: { sn: { expr: "shout(LastName) + Suffix" } } } }],
    [
      "function on the way out",
      { hr: suffix, badges: { export: { Name: { expr: "shout(sn) + suffix" } } } },
    ],
    ["script on the way in", { hr: { script: { import: "onTheWayIn", reads: ["Suffix"] } } }],
    ["script on the way out", { hr: suffix, badges: { script: { export: "onTheWayOut" } } }],
  ])("has a %s that fails one object alone, until its data is mended", async (_, rules) => {
    const { site, sync, read } = await badgeOffice({ ...rules, module });
    const rows = (Suffix, ...names) =>
      names.map((name, index) => employee(index + 1, "A", name, { Suffix }));
    await sync(rows("", "Lee", "Roy"));

    await site.csv(rows("!", "Lee", "Bad", "Bad"));
    expect(await site.run()).toMatchObject({ status: "attention", inbox: { error: 2 } });
    expect((await site.inbox())[0].summary).toContain("no such word");
    expect(Object.values(await read()).map(({ Name }) => Name)).toEqual(["LEE!", "ROY"]);

    expect(await sync(rows("!", "Lee", "Roy", "Kim"))).toMatchObject({
      2: { Name: "ROY!" },
      3: { Name: "KIM!" },
    });
  });

  it("takes effect on everyone when it is edited", async () => {
    const { site, sync } = await badgeOffice({
      module,
      badges: { export: { Name: { expr: "shout(sn)" } } },
    });
    await sync([ann]);
    await site.write("rules.ts", module.replace("toUpperCase", "toLowerCase"));
    expect((await sync([ann]))[1].Name).toBe("lee");
  });
});
