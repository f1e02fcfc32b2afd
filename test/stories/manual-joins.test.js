import { describe, expect, it } from "vitest";
import { historyOf } from "../../functions/store/records/journal.ts";
import { commandIn } from "../kit/command.js";
import { employee } from "../kit/company.js";
import { bothHomes } from "../kit/homes.js";
import { byHand, deskWith, dnOf } from "../kit/manual-joins.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { modify, syncedCompany } from "../kit/story.js";

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy", { Title: "Chef" });
const BY_MAIL = { hr: { join: [{ mail: "Email" }] } };

describe.skipIf(!hasSlapd).each(bothHomes())("manual joins in %s", (_, homeFor) => {
  it("take Bo's account from Ann, and give it to Bo in place of his second", async () => {
    const his = { cn: "Bo Roy", sn: "Roy", title: "Cook", mail: ann.Email, mobile: "555" };
    const { site, directory } = await syncedCompany([ann, bo], {
      home: await homeFor(),
      existing: account("bo", his) + account("backup"),
      accounts: { import: { mobile: "mobile", login: "uid" } },
    });
    const hand = byHand(site);
    const person = async (id) => (await site.dump()).find(({ links }) => links.hr === id);
    expect((await person("1")).attributes).toMatchObject({ mobile: ["555"], login: ["bo"] });
    await directory.write(modify(dnOf("bo"), { title: "Head cook" }));

    await hand.unlink("directory", dnOf("bo"));
    await hand.exclude("directory", dnOf("backup"));
    expect(await site.run()).toMatchObject({ status: "ok" });
    const apart = await directory.by("uid");
    expect(apart.bo).toMatchObject({ cn: ["Bo Roy"], sn: ["Roy"], title: ["Head cook"] });
    expect(apart.bo.employeeNumber).toBeUndefined();
    expect(apart.alee).toMatchObject({ cn: ["Ann Lee"], employeeNumber: ["1"] });
    expect((await person("1")).attributes.login).toEqual(["alee"]);
    expect((await person("1")).attributes.mobile).toBeUndefined();
    expect(await hand.orphans()).toMatchObject([
      { dn: dnOf("bo"), suggestions: [{ label: "Bo Roy (hr 2)", hasAccount: true }] },
    ]);

    await expect(hand.link("directory", dnOf("bo"), "employeeId=2")).rejects.toThrow(/be replaced/);
    await hand.link("directory", dnOf("bo"), "employeeId=2", { replace: true });
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect((await directory.by("uid")).bo).toMatchObject({ title: ["Chef"], mail: [bo.Email] });
    expect((await person("2")).attributes).toMatchObject({ mobile: ["555"], login: ["bo"] });
    expect(await hand.orphans()).toMatchObject([{ dn: dnOf("broy") }]);

    expect(await historyOf(site.home.table, (await person("1")).id)).toContainEqual(
      expect.objectContaining({ kind: "decision", action: "unlink", by: "operator" }),
    );
  });
});

describe("a ruling", () => {
  it("keeps an excluded account out of every join, also after an absence, until it is included", async () => {
    const [real, test] = ["ann", "ann-test"].map((uid) => account(uid, { mail: ann.Email }));
    const { site, hand, entries, settle } = await deskWith([ann], { existing: real + test });
    expect((await site.run()).inbox.ambiguous).toBe(1);

    await hand.exclude("directory", dnOf("ann-test"));
    expect(await site.watch("hr")).toMatchObject({ due: "a person has decided something" });
    await settle();
    expect((await entries()).ann.employeeNumber).toEqual(["1"]);
    for (const text of [real, real + test]) {
      await site.write("out.ldif", text);
      await settle();
    }
    expect(await hand.rulings()).toMatchObject([{ verdict: "excluded", by: "operator" }]);

    await hand.include("directory", dnOf("ann-test"));
    expect((await site.run()).inbox.ambiguous).toBe(1);
    expect(await hand.rulings()).toEqual([]);
  });

  it("links an object again that has gone and come back", async () => {
    const person = { anchor: "Badge", import: { badge: "Badge" }, join: [{ mail: "Mail" }] };
    const sources = { badges: { kind: "csv", path: "badges.csv", objects: { person } } };
    const { site, hand, settle } = await deskWith([ann, bo], { sources });
    const badges = [7, 8].map((Badge) => ({ Badge, Mail: Badge === 7 ? ann.Email : "" }));
    const holders = async () =>
      (await site.dump()).flatMap(({ links }) => (links.badges ? links.hr : []));
    await site.csv(badges, "badges.csv");
    await settle();

    await hand.link("badges", "7", "employeeId=2");
    for (const [rows, expected] of [
      [badges, ["2"]],
      [badges.slice(1), []],
      [badges, ["2"]],
    ]) {
      await site.csv(rows, "badges.csv");
      await settle();
      expect(await holders()).toEqual(expected);
    }
  });

  it("projects twins", async () => {
    const twin = { ...bo, Email: ann.Email };
    const { site, hand, entries, settle } = await deskWith([ann, twin], {
      ...BY_MAIL,
      accounts: { join: [{ employeeId: "employeeNumber" }] },
    });
    expect((await site.run()).inbox.ambiguous).toBe(2);
    await hand.project("hr", "1");
    await hand.project("hr", "2");
    await settle();
    await settle({ mode: "full" });
    expect(Object.keys(await entries()).sort()).toEqual(["alee", "broy"]);
  });

  it("makes an identity of an account, which is left as it is until a source knows the person", async () => {
    const { site, hand, entries, settle } = await deskWith([ann], {
      ...BY_MAIL,
      existing: account("bo", { mail: bo.Email, title: "Cook" }),
      accounts: { import: { mail: "mail" } },
    });
    await settle();
    const before = await entries();
    await hand.project("directory", dnOf("bo"));
    await settle();
    await settle({ mode: "full" });
    expect(await site.dump()).toHaveLength(2);
    expect(await entries()).toEqual(before);

    await site.csv([ann, bo]);
    await settle();
    expect((await entries()).bo.title).toEqual(["Chef"]);
    await site.csv([ann]);
    await settle();
    expect(Object.keys(await entries())).toEqual(["alee"]);
  });
});

