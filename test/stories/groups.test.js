import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { expectAtRest, recordedRun } from "../kit/at-rest.js";
import { dnOf, group, numbered, people, person, twoTrees } from "../kit/groups.js";
import { DISABLE } from "../kit/office.js";
import { counts } from "../kit/site.js";
import { ACCESS_LOG, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";

const EVERYONE = people(["ann", "bo", "cy"]);
const REFINT = {
  global: ["moduleload refint"],
  database: ["overlay refint", "refint_attributes member"],
};

const addMember = (cn, name) =>
  `dn: ${dnOf(cn)}\nchangetype: modify\nadd: member\nmember: ${dnOf(name)}\n\n`;

/** What each modify did to `member`, as the server has logged it. */
async function loggedEdits(directory) {
  const log = await directory.search(ACCESS_LOG, "(&(reqType=modify)(reqResult=0))", "reqMod");
  return log.map(({ reqMod }) =>
    reqMod.flatMap((line) => line.match(/^member:(.*)/)?.[1].trim() ?? []).sort(),
  );
}

describe("groups that contain each other", () => {
  const RING = group("A", ["ann", "B"]) + group("B", ["bo", "C"]);

  it.skipIf(!hasSlapd)("arrive whole in one run, and lose a group that is deleted", async () => {
    const { site, sync, groups } = await twoTrees({ servers: { target: {} } });
    await sync(EVERYONE + RING + group("C", ["A", "C"]));
    expect(await groups()).toEqual({ A: ["B", "ann"], B: ["C", "bo"], C: ["A", "C"] });
    await expectAtRest(site);

    await sync(EVERYONE + RING);
    expect(await groups()).toEqual({ A: ["B", "ann"], B: ["bo"] });
  });

  it("flatten to their people, and follow a change at any depth", async () => {
    const { site, sync, groups } = await twoTrees({ members: { flatten: true } });
    const all = ["ann", "bo", "cy"];
    await sync(EVERYONE + RING + group("C", ["cy", "ann", "A", "C"]));
    expect(await groups()).toEqual({ A: all, B: all, C: all });
    await expectAtRest(site);

    await sync(EVERYONE + RING + group("C", []));
    expect(await groups()).toEqual({ A: ["ann", "bo"], B: ["bo"], C: [""] });
    await sync(EVERYONE + group("A", ["ann", "B"]) + group("C", ["cy"]));
    expect(await groups()).toEqual({ A: ["ann"], C: ["cy"] });
    await sync(EVERYONE + RING + group("C", ["cy"]));
    expect(await groups()).toEqual({ A: all, B: ["bo", "cy"], C: ["cy"] });
    await expectAtRest(site);
  });
});

describe.skipIf(!hasSlapd)("members in a directory", () => {
  it("are written one at a time, and the placeholder comes and goes in the same modify", async () => {
    const { site, target, sync } = await twoTrees({ servers: { target: { accessLog: true } } });
    for (const names of [[], ["ann"], ["ann", "bo"], ["bo"], ["cy"], []]) {
      await sync(EVERYONE + group("Staff", names));
      const [{ attributes }] = (await site.dump()).filter(({ type }) => type === "group");
      expect(attributes.members ?? []).toHaveLength(names.length);
    }
    const [ann, bo, cy] = ["ann", "bo", "cy"].map(dnOf);
    expect(await loggedEdits(target)).toEqual([
      [`+ ${ann}`, "-"],
      [`+ ${bo}`],
      [`- ${ann}`],
      [`+ ${cy}`, `- ${bo}`],
      ["+", `- ${cy}`],
    ]);
    await expectAtRest(site);
  });

  it("are the same in any case, spacing, escaping or order", async () => {
    const ana = `uid=Reyes\\, Ana,${PEOPLE}`;
    const names = { objectClass: "inetOrgPerson", uid: "Reyes, Ana", cn: "Ana", sn: "Reyes" };
    const everyone = EVERYONE + record(ana, { ...names, description: "ana" });
    const { site, sync } = await twoTrees({
      servers: { target: {} },
      existing: everyone + group("Staff", [`UID=BO,OU=People,${SUFFIX}`, ana, "ann"]),
    });
    const spellings = [`UID = Ann , ou=PEOPLE,${SUFFIX}`, "bo", `uid=reyes\\2c ana,${PEOPLE}`];
    expect(await sync(everyone + group("Staff", spellings))).toMatchObject({ writes: [] });
    await expectAtRest(site);
  });

  it("may have been added or removed by someone else just before our write", async () => {
    const { site, target, sync, groups } = await twoTrees({ servers: { target: {} } });
    await sync(EVERYONE + group("Staff", ["ann"]));
    await site.write("source.ldif", EVERYONE + group("Staff", ["bo", "cy"]));
    const wrap = (connector) => ({
      async write(...batch) {
        await target.write(modify(dnOf("Staff"), { member: dnOf("bo").toUpperCase() }));
        return connector.write(...batch);
      },
    });

    expect(await site.run({ wrap })).toMatchObject({ status: "ok" });
    expect((await target.entries("(cn=Staff)"))[0].member).toHaveLength(2);
    expect((await groups()).Staff).toContain("cy");
    await expectAtRest(site);
  });

  it.each([
    ["leaves references to us", {}],
    ["mends references itself", REFINT],
  ])("follow renames and deletes in a target that %s", async (_, options) => {
    const { site, target, sync, groups } = await twoTrees({ servers: { target: options } });
    const ids = async () => (await target.entries()).map(({ entryUUID }) => entryUUID[0]).sort();
    await sync(people(["ann", "bo"]) + group("Staff", ["ann", "bo"]) + group("All", ["Staff"]));
    const before = await ids();
    const anna = person("anna", { description: "ann" });
    const crew = group("Crew", ["anna", "bo"], { description: "Staff" }) + group("All", ["Crew"]);

    await sync(anna + person("bo") + crew);
    expect(await groups()).toEqual({ Crew: ["anna", "bo"], All: ["Crew"] });
    expect(await ids()).toEqual(before);
    await sync(anna + crew);
    expect(await groups()).toEqual({ Crew: ["anna"], All: ["Crew"] });
    await expectAtRest(site);
  });

  it("follow an account that is moved in the target, or deleted there and made again", async () => {
    const { site, target, sync } = await twoTrees({ servers: { target: {} } });
    await sync(EVERYONE + group("Staff", ["ann", "bo"]));
    const unit = `ou=east,${PEOPLE}`;
    await target.write(
      record(unit, { objectClass: "organizationalUnit", ou: "east" }) +
        remove(dnOf("bo")) +
        `${rename(dnOf("ann"), "uid=ann").trim()}\nnewsuperior: ${unit}\n`,
    );

    await site.run();
    const [{ member }] = await target.entries("(cn=Staff)");
    expect(member.sort()).toEqual([`uid=ann,${unit}`, dnOf("bo")]);
    await expectAtRest(site);
  });

  it("stay when their unit is renamed in the source, and go when they are deleted there", async () => {
    const { site, sync, groups } = await twoTrees({ servers: { source: { syncprov: true } } });
    const unit = record(`ou=east,${PEOPLE}`, { objectClass: "organizationalUnit", ou: "east" });
    const inUnit = (ou) => `uid=di,ou=${ou},${PEOPLE}`;
    const di = record(inUnit("east"), {
      objectClass: "inetOrgPerson",
      uid: "di",
      cn: "D",
      sn: "D",
    });
    await sync(EVERYONE + unit + di + group("Staff", [inUnit("east")]));

    const moved = rename(`ou=east,${PEOPLE}`, "ou=west");
    const { writes } = await sync(moved + modify(dnOf("Staff"), { member: inUnit("west") }));
    expect(writes).toEqual([]);
    await sync(remove(inUnit("west")));
    expect(await groups()).toEqual({ Staff: [""] });
    await expectAtRest(site);
  });

  it.each([
    ["go", {}, ["ann"], [""]],
    ["stay with keepUnmanaged", { keepUnmanaged: true }, ["ann", "robot"], ["robot"]],
  ])(
    "that we do not manage %s, and a stranger's group is left alone",
    async (_, members, some, none) => {
      const { site, target, sync, groups } = await twoTrees({
        members,
        servers: { target: {} },
        existing: people(["robot", "bo"]) + group("Staff", ["robot", "bo"]) + group("Own", ["bo"]),
      });
      await sync(EVERYONE + group("Staff", ["ann"]));
      await target.write(addMember("Staff", "cy"));
      await site.run();
      expect(await groups()).toEqual({ Staff: some, Own: ["bo"] });
      await expectAtRest(site);

      await sync(person("cy") + group("Staff", ["ann"]));
      expect(await groups()).toEqual({ Staff: none, Own: ["bo"] });
      await expectAtRest(site);
    },
  );
});

describe("a membership", () => {
  it("that was kept as unmanaged goes when its account is adopted", async () => {
    const { site, sync, groups } = await twoTrees({
      members: { keepUnmanaged: true },
      existing: person("di") + group("Staff", ["di"]),
    });
    await sync(EVERYONE + group("Staff", ["ann"]));
    await sync(EVERYONE + person("di") + group("Staff", ["ann"]));
    expect(await groups()).toEqual({ Staff: ["ann"] });
    await expectAtRest(site);
  });

  it.each(["source", "target"])(
    "follows its member into and out of the %s's scope",
    async (side) => {
      const { site, sync, groups } = await twoTrees({ accounts: DISABLE });
      const direction = side === "source" ? "import" : "export";
      site.file.connectors[side].objects.person.scope = { [direction]: 'title != "away"' };
      for (const title of ["away", "here", "away", "here"]) {
        await sync(person("ann") + person("bo", { title }) + group("Staff", ["ann", "bo"]));
        expect(await groups()).toEqual({ Staff: title === "here" ? ["ann", "bo"] : ["ann"] });
      }
      await expectAtRest(site);
    },
  );

  it.each([
    ["deleted", {}],
    ["disabled, out of a flattened group", { accounts: DISABLE, members: { flatten: true } }],
    ["kept", { accounts: { deprovision: "keep" }, members: { keepUnmanaged: true } }],
  ])("goes with the one approval for leavers who are %s", async (_, options) => {
    const { site, sync, groups } = await twoTrees(options);
    const [uids, stayers] = [numbered(30), numbered(10)];
    const teams = (names) => group("Staff", names) + group("Late", names.slice(10));
    await sync(people(uids) + teams(uids) + group("All", ["Staff"]));
    await site.write("source.ldif", people(stayers) + teams(uids) + group("All", ["Staff"]));
    expect(await recordedRun(site)).toMatchObject({ inbox: { held: 1 }, writes: [] });

    await site.approve((await site.inbox())[0]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await groups()).toMatchObject({ Staff: stayers, Late: [""] });
    await expectAtRest(site);
  });

  it("goes with that approval too if the source has dropped the leavers from its groups", async () => {
    const { site, sync, groups } = await twoTrees();
    const tree = (uids) => people(uids) + group("Staff", uids);
    await sync(tree(numbered(30)));
    await site.write("source.ldif", tree(numbered(10)));
    expect((await recordedRun(site)).writes).toEqual([]);

    await site.approve((await site.inbox()).find(({ connector }) => connector === "source"));
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await groups()).toEqual({ Staff: numbered(10) });
  });

  it("of someone who stays is not covered by the approval for leavers", async () => {
    const { site, sync, groups } = await twoTrees();
    await sync(people(numbered(40)) + group("Staff", numbered(40)));
    await site.write("source.ldif", people(numbered(25)) + group("Staff", numbered(10)));
    await site.run();
    await site.approve((await site.inbox()).find(({ connector }) => connector === "source"));
    await site.run();

    expect(await site.inbox()).toMatchObject([{ kind: "held", connector: "target" }]);
    expect((await groups()).Staff).toEqual(expect.arrayContaining(numbered(25)));
  });
});

