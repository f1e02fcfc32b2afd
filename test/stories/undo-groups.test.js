import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { dnOf, group, people, person, twoTrees } from "../kit/groups.js";
import { edit, groupDn, holdings, group as peerGroup, peers } from "../kit/peers.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify } from "../kit/story.js";
import { DISABLING, expectHeld, undoRun } from "../kit/undo.js";

const STAFF = ["ann", "bo", "cy", "di"];
const REFINT = {
  global: ["moduleload refint"],
  database: ["overlay refint", "refint_attributes member"],
};
const renamed = (from, to) => person(to, { description: from });

async function sales(options) {
  const trees = await twoTrees(options);
  await trees.sync(people(STAFF) + group("Sales", ["ann", "bo", "cy"]));
  async function feed(ldif, request) {
    await trees.site.write("source.ldif", ldif);
    return trees.site.run(request);
  }
  return { ...trees, feed, members: async () => (await trees.groups()).Sales };
}

describe("an undo of memberships", () => {
  it.each([[{}], [{ merge: true }]])("holds only those members, under %j", async (options) => {
    const { site, feed, members } = await sales({ members: options });
    await undoRun(site, await feed(people(STAFF) + group("Sales", ["ann", "di"])));
    expect(await members()).toEqual(["ann", "bo", "cy"]);
    await expectHeld(site, 1);

    await feed(people([...STAFF, "ed"]) + group("Sales", ["bo", "di", "ed"]));
    expect(await members()).toEqual(["bo", "cy", "ed"]);
    await feed(people([...STAFF, "ed"]) + group("Sales", ["di", "ed"]));
    expect(await members()).toEqual(["cy", "ed"]);

    await site.approve(await expectHeld(site, 1));
    await runToRest(site);
    expect(await members()).toEqual(["di", "ed"]);
  });

  it("follows a kept member who is renamed, and lets go of one who leaves", async () => {
    const { site, feed, members } = await sales({ accounts: DISABLING });
    const badGroup = group("Sales", ["ann"]);
    await undoRun(site, await feed(people(STAFF) + badGroup));

    await feed(people(["ann", "di"]) + renamed("bo", "bob") + badGroup);

    expect(await members()).toEqual(["ann", "bob"]);
    await expectHeld(site, 1);
  });

  it("gives a false leaver their groups back, but not a real one", async () => {
    const { site, feed, members } = await sales({ accounts: DISABLING });
    const bad = await feed(people(["ann", "cy", "di"]) + group("Sales", ["ann"]));
    await feed(people(["ann", "di"]) + group("Sales", ["ann"]));

    const { left } = await undoRun(site, bad);

    expect(left).toEqual([`cn=Sales member: ${dnOf("cy")} is gone, or has left`]);
    expect(await members()).toEqual(["ann", "bo"]);
    await site.approve(await expectHeld(site, 2));
    await runToRest(site);
    expect(await members()).toEqual(["ann"]);
  });

  it.skipIf(!hasSlapd).each([
    ["leaves references alone", {}],
    ["mends references itself", REFINT],
  ])("follows accounts that are renamed back, where the server %s", async (_, target) => {
    const { site, feed, members } = await sales({ servers: { target } });
    const badPeople = renamed("ann", "x") + renamed("bo", "y") + person("cy") + renamed("di", "z");
    /** The overlay has its turn first, so the run has to take Bo out under both names. */
    const wrap = (connector) => ({
      async write(type, changes) {
        const outcomes = await connector.write(type, changes);
        if (target === REFINT && changes.some(({ newDn }) => newDn === dnOf("y")))
          await expect.poll(members, { timeout: 10_000 }).toContain("y");
        return outcomes;
      },
    });
    const bad = await feed(badPeople + group("Sales", ["x", "cy", "z"]), { wrap });

    expect(await undoRun(site, bad)).toMatchObject({ left: [] });

    expect(await members()).toEqual(["ann", "bo", "cy"]);
    await site.approve(await expectHeld(site, 4));
    await site.run();
    await runToRest(site);
    expect(await members()).toEqual(["cy", "x", "z"]);
  });

  it("tells members apart whose names a bad file passed along", async () => {
    const { site, feed, sync, groups } = await sales();
    const lists = (ann, bo, cy) =>
      group("Sales", [ann, bo, cy]) + group("Board", [bo]) + group("Pair", [ann, bo]);
    await sync(people(STAFF) + lists("ann", "bo", "cy"));
    const before = await groups();
    const shifted = renamed("ann", "x") + renamed("bo", "ann") + renamed("cy", "bo") + person("di");

    await undoRun(site, await feed(shifted + lists("x", "ann", "bo")));

    expect(await groups()).toEqual(before);
    await expectHeld(site, 3);
  });

  it("gives a newcomer none of the groups of a leaver who had their name", async () => {
    const { site, feed, members } = await sales();
    const rest = people(["ann", "cy", "di"]) + group("Sales", ["ann", "cy"]);
    const bad = await feed(rest);
    site.file.connectors.source.objects.person.join = [];
    await feed(rest + person("bo", { description: "another" }));

    await undoRun(site, bad);

    expect(await members()).toEqual(["ann", "cy"]);
  });
});

describe.skipIf(!hasSlapd)("an undo between directories that both edit", () => {
  it.each(["latest", "merge"])("restores the copy, not the source (%s)", async (authority) => {
    const entries =
      account("ann", { title: "Clerk" }) + account("bo") + peerGroup("Sales", "ann", "bo");
    const { site, east, west, sync } = await peers(
      { east: entries, west: "" },
      { person: { attributes: { title: { authority } } }, group: {} },
    );
    site.file.metaverse.group.attributes.member.authority = authority;
    await sync();
    await east.write(
      modify(dnOf("ann"), { title: "Bad" }) +
        edit(groupDn("Sales"), "delete", "member", dnOf("bo")),
    );

    await undoRun(site, await sync());

    await expectHeld(site, 2);
    expect(await holdings(east, "title")).toMatchObject({ ann: "Bad" });
    expect(await holdings(west, "title")).toMatchObject({ ann: "Clerk" });
    expect(await holdings(west, "member")).toEqual({ Sales: "ann bo" });

    await east.write(
      modify(dnOf("ann"), { title: "Chief" }) + edit(groupDn("Sales"), "add", "member", dnOf("bo")),
    );
    await runToRest(site);
    expect(await holdings(west, "title")).toMatchObject({ ann: "Chief" });
  });
});
