import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { badgeOffice } from "../kit/badges.js";
import { employee } from "../kit/company.js";
import { mirror } from "../kit/mirror.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { company, modify, remove, rename } from "../kit/story.js";

const ann = (more) => employee(1, "Ann", "Lee", more);
const bo = (more) => employee(2, "Bo", "Roy", more);

/** The same rules in either direction. Both sides have `title`, and a `note` that only rules set. */
function officeWith(on, { rules, module, ...more }) {
  const note = { when: "false", value: [] };
  const own = { ...more, rules: rules.map((rule) => ({ on, ...rule })), [on]: { note } };
  if (on === "export") return badgeOffice({ module, badges: own });
  return badgeOffice({ module, hr: own, badges: { export: { note: "note" } } });
}

const objectIn = (site, on) =>
  site.file.connectors[on === "import" ? "hr" : "badges"].objects.person;

describe.each(["import", "export"])("an event rule on %s", (on) => {
  it("holds back a change until that value changes again", async () => {
    const rules = [{ when: 'old("title") == "Boss" && title == "Temp"', abort: true }];
    const { sync } = await officeWith(on, { rules });
    const badge = async (row) => (await sync([ann(row)]))[1];
    await badge({ Title: "Boss" });

    expect(await badge({ Title: "Temp", LastName: "Oops" })).toMatchObject({
      Title: "Boss",
      Name: "Lee",
    });
    expect(await badge({ Title: "Temp", LastName: "Novak" })).toMatchObject({
      Title: "Boss",
      Name: "Novak",
    });
    expect(await badge({ Title: "Clerk", LastName: "Novak" })).toMatchObject({ Title: "Clerk" });
  });

  it("holds back only the attributes that it names, also over an edit of the topology", async () => {
    const { site, sync } = await officeWith(on, {
      rules: [{ when: 'deleted("title") && !added("title")', abort: ["title"] }],
    });
    await sync([ann()]);
    const rows = [ann({ Title: "", LastName: "Novak" })];
    expect((await sync(rows))[1]).toMatchObject({ Title: "Clerk", Name: "Novak" });

    site.file.connectors.hr.objects.person.import.sn = { expr: "LastName.upper()" };
    expect((await sync(rows))[1]).toMatchObject({ Title: "Clerk", Name: "NOVAK" });
  });

  it("keeps a newcomer out for as long as it aborts the add", async () => {
    const rules = [{ when: 'event() == "add" && title == "Temp"', abort: true }];
    const { sync } = await officeWith(on, { rules });
    expect(Object.keys(await sync([ann(), bo({ Title: "Temp" })]))).toEqual(["1"]);
    expect(Object.keys(await sync([ann(), bo({ Title: "Temp", LastName: "Novak" })]))).toEqual([
      "1",
    ]);
    expect(await sync([ann({ Title: "Temp" }), bo()])).toMatchObject({
      1: { Title: "Temp" },
      2: { Name: "Roy" },
    });
  });

  it("brings no leaver back by an add that it aborts", async () => {
    const rules = [{ when: 'event() == "add" && title == "Temp"', abort: true }];
    const { site, sync } = await officeWith(on, { rules });
    objectIn(site, "import").join = [{ mail: "Email" }];
    Object.assign(objectIn(site, "export"), { deprovision: "disable", disabled: { State: "off" } });
    await sync([ann(), bo()]);
    await sync([bo()]);
    expect((await sync([ann({ Title: "Temp" }), bo()]))[1]).toMatchObject({
      State: "off",
      Name: "Lee",
    });
    expect((await sync([ann({ Title: "Boss" }), bo()]))[1]).toMatchObject({
      State: "",
      Title: "Boss",
    });
  });

  it("aborts a delete by the last known values, and hears of a return as an add", async () => {
    const { sync } = await officeWith(on, {
      mappings: { noted: { note: { expr: 'event() + " " + title' } } },
      rules: [{ apply: "noted" }, { when: 'event() == "delete" && title == "Boss"', abort: true }],
    });
    const cy = employee(3, "Cy", "Kim");
    await sync([ann({ Title: "Boss" }), bo(), cy]);
    const badges = await sync([cy]);
    expect(Object.keys(badges)).toEqual(["1", "3"]);
    expect(badges[1]).toEqual({ Name: "Lee", Title: "Boss", note: "delete Boss" });

    expect((await sync([ann(), cy]))[1]).toMatchObject({ Title: "Clerk", note: "add Clerk" });
    expect(Object.keys(await sync([cy]))).toEqual(["3"]);
  });

  it("runs with the others in order, up to one that is last, and sees variables", async () => {
    const { sync } = await officeWith(on, {
      let: {
        grade: { expr: 'title.extract("[0-9]+")' },
        band: [{ when: "int(grade) >= 10", value: "senior" }, { value: "junior" }],
      },
      mappings: {
        banded: { note: "band" },
        moved: { note: { expr: 'band + ", was " + old("title")' } },
      },
      rules: [
        { when: 'changed("title")', apply: "banded" },
        { when: 'band == "junior" || title.fold().startsWith("acting")', last: true },
        { when: 'replaced("title")', apply: "moved" },
      ],
    });
    const note = async (row) => (await sync([ann(row)]))[1].note;
    expect(await note({ Title: "G9" })).toBe("junior");
    expect(await note({ Title: "G10" })).toBe("senior, was G9");
    expect(await note({ Title: "G10", LastName: "Novak" })).toBe("senior, was G9");
    expect(await note({ Title: "ACTING G11" })).toBe("senior");
  });

  it("calls a function, whose value holds until the flow gives a new one", async () => {
    const { site, sync, read } = await officeWith(on, {
      module: `export function welcome({ event, old, flowed }) {
        if (flowed.first("title") === "Bad") throw new Error("no such title");
        if (event === "add") return { title: "New " + flowed.first("title") };
        return { note: "was " + old.first("title") };
      }`,
      rules: [{ when: 'changed("title")', call: "welcome" }],
    });
    await sync([ann(), bo()]);
    expect((await sync([ann({ LastName: "Novak" }), bo()]))[1].Title).toBe("New Clerk");

    await site.csv([ann({ Title: "Bad" }), bo({ Title: "Boss" })]);
    expect(await site.run()).toMatchObject({ inbox: { error: 1 } });
    expect(await read()).toMatchObject({ 1: { Title: "New Clerk" }, 2: { Title: "Boss" } });
    expect((await sync([ann({ Title: "Chief" }), bo()]))[1]).toMatchObject({
      Title: "Chief",
      note: "was Clerk",
    });
  });

  it("does not take an edit of the topology for a change", async () => {
    const { site, sync } = await badgeOffice();
    const badge = async (row) => (await sync([ann({ Phone: "1", ...row })]))[1];
    const rules = [{ on, when: 'event() == "modify"', apply: "marked" }];
    await badge();

    Object.assign(objectIn(site, on), {
      rules,
      mappings: { marked: { title: { value: "Changed" } } },
    });
    expect((await badge()).Title).toBe("Clerk");
    rules.push({ on, when: `added("${on === "import" ? "Phone" : "mail"}")`, apply: "marked" });
    expect((await badge()).Title).toBe("Clerk");
    rules.pop();
    expect((await badge()).Title).toBe("Clerk");
    expect((await badge({ LastName: "Novak" })).Title).toBe("Changed");

    objectIn(site, on).rules = undefined;
    objectIn(site, on).mappings = undefined;
    expect((await badge({ LastName: "Novak" })).Title).toBe("Clerk");
  });
});

