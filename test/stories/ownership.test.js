import { describe, expect, it } from "vitest";
import { dnOf, edit, group, groupDn, holdings, peers } from "../kit/peers.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";

const [ANN, BO, CY, DI] = ["ann", "bo", "cy", "di"].map(dnOf);
const STAFF = groupDn("staff");
const clerks = (...uids) => uids.map((uid) => account(uid, { title: "Clerk" })).join("");
const CREATOR = { owner: "creator" };

async function owners(site) {
  const people = (await site.dump()).filter(({ type }) => type === "person");
  return Object.fromEntries(people.map(({ attributes, owner }) => [attributes.uid[0], owner]));
}

/** People are mastered in `a`, but in `b` while a list of its own says so. */
async function migration(entries, types = {}) {
  const owner = [{ when: 'home == "b"', connector: "b" }, "a"];
  const story = await peers(entries, { ...types, person: { owner, authority: "owner" } });
  const person = { anchor: "uid", join: [{ uid: "uid" }], import: { home: "home" } };
  story.site.file.connectors.moves = { kind: "csv", path: "moves.csv", objects: { person } };
  const move = (homes) =>
    story.site.csv(
      Object.entries(homes).map(([uid, home]) => ({ uid, home })),
      "moves.csv",
    );
  await move({ ann: "a" });
  return { ...story, move };
}

