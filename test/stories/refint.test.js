import { describe, expect, it } from "vitest";
import { expectAtRest } from "../kit/at-rest.js";
import { dnOf, group, people, twoTrees } from "../kit/groups.js";
import { hasSlapd } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";

const REFINT = {
  sessionLog: 100,
  global: ["moduleload refint"],
  database: ["overlay refint", "refint_attributes member"],
};

describe.skipIf(!hasSlapd)("a source that mends its groups with no trace in its log", () => {
  async function sales() {
    const trees = await twoTrees({ servers: { source: REFINT, target: {} } });
    await trees.sync(people(["ann", "bo"]) + group("Sales", ["ann", "bo"]));
    /** The overlay works in the background. */
    async function change(ldif, members) {
      await trees.source.write(ldif);
      const membersThere = async () => (await trees.source.entries("(cn=Sales)"))[0].member.sort();
      await expect.poll(membersThere).toEqual(members.map(dnOf));
      await trees.site.run();
    }
    return { ...trees, change };
  }

  it("keeps a member who is renamed", async () => {
    const { site, change, groups } = await sales();

    await change(rename(dnOf("ann"), "uid=anne"), ["anne", "bo"]);

    expect(await groups()).toEqual({ Sales: ["anne", "bo"] });
    await expectAtRest(site);
  });

  it("gives a newcomer none of the groups of a leaver who had their name", async () => {
    const { change, groups } = await sales();

    await change(remove(dnOf("ann")), ["bo"]);
    await change(people(["ann"]), ["bo"]);

    expect(await groups()).toEqual({ Sales: ["bo"] });
  });
});

it.skipIf(!hasSlapd)(
  "a member who is renamed and removed at once leaves a target that mends its groups",
  async () => {
    const { site, source, sync, groups } = await twoTrees({
      servers: { source: {}, target: REFINT },
    });
    await sync(people(["ann", "bo"]) + group("Sales", ["ann", "bo"]));
    await source.write(
      rename(dnOf("ann"), "uid=anne") + modify(dnOf("Sales"), { member: dnOf("bo") }),
    );
    /** The overlay has its turn before the next write. */
    const patient = (connector) => ({
      async write(type, changes) {
        const outcomes = await connector.write(type, changes);
        if (changes[0].type === "rename")
          await expect.poll(groups).toEqual({ Sales: ["anne", "bo"] });
        return outcomes;
      },
    });

    await site.run({ wrap: patient });

    expect(await groups()).toEqual({ Sales: ["bo"] });
  },
);
