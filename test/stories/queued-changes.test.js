import { describe, expect, it } from "vitest";
import { RejoinError } from "../../functions/model/errors.ts";
import { queueOf } from "../../functions/operations/connectors.ts";
import { bothHomes } from "../kit/homes.js";
import { counts, openSite } from "../kit/site.js";

/** A system in memory that keeps a log of its changes, one page to a change. */
function systemWithLog() {
  const entries = new Map();
  const log = [];
  const system = {
    fullReads: 0,
    breaksOff: false,
    set(anchor, name) {
      if (name) entries.set(anchor, { anchor, attributes: { name: [name] } });
      else entries.delete(anchor);
      log.push({
        type: "person",
        entries: name ? [entries.get(anchor)] : [],
        gone: name ? [] : [{ anchor }],
      });
    },
    async *read() {
      system.fullReads++;
      yield { type: "person", entries: [...entries.values()], rejects: [] };
    },
    changes: {
      checkpoint: async () => `${log.length}`,
      async since(checkpoint, onPage) {
        for (const page of log.slice(Number(checkpoint))) await onPage(page);
        if (system.breaksOff) throw new RejoinError("The connection was lost.");
        return { checkpoint: `${log.length}` };
      },
    },
  };
  return system;
}

describe.each(bothHomes(["source"]))("changes that come through the queue, on %s", (_, home) => {
  async function synced() {
    const person = { anchor: "id", project: true, import: { name: "name" } };
    const connectors = { source: { kind: "csv", path: "unused.csv", objects: { person } } };
    const site = await openSite({ name: "queue", connectors }, { home: await home() });
    const system = systemWithLog();
    system.set("1", "Ann");
    system.set("2", "Bo");
    const run = (runtime) => site.run({ wrap: () => system, runtime });
    const names = async () =>
      (await site.dump()).map(({ attributes }) => attributes.name[0]).sort();
    await run();
    return { site, system, run, names };
  }

  it("are staged in order, with no full read", async () => {
    const { system, run, names } = await synced();
    system.set("1", "Anna");
    system.set("3", "Cy");
    system.set("2", undefined);

    expect((await run()).connectors.source.imported).toEqual(
      counts({ added: 1, modified: 1, deleted: 1 }),
    );
    expect(await names()).toEqual(["Anna", "Cy"]);
    expect(system.fullReads).toBe(1);
  });

  it("wait there from scheduled polls until a run takes them", async () => {
    const { site, system, run, names } = await synced();
    const poll = () => site.watch("source", { wrap: () => system });
    expect(await poll()).toMatchObject({ outcome: "unchanged", due: undefined });
    system.set("1", "Anna");
    expect(await poll()).toMatchObject({ outcome: "changed", due: "source has changed" });
    site.clock += 60_000;
    system.set("2", "Bob");
    expect(await poll()).toMatchObject({ queueAgeSeconds: 60, lagSeconds: 60 });
    expect((await queueOf(site, "source")).waiting).toMatchObject([
      { messages: 1 },
      { messages: 1 },
    ]);

    expect(await run()).toMatchObject({ lagSeconds: 60 });
    expect(await names()).toEqual(["Anna", "Bob"]);
    expect(await poll()).toMatchObject({ due: undefined, lagSeconds: 0 });
    expect(system.fullReads).toBe(1);
  });

  it("are not counted from a scheduled poll that a run overtook", async () => {
    const { site, system, run, names } = await synced();
    system.set("1", "Anna");
    async function since(checkpoint, onPage) {
      const next = await system.changes.since(checkpoint, onPage);
      system.set("1", "Annabel");
      await run();
      return next;
    }
    const slow = { changes: { ...system.changes, since } };
    expect(await site.watch("source", { wrap: () => slow })).toMatchObject({ outcome: "deferred" });

    await run();
    expect(await names()).toEqual(["Annabel", "Bo"]);
    expect(system.fullReads).toBe(1);
  });

  it("are ignored when their poll never committed, and come again with the next", async () => {
    const { system, run, names } = await synced();
    system.set("1", "Anna");
    system.breaksOff = true;
    expect(await run()).toMatchObject({ status: "failed" });
    expect(await names()).toEqual(["Ann", "Bo"]);

    system.breaksOff = false;
    system.set("1", "Annabel");
    await run();
    expect(await names()).toEqual(["Annabel", "Bo"]);
    expect(system.fullReads).toBe(1);
  });

  it("lead to a full read in the same run when the queue loses one", async () => {
    const { site, system, run, names } = await synced();
    system.set("1", "Anna");
    system.set("2", "Bob");
    const queue = site.home.queue("source");
    const send = (messages) => queue.send(messages.filter(({ id }) => !id.endsWith(".0")));

    expect(await run({ home: { ...site.home, queue: () => ({ ...queue, send }) } })).toMatchObject({
      status: "ok",
    });
    expect(await names()).toEqual(["Anna", "Bob"]);
    expect(system.fullReads).toBe(2);
  });
});
