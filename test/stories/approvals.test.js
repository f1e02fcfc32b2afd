import { describe, expect, it } from "vitest";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { ann, bo, chief, cy, guardedOffice, needsDana } from "../kit/approvals.js";
import { expectAtRest } from "../kit/at-rest.js";
import { dyingAt } from "../kit/dying.js";
import { bothHomes } from "../kit/homes.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { remove, syncedCompany } from "../kit/story.js";

const DAY = 24 * 60 * 60_000;
const PROMOTION = 'event() == "modify" && changed("title")';

describe.skipIf(!hasSlapd).each(bothHomes())("a promotion, on %s", (_, home) => {
  it("waits for all its approvers, while other changes flow", async () => {
    const rules = [needsDana("export", PROMOTION, { by: ["dana", "eli"], need: "all" })];
    const options = { accounts: { rules }, home: await home() };
    const { site, directory } = await syncedCompany([ann, bo], options);
    await site.csv([chief(ann), { ...bo, LastName: "Day" }]);
    expect(await site.run()).toMatchObject({ status: "attention", inbox: { approval: 1 } });
    expect(await directory.by("employeeNumber")).toMatchObject({
      1: { title: ["Clerk"] },
      2: { sn: ["Day"] },
    });
    const [item] = await site.inbox();
    expect(item.changes).toEqual([{ attribute: "title", before: ["Clerk"], after: ["Chief"] }]);

    await expect(site.approve(item)).rejects.toThrow(
      `You are operator, and item ${item.id} can be answered only by dana, eli.`,
    );
    await site.answer(item, { answer: "approve", by: "dana" });
    expect(await site.inbox()).toMatchObject([{ id: item.id, approvedBy: ["dana"] }]);
    expect(await site.run()).toMatchObject({ inbox: { approval: 1 } });
    await site.answer(item, { answer: "approve", by: "eli" });
    expect(await site.inbox()).toEqual([]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await directory.entries("(title=Chief)")).toHaveLength(1);
  });
});

describe.each(["import", "export"])("on %s", (on) => {
  const BEFORE = { 1: "Clerk", 2: "Clerk" };
  const EVENTS = [
    ["add", [ann, bo, cy], { ...BEFORE, 3: "Clerk" }],
    ["modify", [chief(ann), bo], { ...BEFORE, 1: "Chief" }],
    ["delete", [bo], { 2: "Clerk" }],
  ];

  it.each(EVENTS)("an approved %s is applied, and not before", async (event, rows, after) => {
    const { site, feed, vote, valuesOf } = await guardedOffice([needsDana(on)]);
    const items = await feed(rows);
    expect(items).toMatchObject([{ kind: "approval", event }]);
    await expectAtRest(site, "attention");
    expect([await site.inbox(), await valuesOf()]).toEqual([items, BEFORE]);

    await vote(items[0]);
    expect([await feed(), await valuesOf()]).toEqual([[], after]);
    await expectAtRest(site);
  });

  it.each(EVENTS)("a rejected %s is asked again only after a change", async (_, rows) => {
    const { site, feed, vote, valuesOf } = await guardedOffice([needsDana(on)]);
    await vote((await feed(rows))[0], "dana", "reject");
    await expectAtRest(site);
    expect(await valuesOf()).toEqual(BEFORE);

    expect(await feed([ann, bo])).toEqual([]);
    expect(await feed(rows)).toHaveLength(1);
  });

  it.each(EVENTS)("a waiting %s goes ahead when its rule is removed", async (_, rows, after) => {
    const { feed, setRules, valuesOf } = await guardedOffice([needsDana(on)]);
    await feed(rows);
    setRules([]);
    expect([await feed(), await valuesOf()]).toEqual([[], after]);
  });

  it.each([
    ["add", [ann, bo, cy], [ann, bo, chief(cy)]],
    ["modify", [chief(ann), bo], [{ ...ann, Title: "Owner" }, bo]],
  ])("an approved %s that is different by then is asked again", async (_, seen, later) => {
    const { feed, vote, valuesOf } = await guardedOffice([needsDana(on)]);
    const [item] = await feed(seen);
    await vote(item);
    expect(await feed(later)).toMatchObject([{ kind: "approval", approvedBy: [] }]);
    expect(await valuesOf()).toEqual(BEFORE);
    await expect(vote(item)).rejects.toThrow("no item");
  });

  it("an approval that nobody answers makes a run due, and expires", async () => {
    const rule = needsDana(on, PROMOTION, { expires: "2d" });
    const { site, feed, valuesOf } = await guardedOffice([rule]);
    await feed([chief(ann), bo]);
    site.clock += DAY;
    expect((await site.watch("hr")).due).toBeUndefined();
    site.clock += DAY;
    expect((await site.watch("hr")).due).toBe("the last run left work");
    await expectAtRest(site);
    expect([await site.inbox(true), await valuesOf()]).toEqual([[], BEFORE]);
  });
});

