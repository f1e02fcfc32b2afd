import { describe, expect, it } from "vitest";
import { InboxPage } from "../../functions/operations/inbox/page.ts";
import { Verification } from "../../functions/operations/verify/verify.ts";
import { ann, bo, chief, cy, guardedOffice, needsDana } from "../kit/approvals.js";
import { expectAtRest } from "../kit/at-rest.js";
import { hrFile, staff } from "../kit/company.js";
import { DISABLE } from "../kit/office.js";
import { all, openSite } from "../kit/site.js";
import { account, PEOPLE, parseLdif } from "../kit/slapd.js";

const ON_ADD = 'event() == "add"';
const NEW_TITLE = 'changed("title")';

describe("an approval", () => {
  it.each(["import", "export"])("of some attributes stops no add, on %s", async (on) => {
    const rule = needsDana(on, undefined, { attributes: ["title"] });
    const { feed, vote, valuesOf } = await guardedOffice([rule]);
    const items = await feed([ann, bo, cy, { ...cy, EmployeeID: "4", Email: "", Title: "" }]);
    expect(items).toMatchObject([{ changes: [{ attribute: "title", after: ["Clerk"] }] }]);
    expect(await valuesOf()).toStrictEqual({ 1: "Clerk", 2: "Clerk", 3: undefined, 4: undefined });

    await vote(items[0]);
    expect([await feed(), await valuesOf()]).toMatchObject([[], { 3: "Clerk" }]);
  });

  it.each([
    ["import", undefined, "Clerk"],
    ["export", undefined, "Clerk"],
    ["export", NEW_TITLE, "Clerk"],
    ["import", 'changed("Title")', ""],
    ["export", NEW_TITLE, ""],
  ])(
    "is needed in the very run that brings the first rule, on %s when %s",
    async (on, when, Title) => {
      const { feed, setRules, vote, valuesOf } = await guardedOffice([]);
      await feed([{ ...ann, Title }, bo]);
      setRules([needsDana(on, when)]);
      const items = await feed([chief(ann), bo]);
      expect(items).toMatchObject([{ changes: [{ attribute: "title", after: ["Chief"] }] }]);
      expect(await valuesOf()).toMatchObject({ 1: Title || undefined });
      await vote(items[0]);
      expect([await feed(), await valuesOf()]).toMatchObject([[], { 1: "Chief" }]);
    },
  );

  it.each(["import", "export"])(
    "is not asked for a flow that comes with the first rule, on %s",
    async (on) => {
      const { site, feed, setRules, valuesOf } = await guardedOffice([]);
      const rows = [ann, bo].map((row) => ({ ...row, Room: "7" }));
      await feed(rows);
      site.file.connectors.hr.objects.person.import.room = "Room";
      site.file.connectors.directory.objects.person.export.roomNumber = "room";
      setRules([needsDana(on)]);
      expect([await feed(), await valuesOf("roomNumber")]).toEqual([[], { 1: "7", 2: "7" }]);
    },
  );

  it("is not slipped by a second edit that no rule matches", async () => {
    const { feed, valuesOf } = await guardedOffice([
      needsDana("export", 'old("title") == "Clerk"'),
    ]);
    await feed([chief(ann), bo]);
    const items = await feed([{ ...ann, Title: "Owner" }, bo]);
    expect(items).toMatchObject([{ changes: [{ before: ["Clerk"], after: ["Owner"] }] }]);
    expect(await valuesOf()).toMatchObject({ 1: "Clerk" });
  });

  it("is needed for an import that ceases to give a value", async () => {
    const hr = { import: { title: [{ when: 'Title != "Chief"', from: "Title" }] } };
    const { feed, vote, valuesOf } = await guardedOffice([needsDana("import")], { hr });
    const [item] = await feed([chief(ann), bo]);
    expect([item.changes, await valuesOf()]).toMatchObject([[{ after: [] }], { 1: "Clerk" }]);
    await vote(item);
    expect([await feed(), await valuesOf()]).toMatchObject([[], { 1: undefined }]);
  });

  it("is needed to enable a rehire, who brings no new value", async () => {
    const story = await guardedOffice([needsDana("export")], { accounts: DISABLE });
    await story.vote((await story.feed([bo]))[0]);
    await story.feed();
    await story.feed([ann, bo]);
    expect(await story.feed([bo])).toEqual([]);
    const [item] = await story.feed([ann, bo]);
    await expectAtRest(story.site, "attention");
    expect(await story.valuesOf("employeeType")).toMatchObject({ 1: "former" });
    await story.vote(item);
    expect(await story.feed()).toEqual([]);
    expect(await story.valuesOf("employeeType")).toMatchObject({ 1: undefined });
  });

  it("is asked once for an object that joins someone who is here", async () => {
    const { site, feed, vote, valuesOf } = await guardedOffice([]);
    const desks = hrFile({ project: false, join: [{ mail: "Email" }] }, "desks.csv");
    Object.assign(desks.objects.person, { import: { room: "Room" }, rules: [needsDana("import")] });
    Object.assign(site.file.connectors, { desks });
    site.file.connectors.directory.objects.person.export.roomNumber = "room";
    await site.csv([{ EmployeeID: "d1", Email: ann.Email, Room: "7" }], "desks.csv");
    const [item] = await feed();
    await expectAtRest(site, "attention");
    await vote(item);
    expect([await feed(), await valuesOf("roomNumber")]).toMatchObject([[], { 1: "7" }]);
  });

  it("is not asked for an account that is found as it should be", async () => {
    const accounts = { provision: { rdn: "uid", parent: { value: PEOPLE } } };
    const { site, feed } = await guardedOffice([needsDana("export")], { accounts });
    const values = { cn: "Cy Kim", sn: "Kim", mail: cy.Email, title: "Clerk", employeeNumber: "3" };
    const found = account("ckim", { ...values, manager: `uid=alee,${PEOPLE}` });
    await site.write("out.ldif", `${await site.read("out.ldif")}\n${found}`);
    expect(await feed([ann, bo, { ...cy, ManagerID: "1" }])).toEqual([]);
  });

  it.each([
    ["latest", "approve", "Chief"],
    ["ranked", "reject", "Clerk"],
  ])(
    "leaves an edit in a target standing until the answer: %s, %s",
    async (authority, answer, title) => {
      const { site, feed, vote, valuesOf } = await guardedOffice([]);
      const rules = [needsDana("import", 'event() == "modify"')];
      site.file.metaverse.person.attributes.title = { authority, precedence: ["directory"] };
      Object.assign(site.file.connectors.directory.objects.person, {
        import: { title: "title" },
        rules,
      });
      expect(await feed()).toEqual([]);
      site.clock += 60_000;
      await site.write("out.ldif", (await site.read("out.ldif")).replace("Clerk", "Chief"));
      const [item] = await feed();
      await expectAtRest(site, "attention");

      await vote(item, "dana", answer);
      expect(await feed()).toEqual([]);
      const held = (await site.dump()).map(({ attributes }) => attributes.title[0]);
      expect([held.sort(), Object.values(await valuesOf()).sort()]).toEqual(
        Array(2).fill([title, "Clerk"]),
      );
      await expectAtRest(site);
    },
  );

  it("shows people by name, not by their ids", async () => {
    const { site, feed } = await guardedOffice([needsDana("import")]);
    await feed([{ ...ann, ManagerID: "2" }, bo]);
    const [{ changes }] = await all((await InboxPage.open(site, {}, 1)).items());
    expect(changes).toMatchObject([{ attribute: "manager", after: ["Bo Roy (hr 2)"] }]);
  });

  it.each(["import", "export"])("on %s is not followed by a hold", async (on) => {
    const { site, feed, vote, entries } = await guardedOffice([needsDana(on, `!(${ON_ADD})`)], {
      // The brake meets a leaver before any rule on export does.
      hr: on === "export" ? { brake: { gone: "off" } } : {},
    });
    const rows = staff(24).map((row) => ({ ...row, ManagerID: "" }));
    await feed([ann, bo, ...rows]);
    const blanked = rows.slice(12).map((row) => ({ ...row, Title: "" }));
    for (const item of await feed([ann, bo, ...blanked])) await vote(item);
    expect(await feed()).toEqual([]);
    expect((await entries()).filter(({ title }) => !title)).toHaveLength(12);
    expect(await site.dump()).toHaveLength(14);
  });

  it("is expected by a verification, once it is given", async () => {
    const { site, feed, vote } = await guardedOffice([needsDana("export")]);
    await vote((await feed([ann, bo, cy]))[0]);
    await site.run({ provision: false });
    expect(await all(new Verification(site).drift())).toMatchObject([{ kind: "missing" }]);
  });
});

