import { describe, expect, it } from "vitest";
import { employee, staff } from "../kit/company.js";
import { bothHomes } from "../kit/homes.js";
import { office } from "../kit/office.js";
import { GROUPS, hasSlapd } from "../kit/slapd.js";
import { syncedCompany } from "../kit/story.js";

const rows = staff(40).map((row) => ({ ...row, ManagerID: "", Status: "active", Team: "Sales" }));
const withFirst = (count, change, all = rows) =>
  all.map((row, index) => (index < count ? { ...row, ...change } : row));

/** Forty people with accounts in an LDIF file. `edit` changes the topology before the first run. */
async function staffed(edit, first = rows) {
  const { site, entries } = await office(first, { hr: { scope: undefined }, accounts: {} });
  const { hr, directory } = site.file.connectors;
  edit?.({
    file: site.file,
    directory,
    people: hr.objects.person,
    accounts: directory.objects.person,
  });
  await site.run();
  async function feed(next) {
    if (next) await site.csv(next);
    await site.run();
    return site.inbox();
  }
  return { site, entries, feed };
}

describe.skipIf(!hasSlapd).each(bothHomes())("a bad feed, on %s", (_, home) => {
  it("is held with its cause, size and a sample, while real leavers lose their accounts", async () => {
    const { site, directory } = await syncedCompany(rows.slice(0, 16), {
      hr: { scope: { import: 'Status == "active"' } },
      accounts: { brake: { overwritten: 1 } },
      home: await home(),
    });
    const bad = withFirst(12, { Status: "" }, withFirst(15, { Title: "#N/A" }).slice(0, 15));
    await site.csv(bad);
    await site.run();
    const holds = Object.fromEntries((await site.inbox()).map((item) => [item.hazard, item]));
    expect(holds).toMatchObject({
      excluded: { connector: "hr", count: 12, cause: "that is over the limit of 10" },
      overwritten: { connector: "directory", count: 3, cause: "that is over the limit of 1" },
    });
    expect(holds.excluded.sample[0]).toBe("1000: Ann Lee (hr 1000)");
    expect(holds.overwritten.sample[0]).toMatch(/^uid=.*: title Clerk → #N\/A$/);
    expect(await directory.entries("(title=Clerk)")).toHaveLength(15);

    await site.csv(bad.with(14, { ...bad[14], Status: "left" }));
    await site.run();
    expect(await directory.entries("(title=Clerk)")).toHaveLength(14);
    expect(await site.inbox()).toContainEqual(expect.objectContaining({ id: holds.excluded.id }));
  });
});

describe("a limit in the file", () => {
  it.each([
    [3, 3, 4],
    ["50%", 20, 21],
    [0, 0, 1],
  ])("of %s lets %i pass and holds %i", async (cleared, passing, held) => {
    const { site, feed } = await staffed(({ directory }) =>
      Object.assign(directory, { brake: { cleared } }),
    );
    expect(await feed(withFirst(held, { Title: "" }))).toMatchObject([{ count: held }]);
    expect((await site.inbox())[0].sample[0]).toMatch(/: title loses Clerk$/);
    expect(await feed(withFirst(passing, { Title: "" }))).toEqual([]);
  });

  it("is the object's before the connector's, and off still holds an empty source", async () => {
    const { feed, entries } = await staffed(({ file, people, accounts }) => {
      file.connectors.hr.brake = { gone: 1 };
      people.brake = { gone: "off" };
      accounts.brake = { deleted: "off" };
    });
    expect(await feed(rows.slice(39))).toEqual([]);
    expect(await entries()).toHaveLength(1);
    expect(await feed([employee("", "No", "Anchor")])).toContainEqual(
      expect.objectContaining({ hazard: "gone" }),
    );
  });

  it.each(["approved", "lifted"])("on creations holds them until it is %s", async (how) => {
    const { site, feed, entries } = await staffed(({ accounts }) =>
      Object.assign(accounts, { brake: { created: 5 } }),
    );
    const [item] = await feed(rows.slice(1));
    expect([item, await entries()]).toMatchObject([{ hazard: "created", count: 39 }, []]);

    if (how === "approved") await site.approve(item);
    else site.file.connectors.directory.objects.person.brake = undefined;
    expect(await feed()).toEqual([]);
    expect(await entries()).toHaveLength(39);
  });
});

describe("the brake", () => {
  it("counts a list of values that shrinks, and under a limit one that is replaced", async () => {
    const { feed } = await staffed(
      ({ people, accounts }) => {
        people.import.roles = { expr: 'Team.split(" ")' };
        Object.assign(accounts.export, { ou: "roles", o: { from: "roles", merge: true } });
        accounts.brake = { overwritten: 70 };
      },
      withFirst(40, { Team: "a b" }),
    );
    expect(await feed(withFirst(40, { Team: "a" }))).toMatchObject([
      { hazard: "cleared", count: 80 },
    ]);
    expect(await feed(withFirst(40, { Team: "c d" }))).toMatchObject([
      { hazard: "overwritten", count: 80 },
    ]);
  });

  const inTeams = rows.map((row, index) => ({ ...row, Team: `T${index % 20}` }));
  const teams =
    (dropEmpty) =>
    ({ file, people, directory }) => {
      people.import.team = "Team";
      const teams = {
        of: "person",
        by: "team",
        dropEmpty,
        import: { cn: "name", member: "members" },
      };
      file.metaverse.group = { attributes: { member: { ref: "person" } }, computed: { teams } };
      const provisioning = { provision: { rdn: "cn" }, deprovision: "delete" };
      const flows = { cn: "cn", member: "member" };
      directory.objects.group = {
        base: GROUPS,
        objectClass: "groupOfNames",
        ...provisioning,
        export: flows,
      };
    };

  it("keeps a held removal of members held when the same group loses one more", async () => {
    const large = rows.map((row, index) => ({ ...row, Team: `T${index % 4}` }));
    const { feed } = await staffed(teams(false), large);
    expect(await feed(withFirst(20, { Team: "" }, large))).toMatchObject([{ count: 20 }]);
    expect(await feed(withFirst(21, { Team: "" }, large))).toMatchObject([{ count: 21 }]);
  });

  it("asks once where approved leavers empty computed groups, but holds those that a bad column empties", async () => {
    const { site, feed, entries } = await staffed(teams(true), inTeams);
    expect(await feed(withFirst(40, { Team: "" }))).toMatchObject([
      { connector: "teams", count: 20 },
    ]);
    expect(await feed(inTeams)).toEqual([]);
    await site.approve((await feed(inTeams.filter((_, index) => index % 20 < 5)))[0]);
    expect(await feed()).toEqual([]);
    expect(await entries()).toHaveLength(15);
  });
});