describe("groups in a CSV file", () => {
  const TEAMS = { anchor: "Team", multiValued: { Members: ";" } };

  it("are written with a list in a cell, which follows renames and empties", async () => {
    const { site, sync } = await twoTrees();
    const Members = { from: "members", by: "uid", flatten: true };
    const rules = { ...TEAMS, provision: true, deprovision: "delete" };
    const objects = { group: { ...rules, export: { Team: "cn", Members } } };
    site.file.connectors.target = { kind: "csv", path: "teams.csv", objects };
    await site.write("teams.csv", "Team,Members\n");
    async function teams() {
      const rows = parse(await site.read("teams.csv"), { from: 2 });
      return Object.fromEntries(rows.map(([team, cell]) => [team, cell.split(";").sort()]));
    }
    await sync(EVERYONE + group("A", ["ann", "B"]) + group("B", ["bo"]));
    expect(await teams()).toEqual({ A: ["ann", "bo"], B: ["bo"] });

    await sync(person("anna", { description: "ann" }) + group("A", ["anna", "B"]) + group("B", []));
    expect(await teams()).toEqual({ A: ["anna"], B: [""] });
    await expectAtRest(site);
  });

  it("are read with members by login, one of whom comes later", async () => {
    const { site, sync, groups } = await twoTrees();
    const members = { from: "Members", by: "uid" };
    const objects = { group: { ...TEAMS, project: true, import: { cn: "Team", members } } };
    site.file.connectors.teams = { kind: "csv", path: "teams.csv", objects };
    site.file.metaverse.group.attributes.members.ref = "person";
    await site.write("teams.csv", "Team,Members\nStaff,ANN; di\nEmpty,\n");
    await sync(EVERYONE);
    expect(await groups()).toEqual({ Staff: ["ann"], Empty: [""] });

    const { connectors } = await sync(EVERYONE + person("di"));
    expect(connectors.target.exported).toEqual(counts({ added: 1, modified: 1 }));
    expect(await groups()).toEqual({ Staff: ["ann", "di"], Empty: [""] });
    await expectAtRest(site);
  });
});