describe("a directive", () => {
  const existing = account("x") + account("y");

  it("is refused at once, with advice, where it cannot be done", async () => {
    const { hand, settle } = await deskWith([ann, bo], { existing });
    await settle();
    const refusals = [
      [() => hand.unlink("hr", "1"), /only source of Ann Lee.*use exclude/],
      [() => hand.unlink("directory", dnOf("x")), /linked to nobody/],
      [() => hand.project("hr", "1"), /made from it already/],
      [() => hand.include("hr", "1"), /not excluded/],
      [() => hand.exclude("hr", "9\n\0"), /has no object/],
      [() => hand.exclude("payroll", "1"), /no connector payroll/],
      [() => hand.link("directory", dnOf("x"), "sn=Nobody"), /No person matches/],
    ];
    for (const [attempt, message] of refusals) await expect(attempt()).rejects.toThrow(message);
  });

  it("builds on those before it, and waits in the inbox if it can no longer be done", async () => {
    const { site, hand, entries, settle } = await deskWith([ann], { existing });
    await settle();
    await hand.exclude("directory", dnOf("alee"));
    await hand.link("directory", dnOf("x"), "employeeId=1");
    await hand.link("directory", dnOf("y"), "employeeId=1");
    await site.run();
    const [item, ...others] = await site.inbox();
    expect(item.summary).toMatch(/operator asked to link .*uid=y.* has uid=x/);
    expect(others).toEqual([]);
    expect((await entries()).x.sn).toEqual(["Lee"]);

    await site.reject(item);
    await settle();
    expect(await site.inbox(true)).toEqual([]);
  });

  it("is given, listed and lifted with the command", async () => {
    const { site, settle } = await deskWith([ann], { existing: account("a.lee2") });
    await settle();
    await site.write("rejoin.yaml", JSON.stringify(site.file));
    const rejoin = commandIn(site.folder);
    const other = dnOf("a.lee2");
    expect((await rejoin("orphans")).stdout).toMatch(/Ann Lee \(hr 1\).*fits the name/);
    expect((await rejoin("link", "directory", other, "employeeId=1")).stderr).toContain(
      "--replace",
    );
    const linked = await rejoin("link", "directory", other, "employeeId=1", "--replace");
    expect(linked.stdout).toMatch(/uid=alee.* is not deleted/);
    await settle();
    expect((await rejoin("rulings")).stdout).toMatch(/apart from Ann Lee/);
    const lifted = await rejoin("include", "directory", dnOf("alee"), "--all", "--json");
    expect(lifted.json().directive.action).toBe("lift");
  });
});

describe("the accounts that belong to nobody", () => {
  it("come with their likely owners, and the reasons", async () => {
    const rows = [
      employee(1001, "José", "García"),
      employee(1002, "Jon", "Smith"),
      employee(1003, "Jane", "Smith"),
      employee(1004, "Katherine", "O'Neil"),
    ];
    const existing = [
      account("u1", { cn: "GARCIA, Jose" }),
      account("u2", { cn: "John Smith" }),
      account("u3", { employeeNumber: "E-001003" }),
      account("adm-koneil"),
      account("printer"),
    ].join("");
    const { site, hand } = await deskWith(rows, { existing });
    await site.run({ provision: false });

    const best = (await hand.orphans("directory")).map(({ dn, suggestions: [first] }) => [
      dn,
      first && `${first.label}: ${first.reasons}`,
    ]);
    expect(Object.fromEntries(best)).toEqual({
      [dnOf("u1")]: "José García (hr 1001): same name",
      [dnOf("u2")]: "Jon Smith (hr 1002): similar name",
      [dnOf("u3")]: "Jane Smith (hr 1003): same number 1003",
      [dnOf("adm-koneil")]: "Katherine O'Neil (hr 1004): the login adm-koneil fits the name",
      [dnOf("printer")]: undefined,
    });
  });
});