describe.skipIf(!hasSlapd)("a delete", () => {
  it("spreads from the owner, and is put back elsewhere with what was edited there", async () => {
    const { site, a, b, c, ...story } = await peers(
      { a: clerks("ann", "bo"), b: clerks("cy", "di"), c: "" },
      { person: { ...CREATOR, authority: "latest" } },
    );
    await story.sync();
    expect(await owners(site)).toEqual({ ann: "a", bo: "a", cy: "b", di: "b" });
    await b.write(modify(BO, { title: "Chief" }));
    await a.write(modify(DI, { title: "" }));
    await story.sync();

    await a.write(remove(ANN) + remove(DI));
    await b.write(remove(CY) + remove(BO));
    await c.write(remove(BO) + remove(CY));
    expect((await story.sync()).identities.deleted).toBe(2);
    await story.expectEverywhere("title", { bo: "Chief", di: "" });
    await story.expectRest();
  });

  it("is final although a copy was edited or kept, until someone makes the entry anew", async () => {
    const { site, a, b, c, rules, ...story } = await peers(
      { a: clerks("ann", "bo"), b: "", c: "" },
      { person: CREATOR },
    );
    rules.c.deprovision = "keep";
    await story.sync();
    await a.write(remove(ANN));
    await b.write(modify(ANN, { title: "Chief" }));
    await story.sync();
    await c.write(modify(ANN, { title: "Ghost" }));
    await story.sync();
    await story.expectRest();
    expect(await owners(site)).toEqual({ bo: "a" });
    expect(await holdings(b, "title")).toEqual({ bo: "Clerk" });

    await b.write(account("ann", { title: "Adviser" }));
    await story.sync();
    expect(await owners(site)).toEqual({ ann: "b", bo: "a" });
    await story.expectEverywhere("title", { ann: "Adviser", bo: "Clerk" });
    await story.expectRest();
  });

  it("spreads from a connector with spreadDeletes, unless the owner keeps its entries", async () => {
    const { c, rules, ...story } = await peers(
      { a: clerks("ann", "cy"), b: clerks("bo"), c: "" },
      { person: CREATOR },
    );
    rules.b.deprovision = "keep";
    rules.c.spreadDeletes = true;
    await story.sync();
    await c.write(remove(ANN) + remove(BO));
    await story.sync();
    expect(await holdings(story.a, "title")).toEqual({ bo: "Clerk", cy: "Clerk" });
    expect(await holdings(c, "title")).toEqual({ bo: "Clerk", cy: "Clerk" });
    await story.expectRest();
  });

  it("follows the creator where owners are added to a running topology", async () => {
    const { site, a, b, ...story } = await peers({ a: clerks("ann", "cy"), b: clerks("bo") });
    await story.sync();
    await a.write(remove(ANN));
    await story.sync();
    await story.expectEverywhere("title", { ann: "Clerk", bo: "Clerk", cy: "Clerk" });

    site.file.metaverse.person.owner = "creator";
    await b.write(remove(BO) + remove(CY));
    await story.sync();
    await story.expectEverywhere("title", { ann: "Clerk", cy: "Clerk" });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("a master that is chosen by a condition", () => {
  it("alone has its way, and hands its values on at cut-over and at rollback", async () => {
    const { site, a, b, move, ...story } = await migration({
      a: clerks("ann", "bo"),
      b: "",
      c: "",
    });
    await story.sync();
    await a.write(modify(ANN, { title: "Senior" }));
    await b.write(modify(BO, { title: "Intruder", mail: "bo@b.test" }));
    await move({ ann: "b" });
    await story.sync();
    expect(await owners(site)).toEqual({ ann: "b", bo: "a" });
    await story.expectEverywhere("title", { ann: "Senior", bo: "Clerk" });

    await a.write(modify(ANN, { title: "Stale" }));
    await b.write(modify(ANN, { title: "", mail: "ann@b.test" }));
    await story.sync();
    await story.expectRest();
    await move({ ann: "a" });
    await story.sync();
    expect(await owners(site)).toEqual({ ann: "a", bo: "a" });
    await story.expectEverywhere("title", { ann: "", bo: "Clerk" });
    await story.expectEverywhere("mail", { ann: "ann@b.test", bo: "" });
    await story.expectRest();
  });

  it("takes over before the former master's delete, and with the edits made since the last run", async () => {
    const { a, b, move, ...story } = await migration({ a: clerks("ann", "bo", "cy", "di"), b: "" });
    await move({ cy: "b" });
    await story.sync();
    await move({ ann: "b", bo: "b", cy: "b" });
    await a.write(remove(ANN));
    await b.write(modify(BO, { title: "Chief" }) + remove(CY));
    await story.sync();
    await story.expectEverywhere("title", { ann: "Clerk", bo: "Chief", di: "Clerk" });
    await story.expectRest();
  });

  it("is not one whose entry has just been deleted", async () => {
    const { site, b, move, ...story } = await migration({ a: clerks("ann", "bo"), b: "" });
    await story.sync();
    await move({ ann: "b" });
    await b.write(remove(ANN));
    await story.sync();
    await story.expectEverywhere("title", { ann: "Clerk", bo: "Clerk" });
    expect(await owners(site)).toEqual({ ann: "b", bo: "a" });
    await story.expectRest();
  });

  it("does not lose a manager who has no account in the new master", async () => {
    const { a, b, rules, move, ...story } = await migration({
      a: account("ann", { manager: BO }) + clerks("bo"),
      b: "",
    });
    rules.b.scope = { export: 'uid != "bo"' };
    await story.sync();
    await move({ ann: "b" });
    await story.sync();
    expect(await holdings(a, "manager")).toEqual({ ann: "bo", bo: "" });
    expect(await holdings(b, "manager")).toEqual({ ann: "" });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("the end of a migration", () => {
  it("loses no value under any authority, as three directories become two and then one", async () => {
    const values = { title: "Clerk", mail: "ann@x", cn: "Ann Lee", sn: "Lee" };
    const attributes = {
      mail: { authority: "merge" },
      cn: { authority: "latest" },
      sn: { authority: "owner" },
    };
    const { site, c, ...story } = await peers(
      { a: account("ann", values), b: "", c: "" },
      { person: { owner: "c", attributes } },
    );
    await story.sync();
    const before = await c.stamps();
    for (const name of ["a", "b"]) {
      delete site.file.connectors[name];
      await site.run();
      await site.approve((await site.inbox())[0]);
      await story.sync();
      expect(await c.stamps(), `without ${name}`).toBe(before);
    }
    await story.expectRest();
    await c.write(modify(ANN, { title: "", mail: "" }));
    await story.sync();
    expect((await site.dump())[0].attributes).toEqual({
      uid: ["ann"],
      cn: ["Ann Lee"],
      sn: ["Lee"],
    });
  });
});

describe.skipIf(!hasSlapd).each(["ranked", "merge", "latest", "owner"])(
  "references in both directions, under %s",
  (authority) => {
    const types = {
      person: { ...CREATOR, authority: authority === "merge" ? "latest" : authority },
      group: { ...CREATOR, authority },
    };
    const team = () =>
      account("ann", { manager: BO }) +
      account("cy", { manager: DI }) +
      clerks("bo", "di") +
      group("staff", "ann", "bo", "di");

    it("follow someone who is renamed, or is deleted and put back, and drop a leaver", async () => {
      const { a, b, ...story } = await peers({ a: team(), b: "" }, types);
      await story.sync();
      await a.write(rename(BO, "uid=bob") + edit(STAFF, "add", "member", CY));
      await b.write(remove(DI));
      await story.sync();
      await story.expectEverywhere("member", { staff: "ann bob cy di" });
      await story.expectEverywhere("manager", { ann: "bob", bob: "", cy: "di", di: "" });

      await a.write(remove(DI));
      await b.write(edit(STAFF, "delete", "member", ANN));
      await story.sync();
      const isHeard = authority === "merge" || authority === "latest";
      await story.expectEverywhere("member", { staff: isHeard ? "bob cy" : "ann bob cy" });
      await story.expectEverywhere("manager", { ann: "bob", bob: "", cy: "" });
      await story.expectRest();
    });

    it("keep someone who has no entry there, or whom the server dropped with theirs", async () => {
      const { a, b, rules, ...story } = await peers({ a: "", b: team() }, types);
      rules.a.scope = { export: 'uid != "bo"' };
      await story.sync();
      // What a server with referential integrity makes of a delete.
      await a.write(remove(DI) + edit(STAFF, "delete", "member", DI) + modify(CY, { manager: "" }));
      await a.write(edit(STAFF, "add", "member", CY));
      await story.sync();
      const others = authority === "owner" ? "di" : "cy di";
      expect(await holdings(a, "member")).toEqual({ staff: `ann ${others}` });
      expect(await holdings(b, "member")).toEqual({ staff: `ann bo ${others}` });
      expect(await holdings(a, "manager")).toEqual({ ann: "", cy: "di", di: "" });
      expect(await holdings(b, "manager")).toEqual({ ann: "bo", bo: "", cy: "di", di: "" });
      await story.expectRest();
    });
  },
);
