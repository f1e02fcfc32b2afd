import { describe, expect, it } from "vitest";
import { racedWrites } from "../../functions/connectors/ldap/changes/races.ts";
import { getReadState } from "../../functions/store/records/reads.ts";
import { planFullReads } from "../../functions/workflow/poll/after-load.ts";
import { dnOf, logins } from "../kit/ldap-connector.js";
import { mirror } from "../kit/mirror.js";
import { counts, openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const MINUTE = 60_000;

/** Two directories in step. `around(name, changes)` may give parts of a connector's change search. */
async function mirrored(changes) {
  const people = logins(12).map((uid) => account(uid));
  const source = await openDirectory(people.join(""), { sessionLog: 100 });
  const target = await openDirectory("", { sessionLog: 100 });
  const site = await openSite(mirror(source, target, changes));
  await site.run();

  /** Gives the connectors that were listed whole. */
  async function listedIn(action, around) {
    const listed = [];
    function wrap({ changes }, name) {
      function list() {
        listed.push(name);
        return changes.sweep.list();
      }
      const counting = { ...changes, sweep: { ...changes.sweep, list } };
      return { changes: { ...counting, ...around?.(name, counting) } };
    }
    site.clock += 1000;
    await action({ wrap });
    return listed;
  }
  const run = (around) => listedIn(site.run, around);
  const watch = (around) => listedIn((options) => site.watch("source", options), around);
  await run();
  const copied = async () => Object.keys(await target.by("uid"));
  return { site, source, target, run, watch, copied };
}

/** As when the server's context lags: its log names only the last of the deletes. */
function hidingDeletes(_, { since }) {
  return {
    since: (checkpoint, onPage) =>
      since(checkpoint, (page) => onPage({ ...page, gone: page.gone.slice(-1) })),
  };
}

describe.runIf(hasSlapd)("under syncrepl with a session log", () => {
  it("nothing is listed for deletes that another write has followed", async () => {
    const { source, run, copied } = await mirrored();
    await source.write(remove(dnOf("u1")) + modify(dnOf("u2"), { title: "Lead" }));
    expect(await run()).toEqual([]);
    expect(await copied()).not.toContain("u1");
  });

  it("one roll call finds a delete that the last one hides, and our own deletes need none", async () => {
    const { source, run, copied } = await mirrored();
    await source.write(remove(dnOf("u1")) + remove(dnOf("u2")));
    expect(await run(hidingDeletes)).toEqual(["source"]);
    expect(await copied()).toHaveLength(10);
    expect(await run()).toEqual([]);
  });

  it("a stranger's delete after ours calls for one, even if it is out of scope", async () => {
    const { source, target, run } = await mirrored();
    await target.write(account("oz", {}, "dc=example,dc=test"));
    await source.write(remove(dnOf("u1")));
    await run();
    await target.write(remove("uid=oz,dc=example,dc=test"));
    expect(await run()).toEqual(["target"]);
  });

  it("continuous polling keeps a roll call in mind until a sweep would be due", async () => {
    const { site, source, run, watch, copied } = await mirrored();
    await source.write(remove(dnOf("u1")) + remove(dnOf("u2")));
    expect(await watch(hidingDeletes)).toEqual([]);
    await site.run({ scheduled: true });
    expect(await copied()).toContain("u1");

    site.clock += 5 * MINUTE;
    expect(await watch()).toEqual(["source"]);
    expect(await run()).toEqual([]);
    expect(await copied()).not.toContain("u1");
  });

  it.each([
    [10_000, 0, true],
    [9999, 0, false],
    [10_000, 1_000_000, false],
  ])("%i accounts created beside %i call for a full read: %s", async (added, others, isFull) => {
    const { site } = await mirrored();
    const { table } = site.home;
    await planFullReads(
      { table, topology: site.topology },
      { connectors: { target: { exported: counts({ added }) } } },
      { counts: { "census/objects/target/person": others } },
    );
    expect((await getReadState(table, "target")).checkpoint === undefined).toBe(isFull);
  });
});

describe.runIf(hasSlapd)("a sweep whose listing is as it was", () => {
  it("still finds the delete of an entry that came and went during the last poll", async () => {
    const { source, run, copied } = await mirrored("timestamp");
    await source.write(account("oz"));
    await run((name, { since }) => ({
      async since(...search) {
        const searched = await since(...search);
        if (name === "source" && (await source.by("uid")).oz)
          await source.write(remove(dnOf("oz")));
        return searched;
      },
    }));
    expect(await copied()).toContain("oz");
    await run();
    expect(await copied()).not.toContain("oz");
  });

  it("still finds an entry that the last one listed and could not fetch", async () => {
    const { source, run, copied } = await mirrored("timestamp");
    await source.write(account("oz"));
    const arrivingLate = (_, { since }) => ({ since: (checkpoint) => since(checkpoint, () => {}) });
    await run((name, changes) => ({
      ...arrivingLate(name, changes),
      sweep: { ...changes.sweep, fetch: async () => [] },
    }));
    expect(await copied()).not.toContain("oz");
    await run(arrivingLate);
    expect(await copied()).toContain("oz");
  });
});

describe("the writes that may hide a delete", () => {
  const csn = (step) => `20240101000000.00000${step}Z#000000#000#000000`;
  const write = (id, step) => ({ id, csn: csn(step) });

  it.each([
    ["none, if the context has not moved", 1, [], [], undefined],
    ["none, if it ends in a modify", 3, [write("ana", 3)], [write("bo", 2)], undefined],
    ["the delete that it ends in", 3, [], [write("ana", 2), write("bo", 3)], ["bo"]],
    ["those beyond it", 2, [write("ana", 2), write("bo", 3)], [], ["bo"]],
    ["unknown, if nothing shows its last write", 3, [], [write("ana", 2)], []],
  ])("are %s", (_, latest, living, deleted, raced) => {
    const poll = { marked: [csn(1)], context: [csn(latest)], living, deleted };
    expect(racedWrites(poll)).toEqual(raced);
  });
});
