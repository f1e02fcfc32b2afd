import { describe, expect, it } from "vitest";
import { RejoinError } from "../../functions/model/errors.ts";
import { ldap } from "../kit/company.js";
import { bothHomes } from "../kit/homes.js";
import { members } from "../kit/members.js";
import { all, openDirectory, openSite } from "../kit/site.js";
import { GROUPS, hasSlapd, record } from "../kit/slapd.js";

/** A system in memory that keeps a log of its changes, one page to a change. */
function systemWithLog() {
  const entries = new Map();
  const log = [];
  const system = {
    fullReads: 0,
    fetches: 0,
    isDown: false,
    set(anchor, member) {
      if (member) entries.set(anchor, { anchor, attributes: { member } });
      else entries.delete(anchor);
      const change = member ? { entries: [entries.get(anchor)] } : { gone: [{ anchor }] };
      log.push({ type: "group", entries: [], gone: [], ...change });
    },
    async *read() {
      system.fullReads++;
      if (system.isDown) throw new RejoinError("The connection was lost.");
      yield { type: "group", entries: [...entries.values()], rejects: [] };
    },
    changes: {
      checkpoint: async () => `${log.length}`,
      async since(checkpoint, onPage) {
        for (const page of log.slice(Number(checkpoint))) await onPage(page);
        return { checkpoint: `${log.length}` };
      },
      sweep: {
        async fetch(_type, marks) {
          system.fetches++;
          if (system.isDown) throw new RejoinError("The connection was lost.");
          return marks.flatMap(({ anchor }) => entries.get(anchor) ?? []);
        },
      },
    },
  };
  return system;
}

describe.each(bothHomes(["source"]))("a large entry, on %s", { timeout: 120_000 }, (_, home) => {
  async function synced(size = 20_000) {
    const group = { anchor: "id", project: true, import: { member: "member" } };
    const connectors = { source: { kind: "csv", path: "unused.csv", objects: { group } } };
    const site = await openSite({ name: "large", connectors }, { home: await home() });
    const system = systemWithLog();
    system.set("all", members(size));
    system.set("few", members(1));
    const wrap = () => system;
    const run = (options) => site.run({ wrap, ...options });
    const poll = () => site.watch("source", { wrap });
    const sizes = async () =>
      (await site.dump()).map(({ attributes }) => attributes.member.length).sort((a, b) => a - b);
    expect(await run()).toMatchObject({ status: "ok" });
    return { site, system, run, poll, sizes };
  }

  it("is read in full, and a change to it then sends only its mark", async () => {
    const { site, system, run, sizes } = await synced(250_000);
    expect(await sizes()).toEqual([1, 250_000]);
    const items = (await all(site.home.backEnd.everything())).flat();
    const notes = items.filter(({ partition }) => partition === "chunks#notes");
    expect(notes, "the object and the identity, and no page of the spool").toHaveLength(2);

    const queue = site.home.queue("source");
    const sent = [];
    function send(messages) {
      sent.push(...messages);
      return queue.send(messages);
    }
    system.set("all", members(250_001));
    await run({ runtime: { home: { ...site.home, queue: () => ({ ...queue, send }) } } });
    expect(await sizes()).toEqual([1, 250_001]);
    expect(JSON.stringify(sent).length).toBeLessThan(500);
    expect(system).toMatchObject({ fullReads: 1, fetches: 1 });
  });

  it("is fetched once, and not set back by older messages behind its mark", async () => {
    const { system, run, poll, sizes } = await synced();
    for (const size of [20_001, 20_002, 5]) {
      system.set("all", members(size));
      await poll();
    }
    await run({ phases: ["Poll"] });
    system.set("all", members(7));
    await run({ phases: ["Stage", "SourceSync"] });
    expect(await sizes()).toEqual([1, 7]);
    expect(system).toMatchObject({ fullReads: 1, fetches: 1 });
  });

  it("is gone if it was deleted after its mark was sent", async () => {
    const { system, run, poll, sizes } = await synced();
    system.set("all", members(20_001));
    await poll();
    system.set("all", undefined);
    await run();
    expect(await sizes()).toEqual([1]);
    expect(system.fullReads).toBe(1);
  });

  it("comes with a full read when it cannot be fetched, as do the changes behind it", async () => {
    const { system, run, sizes } = await synced();
    system.set("all", members(20_001));
    system.set("few", members(2));
    system.isDown = true;
    expect(await run()).toMatchObject({ status: "failed" });
    expect(system).toMatchObject({ fullReads: 2, fetches: 1 });

    system.isDown = false;
    expect(await run()).toMatchObject({ status: "ok" });
    expect(await sizes()).toEqual([2, 20_001]);
  });

  it("comes in the same run if only the fetch fails, and the report says why", async () => {
    const { system, run, sizes } = await synced();
    system.set("all", members(20_001));
    system.changes.sweep.fetch = () => Promise.reject(new RejoinError("The server is busy."));
    expect((await run()).connectors.source.readInFull).toMatch(/not be fetched.*is busy/);
    expect(await sizes()).toEqual([1, 20_001]);
  });

  it("is not fetched from a paused connector, and comes once that is resumed", async () => {
    const { site, system, run, poll, sizes } = await synced();
    system.set("all", members(20_001));
    await run({ phases: ["Poll"] });
    await site.pause("source");
    expect(await run()).toMatchObject({ status: "ok" });
    expect(system).toMatchObject({ fullReads: 1, fetches: 0 });

    await site.resume("source");
    expect((await poll()).due).toBeDefined();
    await run();
    expect(await sizes()).toEqual([1, 20_001]);
    expect(system).toMatchObject({ fullReads: 2, fetches: 0 });
  });

  it("is reported, and stays as it was, if it has passed the limit when it is fetched", async () => {
    const { site, system, run, poll, sizes } = await synced();
    system.set("all", members(20_001));
    await poll();
    system.set("all", ["x".repeat(50_000_000)]);
    await run({ phases: ["Stage"] });
    await run();
    expect((await site.inbox()).map(({ summary }) => summary).join()).toMatch(/all: .*50 MB/);
    expect(await sizes()).toEqual([1, 20_000]);
  });
});

it.skipIf(!hasSlapd)("a change to a large group in OpenLDAP needs no full read", async () => {
  const dn = `cn=all,${GROUPS}`;
  const existing = record(dn, { objectClass: "groupOfNames", cn: "all", member: members(10_000) });
  const directory = await openDirectory(existing, { sessionLog: 100 });
  const group = {
    base: GROUPS,
    objectClass: "groupOfNames",
    project: true,
    import: { member: "member" },
  };
  const site = await openSite({
    name: "large",
    connectors: { source: ldap(directory, { group }) },
  });
  await site.run();
  await directory.write(`dn: ${dn}\nchangetype: modify\nadd: member\nmember: cn=new\n\n`);
  expect(await site.run({ wrap: () => ({ read: undefined }) })).toMatchObject({ status: "ok" });
  expect((await site.dump())[0].attributes.member).toHaveLength(10_001);
});
