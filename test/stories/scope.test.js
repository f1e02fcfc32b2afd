import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { badgeOffice } from "../kit/badges.js";
import { employee, staff } from "../kit/company.js";
import { mirror } from "../kit/mirror.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE, record } from "../kit/slapd.js";
import { company, expectSilentRun, modify, syncedCompany } from "../kit/story.js";

const OUTSIDE = `ou=outside,${PEOPLE}`;
const PARTNERS = `ou=partners,${OUTSIDE}`;
const UNITS =
  record(OUTSIDE, { objectClass: "organizationalUnit", ou: "outside" }) +
  record(PARTNERS, { objectClass: "organizationalUnit", ou: "partners" });
const NO_TEMPS = 'title != "Temp"';
const NOT_OUTSIDE = { import: { exclude: { under: OUTSIDE } } };

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy");
const temp = (row) => ({ ...row, Title: "Temp" });
const logins = async (directory) => Object.keys(await directory.by("uid")).sort();

function move(uid, from, to) {
  return `dn: uid=${uid},${from}\nchangetype: modrdn\nnewrdn: uid=${uid}\ndeleteoldrdn: 1\nnewsuperior: ${to}\n\n`;
}

async function twoDirectories(entries, scopes) {
  const [source, target] = await Promise.all([openDirectory(UNITS + entries), openDirectory()]);
  const site = await openSite(mirror(source, target));
  for (const [name, scope] of Object.entries(scopes)) {
    site.file.connectors[name].objects.person.scope = scope;
  }
  await runToRest(site);
  return { site, source, target };
}

describe.skipIf(!hasSlapd)("a scope", () => {
  it.each([
    ["source", "import"],
    ["target", "export"],
  ])(
    "of the %s goes by the most specific place, then by filter and expression",
    async (name, way) => {
      const entries = [
        account("ann"),
        account("robot", { title: "Service" }),
        account("test1"),
        account("root"),
        account("guest", {}, OUTSIDE),
        account("auditor", { title: "Service" }, OUTSIDE),
        account("pat", {}, PARTNERS),
      ];
      const scope = {
        include: [{ under: PEOPLE }, { under: PARTNERS }, { entry: `UID=Auditor, ${OUTSIDE}` }],
        exclude: [
          { under: OUTSIDE },
          { entry: `uid=root,${PEOPLE}` },
          { filter: "(title=serv*)" },
          'uid.matches("^test[0-9]")',
        ],
      };
      const { site, source, target } = await twoDirectories(entries.join(""), {
        [name]: { [way]: scope },
      });
      expect(await logins(target)).toEqual(["ann", "auditor", "pat"]);

      await source.write(
        move("ann", PEOPLE, OUTSIDE) +
          move("guest", OUTSIDE, PARTNERS) +
          modify(`uid=robot,${PEOPLE}`, { title: "Clerk" }),
      );
      await runToRest(site);
      expect(await logins(target)).toEqual(["auditor", "guest", "pat", "robot"]);
    },
  );
});

describe("the scope of imports", () => {
  const hr = { scope: { import: { exclude: [{ filter: "(Title=Temp)" }, { entry: "1029" }] } } };

  it("lets many leave only through the brake, which lets go when they are back", async () => {
    const { site, sync } = await badgeOffice({ hr });
    const rows = staff(30);
    const before = await sync(rows);
    expect(Object.keys(before)).toHaveLength(29);

    expect(await sync(rows.map(temp), "attention")).toEqual(before);
    expect(await site.inbox()).toMatchObject([{ kind: "held", count: 29 }]);
    expect(await sync(rows)).toEqual(before);

    await sync(rows.map(temp), "attention");
    await site.approve((await site.inbox())[0]);
    expect(await sync(rows.map(temp))).toEqual({});
    expect(await sync(rows)).toEqual(before);
  });

  it("can be added to a running topology, and taken away again", async () => {
    const { site, sync } = await badgeOffice();
    const rows = [ann, temp(bo)];
    const before = await sync(rows);

    site.file.connectors.hr.objects.person.scope = hr.scope;
    expect(Object.keys(await sync(rows))).toEqual(["1"]);
    site.file.connectors.hr.objects.person.scope = undefined;
    expect(await sync(rows)).toEqual(before);
  });
});

describe.each([
  ["import", { hr: { scope: { import: "int(Title) < 5" } } }],
  ["export", { badges: { scope: { export: "int(title) < 5" } } }],
])("a scope on %s that cannot be tested", (_, rules) => {
  it("neither admits nor removes anyone", async () => {
    const { site, sync, read } = await badgeOffice(rules);
    const graded = (row, Title) => ({ ...row, Title });
    await sync([graded(ann, "1")]);
    await site.csv([graded(ann, "?"), graded(bo, "?"), graded(employee(3, "Cy", "Kim"), "1")]);
    expect(await site.run()).toMatchObject({ inbox: { error: 2 } });
    expect(Object.keys(await read())).toEqual(["1", "3"]);

    expect(Object.keys(await sync([graded(ann, "9"), graded(bo, "1")]))).toEqual(["2"]);
  });
});

