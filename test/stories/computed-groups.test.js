import { describe, expect, it } from "vitest";
import { expectAtRest, recordedRun } from "../kit/at-rest.js";
import { accountRules, employee, hrFile, staff } from "../kit/company.js";
import { group, groupsIn } from "../kit/groups.js";
import { DISABLE } from "../kit/office.js";
import { counts, openSite } from "../kit/site.js";
import { GROUPS, parseLdif } from "../kit/slapd.js";

describe("groups from HR", () => {
  const inDepartment = (id, name, Department) => employee(id, name, "Lee", { Department, End: "" });
  const [ann, bo, cy] = [
    inDepartment(1, "Ann", "Sales"),
    inDepartment(2, "Bo", "SALES"),
    inDepartment(3, "Cy", "R&D, East"),
  ];

  /** An HR file feeds an LDIF file, with a group for each department. */
  async function departments({ rule, hr, groups: rules, existing = "" } = {}) {
    const flows = { cn: "name", members: "members" };
    const computed = { departments: { of: "person", by: "department", import: flows, ...rule } };
    const objects = {
      person: accountRules(DISABLE),
      group: {
        base: GROUPS,
        objectClass: "groupOfNames",
        join: [{ cn: "cn" }],
        provision: { rdn: "cn" },
        deprovision: "delete",
        export: { cn: "cn", member: "members" },
        ...rules,
      },
    };
    const site = await openSite({
      name: "departments",
      metaverse: {
        person: { attributes: { manager: { ref: "person" } } },
        group: { attributes: { members: { ref: ["person", "group"] } }, computed },
      },
      connectors: {
        hr: hrFile({ ...hr, import: { department: "Department" } }),
        directory: { kind: "ldif", path: "out.ldif", objects },
      },
    });
    await site.write("out.ldif", existing);
    const entries = async () => parseLdif(await site.read("out.ldif"));
    async function sync(rows) {
      await site.csv(rows);
      expect(await site.run()).toMatchObject({ status: "ok" });
      return groupsIn(await entries());
    }
    return { site, sync, entries };
  }

  it.each([
    [false, { "R&D, East": [""] }],
    [true, {}],
  ])(
    "are computed whatever the case, and follow movers, with dropEmpty: %s",
    async (dropEmpty, emptied) => {
      const existing = group("Sales", ["nobody"]);
      const { site, sync } = await departments({ rule: { dropEmpty }, existing });
      const first = { Sales: ["alee", "blee"], "R&D, East": ["clee"] };
      await sync([ann]);
      expect(await sync([ann, bo, cy])).toEqual(first);
      await expectAtRest(site);

      const moved = [ann, { ...bo, Department: "" }, { ...cy, Department: "sales" }];
      expect(await sync(moved)).toEqual({ Sales: ["alee", "clee"], ...emptied });
      await expectAtRest(site);
      expect(await sync([ann, bo, cy])).toEqual(first);
    },
  );

  it("are computed anew when the rule changes, and may have a person in several", async () => {
    const { site, sync } = await departments();
    await sync([ann, cy]);
    const rule = site.file.metaverse.group.computed.departments;
    Object.assign(rule, { by: { expr: '[title, "All"]' }, when: 'givenName != "Cy"' });
    const groups = { All: ["alee", "blee"], Clerk: ["alee", "blee"] };
    expect(await sync([ann, bo, cy])).toEqual({ ...groups, Sales: [""], "R&D, East": [""] });

    rule.dropEmpty = true;
    expect(await sync([ann, bo, cy])).toEqual(groups);
    await expectAtRest(site);
  });

  it.each([
    ["are gone from the file", (rows) => rows.slice(20)],
    [
      "reach their end date",
      (rows) => rows.map((row, i) => (i < 20 ? { ...row, End: "2020-01-01" } : row)),
    ],
  ])("lose those who %s with one approval", async (_, change) => {
    const { site, sync, entries } = await departments({
      hr: { scope: { import: { until: "End" } } },
    });
    const rows = staff(30).map((row) => ({ ...row, Department: "Sales", End: "" }));
    await sync(rows);
    await site.csv(change(rows));
    expect((await recordedRun(site)).writes).toEqual([]);

    await site.approve((await site.inbox()).find(({ summary }) => /gone|disable/.test(summary)));
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(groupsIn(await entries()).Sales).toHaveLength(10);
  });

  it("are renamed in place when they are grouped by a code, whose name changes", async () => {
    const cn = { expr: 'lookup("names", name)' };
    const rule = { by: { value: "100" }, import: { cn, members: "members" } };
    const { site, sync } = await departments({ rule });
    site.file.tables = { names: { 100: "Sales" } };
    await sync([ann]);
    site.file.tables.names[100] = "Revenue";

    expect((await site.run()).connectors.directory.exported).toEqual(counts({ renamed: 1 }));
    expect(await sync([ann])).toEqual({ Revenue: ["alee"] });
  });

  it("can name their members by login, as a posixGroup does", async () => {
    const memberUid = { from: "members", by: "login" };
    const { site, sync, entries } = await departments({
      groups: { objectClass: "posixGroup", export: { cn: "cn", memberUid } },
    });
    site.file.connectors.directory.objects.person.import = { login: "uid" };
    const logins = async () => (await entries()).find(({ cn }) => cn[0] === "Sales").memberUid;
    await sync([ann, { ...bo, Department: "Sales" }, cy]);
    expect((await logins()).sort()).toEqual(["alee", "blee"]);

    await sync([cy]);
    expect(await logins()).toBeUndefined();
    await expectAtRest(site);
  });
});
