import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { employee } from "../kit/company.js";
import { hasSlapd, PEOPLE, SUFFIX } from "../kit/slapd.js";
import { company, syncedCompany } from "../kit/story.js";
import { DISABLING, expectHeld, undoRun } from "../kit/undo.js";

const LEAVERS = `ou=leavers,${PEOPLE}`;
const accounts = {
  ...DISABLING,
  disabledUnder: LEAVERS,
  deleteAfter: "30d",
  brake: { renamed: 0 },
  provision: {
    rdn: "cn",
    parent: { expr: `"ou=" + title + ",${PEOPLE}"` },
    createParents: true,
  },
  export: { cn: { expr: 'givenName + " " + sn', uniqueIn: "parent" } },
};
const stayer = employee(1, "Bo", "Roy");
const rows = [stayer, employee(2, "Ann", "Lee"), employee(3, "Ann", "Lee", { Title: "Cook" })];
const dnsIn = async (directory) => (await directory.accounts()).map(({ dn }) => dn).sort();

describe.skipIf(!hasSlapd)("`disabledUnder`", () => {
  it("moves leavers past the brake on renames, numbers namesakes, and keeps to the grace", async () => {
    const { site, directory } = await syncedCompany(rows, { accounts });
    await site.csv([stayer]);
    await runToRest(site);
    expect(await dnsIn(directory)).toEqual([
      `cn=Ann Lee 2,${LEAVERS}`,
      `cn=Ann Lee,${LEAVERS}`,
      `cn=Bo Roy,ou=Clerk,${PEOPLE}`,
    ]);
    site.clock += 31 * 86_400_000;
    await runToRest(site);
    expect(await dnsIn(directory)).toHaveLength(1);
  });

  it("moves nobody whom the brake keeps from being disabled", async () => {
    const braked = { ...accounts, brake: { disabled: 0 } };
    const { site, directory } = await syncedCompany(rows, { accounts: braked });
    const before = await dnsIn(directory);
    await site.csv([stayer]);
    expect(await site.run()).toMatchObject({ status: "attention" });
    expect(await dnsIn(directory)).toEqual(before);
  });

  it("is undone with the disabling", async () => {
    const { site, directory } = await syncedCompany(rows, { accounts });
    const before = await dnsIn(directory);
    await site.csv(rows.slice(0, 2));
    await undoRun(site, await site.run());
    await expectHeld(site, 1);
    expect(await dnsIn(directory)).toEqual(before);
  });

  it.each([
    [{ disabledUnder: SUFFIX }, 'lies outside "base"'],
    [{ deprovision: "keep" }, 'write "deprovision: disable"'],
  ])("is a fault with %o", async (change, fault) => {
    const { site } = await company(rows, { accounts: { ...accounts, ...change } });
    expect(() => site.topology).toThrow(fault);
  });
});