describe("a rule on the delete of an account", () => {
  it("marks a leaver's until a rehire, and not those of people who left before it was there", async () => {
    const { site, sync } = await badgeOffice({ badges: { deprovision: "keep" } });
    const cy = employee(3, "Cy", "Kim");
    const titles = async (rows) => Object.values(await sync(rows)).map(({ Title }) => Title);
    await sync([ann(), bo(), cy]);
    await sync([bo(), cy]);
    Object.assign(objectIn(site, "export"), {
      mappings: { left: { Title: { expr: '"Former " + title' } } },
      rules: [{ on: "export", when: 'event() == "delete"', apply: "left" }],
    });
    await sync([bo(), cy]);

    expect(await titles([cy])).toEqual(["Clerk", "Former Clerk", "Clerk"]);
    expect(await titles([bo(), cy])).toEqual(["Clerk", "Clerk", "Clerk"]);
  });
});

describe.skipIf(!hasSlapd).each([
  ["import", "source"],
  ["export", "target"],
])("an event rule on %s between directories", (on, name) => {
  const ANN = `uid=ann,${PEOPLE}`;

  async function directories(entries, rules, mappings) {
    const [source, target] = await Promise.all([openDirectory(entries), openDirectory()]);
    const site = await openSite(mirror(source, target));
    Object.assign(site.file.connectors[name].objects.person, {
      mappings,
      rules: rules.map((rule) => ({ on, ...rule })),
    });
    await runToRest(site);
    async function after(ldif) {
      await source.write(ldif);
      await runToRest(site);
      return target.accounts();
    }
    return { site, target, after };
  }

  it("tells a rename from a modify, and a value added from one deleted", async () => {
    const expr =
      '[event(), string(added("title")), string(deleted("title"))].join(" ") + " " + oldValues("title").sort().join("+")';
    const { after } = await directories(account("ann", { title: "a" }), [{ apply: "log" }], {
      log: { sn: { expr } },
    });
    const edit = (verb, value) =>
      `dn: ${ANN}\nchangetype: modify\n${verb}: title\ntitle: ${value}\n\n`;
    expect(await after(edit("add", "b"))).toMatchObject([{ sn: ["modify true false a"] }]);
    expect(await after(edit("delete", "a"))).toMatchObject([{ sn: ["modify false true a+b"] }]);
    expect(await after(rename(ANN, "uid=anna"))).toMatchObject([
      { uid: ["anna"], sn: ["rename false false b"] },
    ]);
  });

  it("aborts a rename, and later changes still arrive", async () => {
    const { after } = await directories(account("ann"), [
      { when: 'event() == "rename"', abort: true },
    ]);
    expect(await after(rename(ANN, "uid=anna"))).toMatchObject([{ dn: ANN }]);
    expect(await after(modify(`uid=anna,${PEOPLE}`, { title: "Boss" }))).toMatchObject([
      { dn: ANN, uid: ["ann"], title: ["Boss"] },
    ]);
  });

  it("keeps the account after an aborted delete, for an entry that is made again", async () => {
    const rules = [{ when: 'event() == "delete"', abort: true }];
    const { after } = await directories(account("ann") + account("bo"), rules);
    const before = await after(remove(ANN));
    expect(before).toHaveLength(2);
    const again = await after(account("ann", { title: "Back" }));
    expect(again.find(({ dn }) => dn === ANN)).toEqual({
      ...before.find(({ dn }) => dn === ANN),
      title: ["Back"],
    });
  });
});