describe.skipIf(!hasSlapd)("an account outside the scope of imports", () => {
  it("is never written, and no second one is made, until it is moved in", async () => {
    const existing = UNITS + account("annie", { employeeNumber: "1" }, OUTSIDE);
    const story = await company([ann], { existing, accounts: { scope: NOT_OUTSIDE } });
    await expectSilentRun(story);
    await runToRest(story.site);

    await story.directory.write(move("annie", OUTSIDE, PEOPLE));
    await runToRest(story.site);
    expect(await story.directory.accounts()).toMatchObject([{ uid: ["annie"], sn: ["Lee"] }]);
  });

  it.each([
    ["found", account("alee", { employeeNumber: "1" })],
    ["made", ""],
  ])("is left alone from when it is moved out, if Rejoin %s it", async (_, entry) => {
    const accounts = { scope: NOT_OUTSIDE };
    const story = await syncedCompany([ann, bo], { existing: UNITS + entry, accounts });
    await story.directory.write(move("alee", PEOPLE, OUTSIDE));
    await story.site.csv([{ ...ann, LastName: "Novak" }, bo]);
    await expectSilentRun(story);
    await story.site.csv([bo]);
    await expectSilentRun(story);
    await runToRest(story.site);

    await story.directory.write(move("alee", OUTSIDE, PEOPLE));
    await runToRest(story.site);
    expect(await logins(story.directory)).toEqual(["broy"]);
  });

  it("is left alone from when someone gives it a mark that excludes it", async () => {
    const accounts = { scope: { import: { exclude: { filter: "(description=hold)" } } } };
    const story = await syncedCompany([ann, bo], { accounts });
    await runToRest(story.site);
    await story.directory.write(modify(`uid=alee,${PEOPLE}`, { description: "hold" }));
    await story.site.csv([bo]);
    await runToRest(story.site);
    expect(await logins(story.directory)).toEqual(["alee", "broy"]);
  });

  it("is kept up if Rejoin itself made it there", async () => {
    const provision = { rdn: "uid", parent: { value: OUTSIDE } };
    const accounts = { scope: NOT_OUTSIDE, provision };
    const { site, directory } = await syncedCompany([ann, bo], { existing: UNITS, accounts });
    await site.csv([{ ...ann, LastName: "Novak" }]);
    await runToRest(site);
    expect(await directory.accounts()).toMatchObject([
      { dn: `uid=alee,${OUTSIDE}`, sn: ["Novak"] },
    ]);
  });

  it.each([
    ["found", account("alee", { employeeNumber: "1" })],
    ["made", ""],
  ])("is enabled for a rehire, if disabling put it there and Rejoin %s it", async (_, existing) => {
    const accounts = {
      scope: { import: { exclude: { filter: "(employeeType=former)" } } },
      deprovision: "disable",
      disabled: { employeeType: "former" },
    };
    const { site, directory } = await syncedCompany([ann, bo], { existing, accounts });
    await site.csv([bo]);
    await runToRest(site);
    await site.csv([ann, bo]);
    await runToRest(site);
    expect((await directory.by("employeeNumber"))[1].employeeType).toBeUndefined();
  });
});

describe.skipIf(!hasSlapd).each(["auxiliary", "transient"])("the scope of exports, %s", (way) => {
  it("disables the account of one who leaves it, and gives the same one back", async () => {
    const accounts = {
      scope: { export: NO_TEMPS },
      deprovision: "disable",
      disabled: { employeeType: "former" },
    };
    const cy = employee(3, "Cy", "Kim", { ManagerID: "1" });
    const { site, directory } = await company([ann, temp(bo), cy], { accounts });
    site.file.connectors.directory.reverseJoin = way;
    await runToRest(site);
    const before = await directory.by("uid");
    expect(Object.keys(before).sort()).toEqual(["alee", "ckim"]);

    await site.csv([temp(ann), bo, cy]);
    await runToRest(site);
    const during = await directory.by("uid");
    expect(during).toMatchObject({ alee: { employeeType: ["former"] }, broy: {} });
    expect(during.ckim.manager).toBeUndefined();

    await site.csv([ann, bo, cy]);
    await runToRest(site);
    expect(await directory.by("uid")).toMatchObject({ alee: before.alee, ckim: before.ckim });
    expect((await directory.by("uid")).alee.employeeType).toBeUndefined();
  });
});

describe.skipIf(!hasSlapd)("the scope of exports", () => {
  it("leaves alone the account of someone who has never been in it", async () => {
    const existing =
      account("annie", { employeeNumber: "1" }) + account("bob", { employeeNumber: "2" });
    const accounts = { scope: { export: NO_TEMPS } };
    const story = await company([temp(ann), temp(bo)], { existing, accounts });
    await expectSilentRun(story);
    await story.site.csv([ann]);
    await runToRest(story.site);
    expect(await story.directory.by("uid")).toMatchObject({
      annie: { sn: ["Lee"] },
      bob: { sn: ["bob"] },
    });

    await story.site.csv([temp(ann)]);
    await runToRest(story.site);
    expect(await logins(story.directory)).toEqual(["bob"]);
  });

  it("is left by a delete, whose rules see the old values", async () => {
    const rules = [
      { on: "export", when: 'event() == "delete" && old("title") == "Boss"', abort: true },
    ];
    const { sync } = await badgeOffice({ badges: { rules, scope: { export: NO_TEMPS } } });
    await sync([{ ...ann, Title: "Boss" }, bo]);
    expect(Object.keys(await sync([temp(ann), temp(bo)]))).toEqual(["1"]);
  });

  it("deprovisions through the brake when it is added to a running topology", async () => {
    const rows = staff(30).map((row, index) => (index < 15 ? temp(row) : row));
    const story = await syncedCompany(rows);
    const { site, directory } = story;
    const before = await logins(directory);

    site.file.connectors.directory.objects.person.scope = { export: NO_TEMPS };
    await expectSilentRun(story);
    const [item] = await site.inbox();
    expect(item).toMatchObject({ kind: "held", count: 15 });
    await site.approve(item);
    await runToRest(site);
    expect(await directory.accounts()).toHaveLength(15);

    site.file.connectors.directory.objects.person.scope = undefined;
    await runToRest(site);
    expect(await logins(directory)).toEqual(before);
  });
});
