import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { badgeOffice } from "../kit/badges.js";
import { employee } from "../kit/company.js";
import { account, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { company, modify, remove } from "../kit/story.js";

const ADMINS = `ou=admins,${SUFFIX}`;
const DAY = 24 * 60 * 60_000;

const ann = (more) => employee(1, "Ann", "Lee", { Title: "Admin", ...more });
const bo = (more) => employee(2, "Bo", "Roy", { ManagerID: "1", ...more });
const names = async (directory) => (await directory.accounts()).map(({ dn }) => dn).sort();

function adminRules(rules = {}) {
  return {
    type: "person",
    base: ADMINS,
    objectClass: "inetOrgPerson",
    scope: { export: 'title == "Admin"' },
    join: [{ employeeId: "employeeNumber" }],
    provision: { rdn: "uid" },
    deprovision: "delete",
    ...rules,
    export: {
      uid: { expr: '"adm-" + sn.login()', unique: true },
      cn: "sn",
      sn: "sn",
      employeeNumber: "employeeId",
      manager: "manager",
      ...rules.export,
    },
  };
}

async function withAdmins(rows, { admin, existing = "", ...rules } = {}) {
  const unit = record(ADMINS, { objectClass: "organizationalUnit", ou: "admins" });
  const story = await company(rows, { ...rules, existing: unit + existing });
  story.site.file.connectors.directory.objects.admin = adminRules(admin);
  await runToRest(story.site);
  return story;
}

describe.skipIf(!hasSlapd)("a further kind of account", () => {
  const [ALEE, BROY] = [`uid=alee,${PEOPLE}`, `uid=broy,${PEOPLE}`];
  const ADM_LEE = `uid=adm-lee,${ADMINS}`;

  it("has its own scope and joins, and references point to the main one", async () => {
    const existing = account("root2", { employeeNumber: "2" }, ADMINS);
    const rows = [ann(), bo({ Title: "Admin" }), employee(3, "Cy", "Kim")];
    const { site, directory } = await withAdmins(rows, { existing });
    const found = await directory.by("uid");
    expect(Object.keys(found).sort()).toEqual(["adm-lee", "alee", "broy", "ckim", "root2"]);
    expect(found).toMatchObject({ broy: { manager: [ALEE] }, root2: { manager: [ALEE] } });

    await directory.write(remove(ADM_LEE));
    await runToRest(site);
    expect(await names(directory)).toContain(ADM_LEE);
  });

  it("has its own life cycle", async () => {
    const accounts = { deprovision: "disable", disabled: { employeeType: "former" } };
    const admin = { deprovision: "disable", disabled: { description: "off" }, deleteAfter: "1d" };
    const { site, directory } = await withAdmins([ann(), bo()], { accounts, admin });
    await site.csv([ann({ Title: "Clerk" }), bo()]);
    await runToRest(site);
    const demoted = await directory.by("uid");
    expect(demoted).toMatchObject({
      "adm-lee": { description: ["off"] },
      broy: { manager: [ALEE] },
    });
    expect(demoted.alee.employeeType).toBeUndefined();

    site.clock += DAY;
    await runToRest(site);
    expect(await names(directory)).toEqual([ALEE, BROY]);

    await site.csv([ann({ LastName: "Novak" }), bo()]);
    await runToRest(site);
    expect(await names(directory)).toEqual([ADM_LEE, ALEE, BROY]);

    await site.csv([bo()]);
    await runToRest(site);
    expect(await directory.by("uid")).toMatchObject({
      alee: { employeeType: ["former"] },
      "adm-lee": { description: ["off"] },
    });
  });

  it("shares a base by filters, and never a unique value", async () => {
    const accounts = { filter: "(!(employeeType=admin))" };
    const admin = {
      base: PEOPLE,
      filter: "(employeeType=admin)",
      export: {
        uid: { expr: "(givenName.slice(0, 1) + sn).login()", unique: true },
        employeeType: { value: "admin" },
      },
    };
    const { directory } = await withAdmins([ann()], { accounts, admin });
    const found = await directory.by("uid");
    expect(Object.keys(found).sort()).toEqual(["alee", "alee2"]);
    expect(found.alee2.employeeType).toEqual(["admin"]);
  });

  it("can be named after the main one, and give values of its own", async () => {
    const accounts = { import: { login: "uid" }, export: { description: "adminLogin" } };
    const admin = {
      import: { adminLogin: "uid" },
      scope: { export: 'title == "Admin" && login != ""' },
      export: { uid: { expr: 'login + "-adm"', unique: true } },
    };
    const { directory } = await withAdmins([ann()], { accounts, admin });
    expect(await directory.by("uid")).toMatchObject({
      alee: { description: ["alee-adm"] },
      "alee-adm": {},
    });
  });

  it("can be added to a running topology, and is only forgotten when it is taken out", async () => {
    const existing = record(ADMINS, { objectClass: "organizationalUnit", ou: "admins" });
    const { site, directory } = await company([ann(), bo()], { existing });
    await runToRest(site);
    site.file.connectors.directory.objects.admin = adminRules();
    await runToRest(site);
    expect(await names(directory)).toEqual([ADM_LEE, ALEE, BROY]);

    site.file.connectors.directory.objects.admin = undefined;
    await site.run();
    const [item] = await site.inbox();
    expect(item).toMatchObject({ kind: "held", sample: [`${ADM_LEE}: Ann Lee (hr 1)`] });
    await site.approve(item);
    await runToRest(site);
    expect(await names(directory)).toEqual([ADM_LEE, ALEE, BROY]);
  });
});

describe("a reference by an attribute", () => {
  const byMail = { import: { manager: { from: "ManagerID", by: "mail" } } };
  const boss = { export: { Boss: "manager" } };

  it("is read in any case, once exactly one person has that value", async () => {
    const { sync } = await badgeOffice({ hr: byMail, badges: boss });
    const report = bo({ ManagerID: "E1@Example.test" });
    const namesake = employee(3, "Cy", "Kim", { Email: ann().Email });
    expect((await sync([report]))[2].Boss).toBe("");
    expect((await sync([report, ann()]))[2].Boss).toBe("1");
    expect((await sync([report, ann(), namesake]))[2].Boss).toBe("");
    expect((await sync([report, ann({ Email: "new@example.test" }), namesake]))[2].Boss).toBe("3");
    expect((await sync([report, ann({ Email: "new@example.test" })]))[2].Boss).toBe("");
  });

  it("is written for someone with no account there, and follows the value", async () => {
    const badges = {
      scope: { export: 'title != "Admin"' },
      export: { Boss: { from: "manager", by: "mail" } },
    };
    const { sync } = await badgeOffice({ badges });
    expect(await sync([ann(), bo()])).toEqual({
      2: { Name: "Roy", Title: "Clerk", Boss: "e1@example.test" },
    });
    expect((await sync([ann({ Email: "new@example.test" }), bo()]))[2].Boss).toBe(
      "new@example.test",
    );
    expect((await sync([bo()]))[2].Boss).toBe("");
  });

  it.skipIf(!hasSlapd)(
    "can be a login that the same run has chosen, and be edited there",
    async () => {
      const byLogin = (from) => ({ from, by: "login" });
      const accounts = {
        import: { login: "uid", manager: byLogin("description") },
        export: { description: byLogin("manager") },
      };
      const attributes = { manager: { ref: "person", precedence: ["directory"] } };
      const rows = [ann(), bo(), employee(3, "Al", "Lee")];
      const { site, directory } = await company(rows, { accounts, attributes });
      await runToRest(site);
      expect((await directory.by("uid")).broy.description).toEqual(["alee"]);

      await directory.write(modify(`uid=broy,${PEOPLE}`, { description: "alee2" }));
      await runToRest(site);
      expect((await directory.by("uid")).broy.manager).toEqual([`uid=alee2,${PEOPLE}`]);
    },
  );
});