describe("votes", () => {
  const promotion = async (approval) => {
    const story = await guardedOffice([needsDana("export", PROMOTION, approval)]);
    const [item] = await story.feed([chief(ann), bo]);
    return { ...story, item };
  };

  it.each([
    ["dana", "eli"],
    ["eli", "dana"],
  ])("lose to a rejection before the next run: %s for, %s against", async (yes, no) => {
    const { item, vote, feed, valuesOf } = await promotion({ by: ["dana", "eli"] });
    expect(await vote(item, yes)).toMatchObject({ status: "approved" });
    expect(await vote(item, no, "reject")).toMatchObject({ status: "rejected" });
    expect([await feed(), await valuesOf()]).toMatchObject([[], { 1: "Clerk" }]);
  });

  it("come from different people where one login fits two approvers", async () => {
    const { item, vote } = await promotion({ by: ["admins/*", "admins/dana"], need: "all" });
    expect(await vote(item, "admins/dana")).toMatchObject({ status: "open" });
    expect(await vote(item, "Admins/Dana")).toMatchObject({ status: "open" });
    expect(await vote(item, "admins/eli")).toMatchObject({ status: "approved" });
  });

  it("count if they came in time, however late the run", async () => {
    const { site, item, vote, feed, valuesOf } = await promotion();
    await vote(item);
    site.clock += 30 * DAY;
    expect([await feed(), await valuesOf()]).toMatchObject([[], { 1: "Chief" }]);
  });

  it("are refused once the time is up, though no run has seen that", async () => {
    const { site, feed, vote } = await guardedOffice([needsDana("export", PROMOTION)]);
    site.clock -= 8 * DAY;
    await feed([chief(ann), bo]);
    const [item] = await site.inbox(true);
    expect(item.status).toBe("expired");
    await expect(vote(item)).rejects.toThrow("expired");
  });
});

describe("a run that stops at any write to the store", () => {
  it("asks and applies as an undisturbed one does", { timeout: 180_000 }, async () => {
    const rules = [needsDana("import", PROMOTION), needsDana("export", 'event() != "modify"')];
    const { site, feed, vote, valuesOf } = await guardedOffice(rules);
    for (const item of await feed([chief(ann), cy])) await vote(item);
    await site.csv([chief(ann), chief(cy)]);
    const [start, book] = [site.home, await site.read("out.ldif")];

    for (let nth = 1, hasDied = true; hasDied; nth++) {
      await site.write("out.ldif", book);
      site.home = openOverlayHome(start);
      const first = await site.run({ runtime: { home: dyingAt(site.home, nth) } }).catch(() => {});
      hasDied = first?.status !== "attention";
      const end = [await feed(), await valuesOf()];
      await site.home.close();
      site.home = start;
      expect(end, `after a crash at write ${nth}`).toEqual([
        [expect.objectContaining({ event: "modify", connector: "hr" })],
        { 1: "Chief", 3: "Clerk" },
      ]);
    }
  });
});

describe.skipIf(!hasSlapd)("a rejected change stays unapplied", () => {
  async function rejectedPromotion(on) {
    const rules = [needsDana(on, PROMOTION, { attributes: ["title"] })];
    const company = await syncedCompany([ann, bo], {
      [on === "import" ? "hr" : "accounts"]: { rules },
    });
    await company.site.csv([chief(ann), bo]);
    await company.site.run();
    await company.site.answer((await company.site.inbox())[0], { answer: "reject", by: "dana" });
    await company.site.run();
    return company;
  }

  it("when its row goes and comes back", async () => {
    const { site, directory } = await rejectedPromotion("import");

    for (const rows of [[bo], [chief(ann), bo]]) {
      await site.csv(rows);
      await site.run();
    }

    expect(Object.keys(await directory.by("employeeNumber"))).toEqual(["1", "2"]);
    expect(await directory.entries("(title=Chief)")).toEqual([]);
  });

  it("when someone makes its account anew", async () => {
    const { site, directory } = await rejectedPromotion("export");
    const { dn, uid } = (await directory.by("employeeNumber"))[1];

    await directory.write(remove(dn) + account(uid[0], { employeeNumber: "1", title: "Clerk" }));
    await site.run();

    expect((await directory.by("employeeNumber"))[1]).toMatchObject({
      sn: ["Lee"],
      title: ["Clerk"],
    });
  });
});
