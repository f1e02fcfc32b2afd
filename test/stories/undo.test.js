import { describe, expect, it } from "vitest";
import { previewUndo } from "../../functions/operations/undo.ts";
import { expectAtRest, runToRest } from "../kit/at-rest.js";
import { employee, staff } from "../kit/company.js";
import { person, twoTrees } from "../kit/groups.js";
import { bothHomes } from "../kit/homes.js";
import { all, counts, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE, parseLdif, record } from "../kit/slapd.js";
import { modify, syncedCompany } from "../kit/story.js";
import {
  ann,
  bo,
  contentOf,
  cy,
  DISABLING,
  di,
  expectHeld,
  hrToBook,
  titled,
  undoRun,
} from "../kit/undo.js";

describe.skipIf(!hasSlapd).each(bothHomes())("an undo, on %s", (_, openHome) => {
  it("takes a bad file back, and holds it until the file is mended", async () => {
    const accounts = { provision: { rdn: "cn" }, ...DISABLING };
    const rows = [ann, bo, cy, di];
    const { site, directory } = await syncedCompany(rows, { accounts, home: await openHome() });
    const before = contentOf(await directory.accounts());
    const badRows = [
      { ...ann, LastName: "Null" },
      ...titled("", bo, cy),
      employee(5, "Test", "User"),
    ];
    await site.csv(badRows);
    const bad = await site.run();
    const cyDn = `cn=Cy Kim,${PEOPLE}`;
    await directory.write(modify(cyDn, { title: "Chief" }));
    before[cyDn].title = ["Chief"];

    const stamps = await directory.stamps();
    const preview = await previewUndo(site, { run: bad.run, created: "delete", by: "operator" });
    const previewed = preview.report.connectors.directory.exported;
    expect(await all(preview.notRestored())).toHaveLength(1);
    await preview.close();
    expect(await directory.stamps()).toBe(stamps);
    expect(await site.inbox()).toEqual([]);

    const undone = await undoRun(site, bad, { created: "delete" });
    expect(undone.left).toEqual(["cn=Cy Kim title: it has been edited since"]);
    expect(undone.connectors.directory.exported).toEqual(previewed);
    expect(previewed).toEqual(counts({ modified: 3, renamed: 1, deleted: 1 }));
    expect(contentOf(await directory.accounts())).toEqual(before);
    expect(undone.holds).toEqual([await expectHeld(site, 5)]);

    await site.csv(rows);
    await runToRest(site);
  });
});

describe("what an undo holds", () => {
  async function afterBadTitles(options) {
    const book = await hrToBook([ann, bo, cy], options);
    const badRows = titled("Bad", ann, bo, cy);
    const bad = await book.feed(badRows);
    return { ...book, bad, badRows, undone: await undoRun(book.site, bad) };
  }

  it("leaves other changes and real leavers free, and shrinks as the source is mended", async () => {
    const { site, feed, column, badRows } = await afterBadTitles();

    await feed([{ ...badRows[0], Email: "ann@example.test" }, ...titled("Chief", bo)]);

    expect(await column("title")).toEqual({ 1: "Clerk", 2: "Chief" });
    expect(await column("mail")).toMatchObject({ 1: "ann@example.test" });
    await expectHeld(site, 1);
  });

  it("is not held a second time, once it has been mended", async () => {
    const { site, feed, column, badRows } = await afterBadTitles();
    await feed([ann, bo, cy]);
    await feed(badRows);
    expect(await column("title")).toEqual({ 1: "Bad", 2: "Bad", 3: "Bad" });
    await expectAtRest(site);
  });

  it("stays when rejected, and can still be approved", async () => {
    const { site, column, undone } = await afterBadTitles();
    await site.reject(undone.holds[0]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await column("title")).toMatchObject({ 1: "Clerk" });

    await site.approve(undone.holds[0]);
    await runToRest(site);
    expect(await column("title")).toMatchObject({ 1: "Bad" });
    expect(await site.inbox(true)).toEqual([]);
  });

  it("takes one approval, even where the brake would hold it", async () => {
    const rows = staff(14);
    const { site, feed, content } = await hrToBook(rows, { accounts: DISABLING });
    const before = await content();
    await feed(rows.slice(1).map((row) => ({ ...row, LastName: `${row.LastName}x`, Title: "" })));
    for (const item of await site.inbox()) await site.approve(item);
    const bad = await site.run();
    const after = await content();
    await undoRun(site, bad);
    expect(await content()).not.toEqual(after);
    expect(Object.keys(await content()).sort()).toEqual(Object.keys(before).sort());

    await site.approve(await expectHeld(site, 13));
    await runToRest(site);
    expect(await content()).toEqual(after);
  });

  it("keeps an account disabled that a false rehire had enabled", async () => {
    const { site, feed, column } = await hrToBook([ann, di], { accounts: DISABLING });
    await feed([ann]);
    await undoRun(site, await feed([ann, di]));
    await feed([ann, ...titled("Chief", di)]);
    expect(await column("employeeType")).toMatchObject({ 4: "disabled" });

    await site.approve(await expectHeld(site, 1));
    await runToRest(site);
    expect(await column("employeeType")).toMatchObject({ 4: undefined });
  });
});