describe("an edit of the rules", () => {
  const other = needsDana("export", ON_ADD, { by: "fay" });

  it("hands a waiting change to its new approvers, even one from before the last change", async () => {
    const { feed, setRules, vote } = await guardedOffice([needsDana("export", NEW_TITLE)]);
    await feed([chief(ann), bo]);
    await vote((await feed([{ ...chief(ann), LastName: "Day" }, bo]))[0]);
    setRules([needsDana("export", NEW_TITLE, { by: "eli" })]);
    expect(await feed()).toMatchObject([{ approvers: [{ by: ["eli"] }] }]);
  });

  it("releases a change whose rule is gone, though another rule stays", async () => {
    const { feed, setRules, valuesOf } = await guardedOffice([
      needsDana("export", NEW_TITLE),
      other,
    ]);
    await feed([chief(ann), bo]);
    setRules([other]);
    expect([await feed(), await valuesOf()]).toMatchObject([[], { 1: "Chief" }]);
  });
});

describe.each(["import", "export"])("a rename in a mirror, on %s", (on) => {
  it("waits for approval", async () => {
    const tree = (path, role, way) => {
      const rules = on === way ? [needsDana(on, 'event() == "rename"')] : [];
      return {
        kind: "ldif",
        path,
        objects: { entry: { base: PEOPLE, mirror: true, rules, ...role } },
      };
    };
    const site = await openSite({
      name: "mirror",
      connectors: {
        source: tree("in.ldif", { project: true, anchor: "employeeNumber" }, "import"),
        copy: tree("out.ldif", { provision: true, deprovision: "delete" }, "export"),
      },
    });
    const dns = async () => parseLdif(await site.read("out.ldif")).map(({ dn }) => dn);
    await site.write("out.ldif", "");
    for (const uid of ["alee", "aday"]) {
      await site.write("in.ldif", account(uid, { employeeNumber: "1" }));
      await site.run();
    }
    const [item] = await site.inbox();
    expect([item.event, await dns()]).toEqual(["rename", [`uid=alee,${PEOPLE}`]]);
    await expectAtRest(site, "attention");

    await site.answer(item, { answer: "approve", by: "dana" });
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await dns()).toEqual([`uid=aday,${PEOPLE}`]);
  });
});