describe.skipIf(!hasSlapd)("an event rule on a directory's accounts", () => {
  const ALEE = `uid=alee,${PEOPLE}`;

  it("has what it applied restored after drift, and what it aborted left alone", async () => {
    const accounts = {
      mappings: { joiner: { description: { expr: '"Joined as " + title' } } },
      rules: [
        { on: "export", when: 'event() == "add"', apply: "joiner" },
        { on: "export", when: 'replaced("title")', abort: ["title"] },
      ],
    };
    const { site, directory } = await company([ann()], { accounts });
    await runToRest(site);
    await site.csv([ann({ Title: "Boss" })]);
    await runToRest(site);
    await directory.write(modify(ALEE, { description: "Edited", title: "Edited" }));
    await runToRest(site);
    expect(await directory.accounts()).toMatchObject([
      { description: ["Joined as Clerk"], title: ["Edited"] },
    ]);
  });

  it("hears of an edit there, and not of Rejoin's own write", async () => {
    const accounts = {
      import: { title: "title" },
      export: { description: "edited" },
      mappings: { edited: { edited: { expr: 'old("title") + " to " + title' } } },
      rules: [{ on: "import", when: 'event() == "modify"', apply: "edited" }],
    };
    const { site, directory } = await company([ann()], { accounts });
    await runToRest(site);
    await site.csv([ann({ Title: "Boss" })]);
    await runToRest(site);
    expect((await directory.by("uid")).alee.description).toBeUndefined();
    await directory.write(modify(ALEE, { title: "Emperor" }));
    await runToRest(site);
    expect((await directory.by("uid")).alee).toMatchObject({
      title: ["Boss"],
      description: ["Boss to Emperor"],
    });
  });

  it("hears of one that is found as a modify, and can leave its values alone", async () => {
    const accounts = {
      rules: [{ on: "export", when: 'native() && !changed("title")', abort: ["title"] }],
    };
    const existing = account("alee", { employeeNumber: "1", title: "Own" });
    const { site, directory } = await company([ann()], { accounts, existing });
    await runToRest(site);
    expect(await directory.accounts()).toMatchObject([{ title: ["Own"], sn: ["Lee"] }]);
    await site.csv([ann({ Title: "Boss" })]);
    await runToRest(site);
    expect(await directory.accounts()).toMatchObject([{ title: ["Boss"] }]);
  });
});
