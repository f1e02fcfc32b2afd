import { describe, expect, it } from "vitest";
import { ann, bo, cy, guardedOffice, needsDana } from "../kit/approvals.js";
import { byHand } from "../kit/manual-joins.js";

const IS_ADD = 'event() == "add"';

describe("project", () => {
  it("leaves an addition to its approvers, and is refused once they reject it", async () => {
    const { site, feed, vote } = await guardedOffice([needsDana("import", IS_ADD)]);
    await feed([ann, bo, cy]);
    await byHand(site).project("hr", "3");
    const [item] = await feed();
    expect(item.kind).toBe("approval");

    await vote(item, "dana", "reject");
    await byHand(site).project("hr", "3");
    expect(await feed()).toMatchObject([{ summary: expect.stringContaining("was refused") }]);
    await expect(byHand(site).project("hr", "3")).rejects.toThrow("addition was refused");
    expect(await site.dump()).toHaveLength(2);
  });

  it("is refused where a rule aborts the addition", async () => {
    const { site, feed } = await guardedOffice([{ on: "import", when: IS_ADD, abort: true }]);
    await feed([ann, bo, cy]);
    await expect(byHand(site).project("hr", "3")).rejects.toThrow("an import rule aborts");
  });
});
