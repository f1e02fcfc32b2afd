import { describe, expect, it } from "vitest";
import { VALUES_IN_A_WRITE } from "../../functions/engine/accounts/members.ts";
import { MANY_REFERENCES } from "../../functions/engine/follow-up/consequences.ts";
import { expectAtRest, recordedRun } from "../kit/at-rest.js";
import { dnOf, group, numbered, people, person, twoTrees } from "../kit/groups.js";
import { hasSlapd } from "../kit/slapd.js";

describe("a group so large that its members' names are remembered", () => {
  const crowd = numbered(MANY_REFERENCES + 10);
  const CROWD = people(crowd);

  it.each([
    ["as it is", {}, "Staff"],
    ["flattened into another", { members: { flatten: true, keepUnmanaged: true } }, "All"],
  ])(
    "heals %s when members come late, are renamed, leave and return",
    async (_, options, watched) => {
      const accounts = { scope: { export: 'title != "away"' } };
      const { site, sync, groups } = await twoTrees({ ...options, accounts });
      const anna = person("anna", { description: "ann" });
      const steps = [
        // Who is in the source, whom the group lists, and whom the target should then list.
        ["", ["ann"], []],
        [person("ann"), ["ann"], ["ann"]],
        [anna, ["anna"], ["anna"]],
        ["", ["anna"], []],
        [anna, ["anna"], ["anna"]],
        [person("anna", { description: "ann", title: "away" }), ["anna"], []],
        [anna, ["anna"], ["anna"]],
        // She is renamed while she is no member, and someone else takes her former name.
        [anna, [], []],
        [person("ann"), [], []],
        [person("ann") + person("anna"), ["ann"], ["ann"]],
        [person("ann") + person("anna"), ["anna"], ["anna"]],
      ];
      for (const [present, listed, expected] of steps) {
        await sync(
          CROWD + present + group("Staff", [...crowd, ...listed]) + group("All", ["Staff"]),
        );
        expect((await groups())[watched]).toEqual([...crowd, ...expected].sort());
      }
      await expectAtRest(site);
    },
  );
});

describe("groups whose members get their accounts in many batches", () => {
  it("are each looked at once afterwards, and not once for each batch", async () => {
    const crowd = numbered(200);
    const names = Array.from({ length: 40 }, (_, index) => `Team${index}`);
    const tuning = { shards: 1, batchSize: 4, writing: undefined };
    const { site, groups } = await twoTrees({ tuning });
    await site.write("source.ldif", people(crowd) + names.map((cn) => group(cn, crowd)).join(""));

    let updates = 0;
    const onProgress = ({ step, subject }, done) => {
      if (step === "update" && subject === "target/group") updates += done;
    };
    await site.run({ runtime: { onProgress } });
    expect(updates).toBe(names.length);
    expect((await groups()).Team39).toEqual(crowd.toSorted());
  });
});

describe.skipIf(!hasSlapd)("a group too large for one write", () => {
  it("is filled in several, changed in one, and emptied in several after one approval", async () => {
    const crowd = numbered(VALUES_IN_A_WRITE + 20);
    const CROWD = people([...crowd, "ann"]);
    const { site, sync, groups } = await twoTrees({ servers: { target: {} } });
    const sizesOf = ({ writes }) =>
      writes
        .filter(({ dn }) => dn === dnOf("Staff"))
        .map(
          ({ set, edits }) =>
            set.member?.length ?? edits.member.add.length - edits.member.remove.length,
        );

    expect(sizesOf(await sync(CROWD + group("Staff", crowd)))).toEqual([VALUES_IN_A_WRITE, 20]);
    expect(sizesOf(await sync(CROWD + group("Staff", [...crowd, "ann"])))).toEqual([1]);
    expect((await groups()).Staff).toEqual([...crowd, "ann"].sort());
    expect((await recordedRun(site)).writes).toEqual([]);

    await site.write("source.ldif", CROWD + group("Staff", []));
    expect(await recordedRun(site)).toMatchObject({ inbox: { held: 1 }, writes: [] });
    await site.approve((await site.inbox())[0]);
    const emptied = await recordedRun(site);
    expect(emptied.status).toBe("ok");
    expect(sizesOf(emptied)).toEqual([-VALUES_IN_A_WRITE, -21]);
    expect(await groups()).toEqual({ Staff: [""] });
  });
});
