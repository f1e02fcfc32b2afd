import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { dnOf, edit, group, groupDn, holdings, peers } from "../kit/peers.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const [ANN, BO, CY, DI, ED] = ["ann", "bo", "cy", "di", "ed"].map(dnOf);
const clerks = (...uids) => uids.map((uid) => account(uid, { title: "Clerk" })).join("");
const title = (dn, value) => modify(dn, { title: value });
const under = (authority, attribute = "title") => ({
  person: { owner: "creator", attributes: { [attribute]: { authority } } },
});

/** Adds a file that only tells of people, as the best-ranked connector. Gives what writes it. */
function withHr({ site }, flows, more) {
  const person = { anchor: "uid", join: [{ uid: "uid" }], import: flows, ...more };
  const hr = { kind: "csv", path: "hr.csv", objects: { person } };
  site.file.connectors = { hr, ...site.file.connectors };
  return (values) => site.csv(Object.entries(values).map(([uid, value]) => ({ uid, value })));
}

describe.skipIf(!hasSlapd)("ranked, among three directories", () => {
  it("lets the best have its way, a clear too, and the others fill a gap", async () => {
    const { a, b, c, ...story } = await peers({
      a: clerks("ann", "bo", "cy") + account("di"),
      b: account("ann", { title: "Old" }) + account("di", { title: "Cook" }) + clerks("ed"),
      c: "",
    });
    await story.sync();
    const first = { ann: "Clerk", bo: "Clerk", cy: "Clerk", di: "Cook", ed: "Clerk" };
    await story.expectEverywhere("title", first);

    await a.write(title(ANN, "") + title(CY, "A") + title(DI, ""));
    await b.write(title(ANN, "B") + title(BO, "") + title(CY, "B") + title(ED, "B"));
    await c.write(title(BO, "C") + title(ED, "C"));
    await story.sync();
    await story.expectEverywhere("title", { ann: "", bo: "Clerk", cy: "A", di: "", ed: "B" });
    await story.expectRest();

    await c.write(title(ANN, "C"));
    await story.sync();
    await story.expectEverywhere("title", { ann: "C", bo: "Clerk", cy: "A", di: "", ed: "B" });
  });

  it("falls back on a worse source's value, unless the better one's empty wins", async () => {
    const { site, a, ...story } = await peers({ a: clerks("ann", "bo", "cy"), b: "" });
    const hr = withHr({ site }, { title: "value" });
    await hr({ ann: "Chief", bo: "" });
    await story.sync();
    await story.expectEverywhere("title", { ann: "Chief", bo: "Clerk", cy: "Clerk" });
    await hr({ ann: "", bo: "" });
    await story.sync();
    await story.expectEverywhere("title", { ann: "", bo: "Clerk", cy: "Clerk" });

    site.file.connectors.hr.objects.person.import.title = { from: "value", empty: "wins" };
    await a.write(title(ANN, "Usurper"));
    await story.sync();
    await story.expectEverywhere("title", { ann: "", bo: "", cy: "Clerk" });
    await story.expectRest();
  });

  it("lets the empty of a two-way directory win too", async () => {
    const { b, rules, ...story } = await peers({ a: account("ann"), b: clerks("ann") });
    rules.a.import.title = { from: "title", empty: "wins" };
    await story.sync();
    await story.expectEverywhere("title", { ann: "" });
    await b.write(title(ANN, "Usurper"));
    await story.sync();
    await story.expectEverywhere("title", { ann: "" });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("latest", () => {
  it("takes an edit or a clear from anywhere, and of two the later", async () => {
    const { a, b, c, ...story } = await peers(
      { a: clerks("ann", "bo", "cy", "di", "ed"), b: account("ed", { title: "Old" }), c: "" },
      under("latest"),
    );
    await story.sync();
    await a.write(title(CY, "First"));
    await c.write(title(ANN, "C") + title(DI, "First"));
    // OpenLDAP's times are whole seconds.
    await sleep(1020 - (Date.now() % 1000));
    await b.write(title(BO, "") + title(CY, "") + title(DI, "Second"));
    await story.sync();
    await story.expectEverywhere("title", { ann: "C", bo: "", cy: "", di: "Second", ed: "Clerk" });
    await story.expectRest();
  });

  it("hears a file that is never written to only when its own value changes", async () => {
    const { site, b, ...story } = await peers({ a: clerks("ann"), b: "" }, under("latest"));
    const hr = withHr({ site }, { title: "value" });
    await hr({ ann: "Cook" });
    await story.sync();
    await story.expectEverywhere("title", { ann: "Cook" });
    await b.write(title(ANN, "Chef"));
    await story.sync();
    await story.expectRest();
    await story.expectEverywhere("title", { ann: "Chef" });

    site.clock += 60_000;
    await hr({ ann: "Chief" });
    await story.sync();
    await story.expectEverywhere("title", { ann: "Chief" });
  });
});

describe.skipIf(!hasSlapd)("merge", () => {
  it("unites three directories' values, and takes additions and removals from each at once", async () => {
    const { a, b, c, ...story } = await peers(
      {
        a: account("ann", { mail: ["1@x", "2@x"] }) + account("bo", { mail: "5@x" }),
        b: account("ann", { mail: ["2@x", "3@x"] }),
        c: "",
      },
      under("merge", "mail"),
    );
    await story.sync();
    await story.expectEverywhere("mail", { ann: "1@x 2@x 3@x", bo: "5@x" });
    await a.write(edit(ANN, "delete", "mail", "3@x"));
    await b.write(edit(ANN, "add", "mail", "4@x") + remove(BO));
    await c.write(edit(ANN, "delete", "mail", "1@x") + modify(BO, { mail: "" }));
    await story.sync();
    await story.expectEverywhere("mail", { ann: "2@x 4@x", bo: "" });
    await story.expectRest();
  });

  it("puts back what a one-way source gives, until that source drops it", async () => {
    const { site, b, ...story } = await peers(
      { a: account("ann", { mail: "own@x" }), b: "" },
      under("merge", "mail"),
    );
    const hr = withHr({ site }, { mail: "value" });
    await hr({ ann: "hr@x" });
    await story.sync();
    await b.write(modify(ANN, { mail: "new@x" }));
    await story.sync();
    await story.expectEverywhere("mail", { ann: "hr@x new@x" });
    await hr({ ann: "" });
    await story.sync();
    await story.expectEverywhere("mail", { ann: "new@x" });
    await story.expectRest();
  });

  it("takes values that differ only in case for one", async () => {
    const { b, ...story } = await peers(
      { a: account("ann", { mail: ["Ann@x", "2@x"] }), b: account("ann", { mail: "ann@x" }) },
      under("merge", "mail"),
    );
    await story.sync();
    await story.expectEverywhere("mail", { ann: "2@x Ann@x" });
    await b.write(edit(ANN, "delete", "mail", "ann@x"));
    await story.sync();
    await story.expectEverywhere("mail", { ann: "2@x" });
    await story.expectRest();
  });

  it("removes a value through expressions that undo each other", async () => {
    const { a, b, rules, ...story } = await peers(
      { a: account("ann", { mail: ["1@x", "2@x"] }), b: "" },
      under("merge", "mail"),
    );
    rules.b.export.mail = { expr: 'values("mail").map(one, "smtp:" + one)' };
    rules.b.import.mail = { expr: 'values("mail").map(one, one.slice(5))' };
    await story.sync();
    await b.write(edit(ANN, "delete", "mail", "smtp:1@x"));
    await story.sync();
    expect(await holdings(a, "mail")).toEqual({ ann: "2@x" });
    await story.expectRest();
  });

  it("takes members that join and leave on both sides at once, down to the last", async () => {
    const { a, b, ...story } = await peers(
      {
        a: clerks("ann", "bo", "cy") + group("staff", "ann"),
        b: clerks("di") + group("staff", "di"),
      },
      { group: { authority: "merge" } },
    );
    const STAFF = groupDn("staff");
    await story.sync();
    await a.write(modify(STAFF, { member: BO }) + edit(STAFF, "add", "member", ANN));
    await b.write(clerks("ed") + edit(STAFF, "add", "member", ED));
    await story.sync();
    await story.expectEverywhere("member", { staff: "ann bo ed" });
    await a.write(edit(STAFF, "delete", "member", ED));
    await b.write(edit(STAFF, "delete", "member", ANN, BO));
    await story.sync();
    await story.expectEverywhere("member", { staff: "" });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("an export that merges", () => {
  it("removes only what it put there, and restores that", async () => {
    const { a, b, rules, ...story } = await peers({
      a: account("ann", { mail: ["1@x", "2@x"] }),
      b: account("ann", { mail: "local@x" }),
    });
    delete rules.b.import.mail;
    rules.b.export.mail = { from: "mail", merge: true };
    await story.sync();
    await a.write(edit(ANN, "delete", "mail", "1@x"));
    await b.write(edit(ANN, "delete", "mail", "2@x") + edit(ANN, "add", "mail", "more@x"));
    await story.sync();
    expect(await holdings(b, "mail")).toEqual({ ann: "2@x local@x more@x" });
    await a.write(modify(ANN, { mail: "" }));
    await story.sync();
    expect(await holdings(b, "mail")).toEqual({ ann: "local@x more@x" });
    await story.expectRest();
  });

  it("leaves a value that was there before the source had it too", async () => {
    const { a, b, rules, ...story } = await peers({
      a: account("ann", { mail: ["1@x", "2@x", "3@x"] }),
      b: account("ann", { mail: ["1@X", "2@x"] }),
    });
    delete rules.b.import.mail;
    rules.b.export.mail = { from: "mail", merge: true };
    await story.sync();
    await a.write(modify(ANN, { mail: "" }));
    await story.sync();
    expect(await holdings(b, "mail")).toEqual({ ann: "1@X 2@x" });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("expressions that do not round-trip", () => {
  it.each(["ranked", "merge", "latest", "owner"])("come to rest under %s", async (authority) => {
    const { a, b, rules, ...story } = await peers(
      { a: clerks("ann", "bo"), b: "" },
      under(authority),
    );
    rules.b.export.title = { expr: 'values("title").map(one, one + "!")' };
    rules.b.import.title = { expr: 'values("title").map(one, one + "?")' };
    await story.sync();
    await a.write(title(ANN, "Cook"));
    await b.write(title(BO, "Chef"));
    await story.sync();
    // A merge cannot tell which of its values was replaced, so it keeps both.
    const bo = { latest: "Chef?", merge: "Chef? Clerk" }[authority] ?? "Clerk";
    expect(await holdings(a, "title")).toEqual({ ann: "Cook", bo });
    expect(await holdings(b, "title")).toEqual({ ann: "Cook!", bo: bo.replace(/\S+/g, "$&!") });
    await story.expectRest();
  });
});

describe.skipIf(!hasSlapd)("a change of authority", () => {
  it("keeps the value in force, or follows the new rule at once, and never brings an old one back", async () => {
    const { site, a, ...story } = await peers({ a: clerks("ann") }, under("ranked"));
    const hr = withHr({ site }, { title: "value" });
    site.file.metaverse.person.owner = "hr";
    async function expectUnder(authority, ann) {
      site.file.metaverse.person.attributes.title = { authority };
      await story.sync();
      expect({ authority, ...(await holdings(a, "title")) }).toEqual({ authority, ann });
    }
    await hr({ ann: "Cook" });
    await expectUnder("ranked", "Cook");
    await expectUnder("latest", "Cook");
    await a.write(title(ANN, "Chef"));
    await expectUnder("latest", "Chef");
    await expectUnder("ranked", "Cook");
    await expectUnder("latest", "Cook");
    await a.write(title(ANN, "Baker"));
    await expectUnder("latest", "Baker");
    await expectUnder("owner", "Cook");
    await a.write(edit(ANN, "add", "title", "Host"));
    await expectUnder("merge", "Cook Host");
    await hr({ ann: "Chief" });
    await expectUnder("merge", "Chief Host");
    await expectUnder("ranked", "Chief");
    await expectUnder("merge", "Chief");
    await story.expectRest();
  });

  it("writes nothing where two directories agree", async () => {
    const { site, a, b, ...story } = await peers(
      { a: clerks("ann", "bo"), b: "" },
      under("latest"),
    );
    await story.sync();
    await b.write(title(ANN, "Chef") + title(BO, ""));
    await story.sync();
    await b.write(remove(ANN));
    await story.sync();
    for (const authority of ["owner", "merge", "ranked", "latest"]) {
      site.file.metaverse.person.attributes.title = { authority };
      await story.expectRest();
    }
    await story.expectEverywhere("title", { ann: "Chef", bo: "" });
  });
});