describe("the accounts that the run created", () => {
  it.each([
    ["disable", { 1: undefined, 4: "disabled" }],
    ["delete", { 1: undefined }],
  ])("stay as --created %s left them, until that is approved", async (created, types) => {
    const { site, feed, column } = await hrToBook([ann], { accounts: DISABLING });
    const bad = await feed([ann, di]);
    expect(await undoRun(site, bad)).toMatchObject({
      left: ["cn=Di Diaz it was created, and is kept"],
      holds: [],
    });

    expect(await undoRun(site, bad, { created })).toMatchObject({ left: [] });
    expect(await column("employeeType")).toStrictEqual(types);

    await site.approve(await expectHeld(site, 1));
    await runToRest(site);
    expect(await column("employeeType")).toStrictEqual({ 1: undefined, 4: undefined });
    expect(await column("uid")).toMatchObject({ 4: "ddiaz" });
  });

  it("are kept where they have been edited, or nothing says how to disable them", async () => {
    const { site, feed, edit } = await hrToBook([ann]);
    const bad = await feed([ann, di]);
    expect((await undoRun(site, bad, { created: "disable" })).left).toEqual([
      expect.stringContaining("has no `disabled`"),
    ]);
    await edit("e4@", "di@");
    expect((await undoRun(site, bad, { created: "delete" })).left).toEqual([
      expect.stringContaining("mail has been edited since"),
    ]);
  });
});

describe("a mirror", () => {
  it("gets its branch's name back and loses a new one, under one inbox item", async () => {
    const unit = (ou, description) =>
      record(`ou=${ou},${PEOPLE}`, { objectClass: "organizationalUnit", ou, description });
    const branch = (ou, id) =>
      unit(ou, id) + account(`u${id}`, { description: `u${id}` }, `ou=${ou},${PEOPLE}`);
    const tree = (path, rules) => ({
      kind: "ldif",
      path,
      objects: { entry: { base: PEOPLE, mirror: true, anchor: "description", ...rules } },
    });
    const connectors = {
      old: tree("old.ldif", { project: true }),
      new: tree("new.ldif", { provision: true, deprovision: "delete" }),
    };
    const site = await openSite({ name: "mirror", connectors });
    const content = async () => contentOf(parseLdif(await site.read("new.ldif")));
    await site.write("new.ldif", "");
    await site.write("old.ldif", branch("sales", "1"));
    await site.run();
    const before = await content();
    await site.write("old.ldif", branch("null", "1") + branch("test", "2"));

    await undoRun(site, await site.run(), { created: "delete" });

    expect(await content()).toEqual(before);
    expect(await site.inbox()).toMatchObject([{ kind: "held", count: 3 }]);
  });
});

describe("names", () => {
  it("go back where a bad file swapped them", async () => {
    const { site, feed, content } = await hrToBook([ann, bo, cy]);
    const before = await content();
    const swapped = [
      { ...ann, FirstName: "Bo", LastName: "Roy" },
      { ...bo, FirstName: "Ann", LastName: "Lee" },
    ];

    expect(await undoRun(site, await feed([...swapped, cy]))).toMatchObject({ left: [] });

    expect(await content()).toEqual(before);
    await expectHeld(site, 2);
  });

  it("wait in the inbox where they are taken, and no reference is left dangling", async () => {
    const { site, feed, column } = await hrToBook([ann, bo]);
    const renamed = { ...ann, LastName: "Null" };
    const bad = await feed([renamed, bo]);
    await feed([renamed, bo, employee(6, "Ann", "Lee")]);

    expect((await undoRun(site, bad)).left).toEqual([expect.stringContaining("name is taken")]);
    expect(await column("manager")).toMatchObject({ 2: `cn=Ann Null,${PEOPLE}` });

    await feed([renamed, bo]);
    expect(await column("manager")).toMatchObject({ 2: `cn=Ann Lee,${PEOPLE}` });
    await expectHeld(site, 1);
  });
});

describe("what cannot be restored", () => {
  it("includes a deleted account, and references to it", async () => {
    const { site, feed } = await hrToBook([ann, bo]);
    expect((await undoRun(site, await feed([bo]))).left).toEqual([
      "cn=Ann Lee it was deleted, which cannot be taken back",
      `cn=Bo Roy manager: cn=Ann Lee,${PEOPLE} is gone, or has left`,
    ]);
    await expectAtRest(site);
  });

  it("includes a run that is unknown, or older than the journal", async () => {
    const { site, feed } = await hrToBook([ann]);
    await expect(undoRun(site, { run: "yesterday" })).rejects.toThrow("There is no run yesterday");
    site.clock -= 91 * 24 * 3600_000;
    await expect(undoRun(site, await feed([di]))).rejects.toThrow("older than the journal is kept");
  });
});

describe("a secret", () => {
  it("is listed as not restored, and the rest of its account is", async () => {
    const { site } = await twoTrees();
    const { source, target } = site.file.connectors;
    site.file.secretKey = "0123456789abcdef".repeat(3);
    source.objects.person.import.password = { from: "userPassword", secret: true };
    const { person: accounts } = target.objects;
    accounts.export = { ...accounts.export, userPassword: { from: "password", secret: true } };
    async function feed(sn, userPassword) {
      await site.write("source.ldif", person("ann", { sn, userPassword }));
      return site.run();
    }
    await feed("Lee", "first");

    const { left } = await undoRun(site, await feed("Null", "second"));

    expect(left).toEqual(["uid=ann userPassword: only a digest of a secret is kept"]);
    expect(parseLdif(await site.read("target.ldif"))).toMatchObject([
      { sn: ["Lee"], userPassword: ["second"] },
    ]);
  });
});

describe("own values of the target", () => {
  it("are its own again, so mending the source does not clear them", async () => {
    const blank = { ...ann, Title: "" };
    const accounts = { import: { title: "title" } };
    const { site, feed, edit, column } = await hrToBook([blank], { accounts });
    await edit("sn: Lee", "sn: Lee\ntitle: Founder");
    await site.run();

    await undoRun(site, await feed(titled("Bad", ann)));
    await expectHeld(site, 1);
    await feed([blank]);

    expect(await column("title")).toEqual({ 1: "Founder" });
    await expectAtRest(site);
  });
});
