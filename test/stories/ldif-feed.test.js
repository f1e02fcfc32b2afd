import { rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { counts, openSite } from "../kit/site.js";
import { account, PEOPLE } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
const SNAPSHOT = account("ana") + account("bo");
const LOG = account("cy") + remove(dnOf("bo"));

async function followedFeed() {
  const flows = { uid: "uid", title: "title" };
  const source = { base: PEOPLE, objectClass: "inetOrgPerson", project: true, import: flows };
  const target = { anchor: "uid", join: [{ uid: "uid" }], provision: true, deprovision: "delete" };
  const site = await openSite({
    name: "feed",
    connectors: {
      feed: {
        kind: "ldif",
        feed: true,
        settle: "0s",
        path: "log",
        snapshot: "export",
        objects: { person: source },
      },
      list: { kind: "csv", path: "list.csv", objects: { person: { ...target, export: flows } } },
    },
  });
  await site.write("export", SNAPSHOT);
  await site.write("log", LOG);
  expect(await site.run()).toMatchObject({ status: "ok" });
  const listed = async () => (await site.read("list.csv")).trim().split(/\r?\n/).slice(1).sort();
  return { site, listed };
}

describe("a feed of LDIF change records", () => {
  it("is followed without a full read, by a run and by a scheduled poll", async () => {
    const { site, listed } = await followedFeed();
    const wrap = (_, name) => name === "feed" && { read: () => expect.unreachable() };
    await site.write("log", LOG + modify(dnOf("ana"), { title: "Chief" }));
    expect(await site.watch("feed", { wrap })).toMatchObject({ outcome: "changed" });
    expect(await site.run({ wrap })).toMatchObject({ status: "ok" });
    expect(await listed()).toEqual(["ana,Chief", "cy,"]);
    expect((await site.run({ wrap })).connectors.list.exported).toEqual(counts());
  });

  it.each([
    ["emptied", "log", "", /no longer starts with the 2 records/],
    ["rotated", "log", account("di") + account("ed") + account("flo"), /rotated/],
    ["cut", "log", LOG.slice(0, -9), /cut/],
    ["moved away", "log", undefined, /does not exist/],
    ["kept beside a new snapshot", "export", account("ana") + account("cy"), /new `snapshot`/],
  ])("changes nothing once its log is %s, even in a full run", async (_, name, text, cause) => {
    const { site, listed } = await followedFeed();
    await (text === undefined ? rm(join(site.folder, name)) : site.write(name, text));
    for (const mode of ["delta", "full", "delta"]) {
      expect((await site.run({ mode })).connectors.feed.error).toMatch(cause);
    }
    expect(await listed()).toEqual(["ana,", "cy,"]);

    await site.write("export", account("ana") + account("cy") + account("di"));
    await site.write("log", account("ed"));
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await listed()).toEqual(["ana,", "cy,", "di,", "ed,"]);
  });

  it("deletes nobody when a new snapshot is cut short", async () => {
    const { site, listed } = await followedFeed();
    await site.write("export", account("ana").slice(0, -1));
    await site.write("log", "");
    expect((await site.run()).connectors.feed.error).toMatch(/export seems cut short/);
    expect(await listed()).toEqual(["ana,", "cy,"]);
  });

  it("has an unfinished record in the inbox until it is finished", async () => {
    const { site, listed } = await followedFeed();
    const next = modify(dnOf("ana"), { title: "Chief" });
    await site.write("log", LOG + next.slice(0, -6));
    await site.run();
    expect(await site.inbox()).toMatchObject([
      { summary: expect.stringContaining("log, line 10") },
    ]);
    expect(await listed()).toEqual(["ana,", "cy,"]);

    await site.write("log", LOG + next);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await listed()).toEqual(["ana,Chief", "cy,"]);
  });

  it("holds leavers beside a record that cannot apply, until someone has seen it", async () => {
    const { site, listed } = await followedFeed();
    await site.write("log", LOG + remove(dnOf("nobody")) + remove(dnOf("cy")) + account("di"));
    await site.run();
    expect(await listed()).toEqual(["ana,", "cy,", "di,"]);

    await site.reject((await site.inbox()).find(({ kind }) => kind === "error"));
    for (const hold of (await site.inbox()).filter(({ kind }) => kind === "hold"))
      await site.approve(hold);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await listed()).toEqual(["ana,", "di,"]);
  });
});
