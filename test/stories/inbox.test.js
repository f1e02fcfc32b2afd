import { describe, expect, it } from "vitest";
import { decideAll } from "../../functions/operations/inbox/bulk.ts";
import { decide } from "../../functions/operations/inbox/decide.ts";
import { InboxPage } from "../../functions/operations/inbox/page.ts";
import { ann, bo, cy } from "../kit/approvals.js";
import { staff } from "../kit/company.js";
import { bothHomes } from "../kit/homes.js";
import { office } from "../kit/office.js";
import { all } from "../kit/site.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { company } from "../kit/story.js";

const APPROVE = { answer: "approve", by: "operator" };

async function look(site, filter = {}, limit = 50) {
  const page = await InboxPage.open(site, filter, limit);
  return { items: await all(page.items()), ...page.extent };
}

describe.skipIf(!hasSlapd).each(bothHomes())("one inbox, on %s", (_, home) => {
  it("shows candidates side by side and the server's message, and takes answers in bulk", async () => {
    const existing =
      account("ann1", { sn: "Lee", mail: ann.Email }) +
      account("ann2", { sn: "Li", mail: ann.Email });
    const refused = [bo, cy].map((row) => ({ ...row, Email: `${row.FirstName}@exämple.test` }));
    const { site, directory } = await company([ann, ...refused], { existing, home: await home() });
    await site.run();

    const [{ candidates, comparison }] = (await look(site, { text: "UID=ANN2" })).items;
    const surnames = comparison.rows.find(({ attribute }) => attribute === "sn");
    const lee = candidates.findIndex(({ label }) => label.includes("ann1"));
    expect([comparison.subject, surnames.subject]).toEqual(["Ann Lee (hr 1)", ["Lee"]]);
    expect(surnames.candidates[lee]).toEqual({ values: ["Lee"], differs: false });
    expect(surnames.candidates[1 - lee]).toEqual({ values: ["Li"], differs: true });

    const filter = { kind: ["error"], connector: ["directory"] };
    const failed = await look(site, filter);
    expect(failed.items[0]).toMatchObject({
      summary: expect.stringContaining("invalid per syntax"),
      nextTry: new Date(site.clock).toISOString(),
    });
    const outcome = await decideAll(site, filter, failed, { answer: "reject", by: "operator" });
    expect(outcome).toMatchObject({ answered: 2, left: 0 });
    await site.approve((await site.inbox())[0], `${lee + 1}`);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await directory.by("employeeNumber")).toMatchObject({ 1: { uid: ["ann1"] } });
  });
});

describe("with many failed objects", () => {
  const faulty = (rows) => rows.map((row) => ({ ...row, FirstName: "" }));
  async function failing(rows) {
    const { site } = await office(rows, { hr: { scope: undefined }, accounts: {} });
    await site.run();
    return site;
  }

  it("a page ends at its limit, and starts with the holds", async () => {
    const rows = staff(60);
    const site = await failing([...faulty(rows.slice(0, 40)), ...rows.slice(40)]);
    await site.csv(faulty(rows.slice(0, 40)));
    await site.run();
    expect(await look(site, {}, 2)).toMatchObject({
      items: [{ kind: "held" }, { kind: "error" }],
      more: true,
    });
    expect(await look(site, {}, 41)).toMatchObject({ count: 41, more: false });
    await expect(look(site, { connector: ["hrr"] })).rejects.toThrow("no connector hrr");
  });

  it("a bulk answer is refused unless it is to the items that were seen", async () => {
    const site = await failing(faulty([ann, bo]));
    const filter = { kind: ["error"] };
    const seen = await look(site, filter);
    const answer = (expected) => decideAll(site, filter, expected, APPROVE);
    await expect(answer({})).rejects.toThrow(`add --count 2 --seen ${seen.seen}`);
    await expect(answer({ count: 1 })).rejects.toThrow("2 items match, not 1");
    await expect(decide(site, [seen.items[0].id, "0".repeat(12)], APPROVE)).rejects.toThrow(
      "no item",
    );

    await site.csv([ann, ...faulty([bo, cy])]);
    await site.run();
    await expect(answer(seen)).rejects.toThrow("not those that you saw");
    expect(await site.inbox()).toHaveLength(2);
  });

  it("each is tried less and less often, then waits until a person asks for another try", async () => {
    const site = await failing(faulty([ann]));
    const rests = [];
    for (let [item] = await site.inbox(); item.nextTry; [item] = await site.inbox()) {
      rests.push((Date.parse(item.nextTry) - site.clock) / 60_000);
      site.clock = Date.parse(item.nextTry);
      await site.run();
    }
    expect(rests).toEqual([0, 1, 2, 4, 8, 16, 32, ...Array(22).fill(60)]);
    site.clock += 24 * 60 * 60_000;
    expect((await site.watch("hr")).due).toBeUndefined();

    await site.approve((await site.inbox())[0]);
    await site.run();
    expect(await site.inbox()).toMatchObject([{ attempts: 31, nextTry: undefined }]);
  });
});
