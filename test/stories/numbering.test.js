import { describe, expect, it } from "vitest";
import { isNumbered, numbered } from "../../functions/engine/accounts/numbering.ts";
import { expectAtRest, runToRest } from "../kit/at-rest.js";
import { employee, hrToDirectory } from "../kit/company.js";
import { openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE, record } from "../kit/slapd.js";
import { syncedCompany } from "../kit/story.js";

const unit = (ou) => record(`ou=${ou},${PEOPLE}`, { objectClass: "organizationalUnit", ou });
const byNumber = [{ employeeId: "employeeNumber" }];

describe("a value with a greatest length", () => {
  it.each([
    ["alexandra.papadopoulou", 1, "alexandra.papadopoul"],
    ["alexandra.papadopoulou", 12, "alexandra.papadopo12"],
    ["bartholomew.mcgill.x", 2, "bartholomew.mcgill2"],
    ["a.papadopoulou@x.test", 2, "a.papadopoul2@x.test"],
    ["agent007", 3, "agent0073"],
  ])("%s with number %i is %s", (wanted, number, value) => {
    expect(numbered(wanted, number, 20)).toBe(value);
    expect(isNumbered(value, wanted, 20)).toBe(true);
    expect(isNumbered(`x${value}`, wanted, 20)).toBe(false);
  });
});

describe.skipIf(!hasSlapd)("values that share a suffix", () => {
  it("take the first number that is free for all of them", async () => {
    const mail = { expr: '(givenName + "." + sn).lowerAscii() + "@x.test"', sameSuffixAs: "uid" };
    const rows = [employee(1, "Ann", "Lee"), employee(2, "Al", "Lee"), employee(3, "Bo", "Roy")];
    const { directory } = await syncedCompany(rows, {
      accounts: { join: byNumber, export: { mail } },
      existing: account("alee") + account("old", { mail: "bo.roy@x.test" }),
    });

    const found = await directory.by("employeeNumber");
    expect(found[1]).toMatchObject({ uid: ["alee2"], mail: ["ann.lee2@x.test"] });
    expect(found[2]).toMatchObject({ uid: ["alee3"], mail: ["al.lee3@x.test"] });
    expect(found[3]).toMatchObject({ uid: ["broy2"], mail: ["bo.roy2@x.test"] });
  });
});

describe.skipIf(!hasSlapd)("a name that is unique in its parent", () => {
  const accounts = {
    join: byNumber,
    provision: { rdn: "cn", parent: { expr: `"ou=" + title + ",${PEOPLE}"` } },
    export: { cn: { expr: 'givenName + " " + sn', uniqueIn: "parent" } },
  };
  const existing = unit("Clerk") + unit("Chief");
  const ann = (id, sn, Title = "Clerk") => employee(id, "Ann", sn, { Title });
  async function names(directory) {
    const found = Object.entries(await directory.by("employeeNumber"));
    for (const [, { dn, cn }] of found) expect(dn.split(",")[0]).toBe(`cn=${cn}`);
    return Object.fromEntries(found.map(([id, { dn }]) => [id, dn.replace(`,${PEOPLE}`, "")]));
  }

  it("is numbered only among siblings, and follows a change of name and a move", async () => {
    const rows = [ann(1, "Lee"), ann(2, "Kim"), ann(3, "Lee", "Chief"), ann(4, "Roy", "Chief")];
    const { site, directory } = await syncedCompany(rows, { accounts, existing });

    await site.csv([rows[0], ann(2, "Lee"), rows[2], rows[3]]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await names(directory)).toMatchObject({
      1: "cn=Ann Lee,ou=Clerk",
      2: "cn=Ann Lee 2,ou=Clerk",
      3: "cn=Ann Lee,ou=Chief",
    });
    await expectAtRest(site);

    await site.csv([rows[0], ann(2, "Lee", "Chief"), ann(3, "Diaz", "Chief"), ann(4, "Lee")]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await names(directory)).toMatchObject({
      2: expect.stringMatching(/^cn=Ann Lee( 2)?,ou=Chief$/),
      3: "cn=Ann Diaz,ou=Chief",
      4: expect.stringMatching(/^cn=Ann Lee [23],ou=Clerk$/),
    });
    await expectAtRest(site);
  });

  it("is cut to its greatest length, with its number", async () => {
    const cn = { ...accounts.export.cn, maxLength: 10 };
    const rows = [ann(1, "Leeuwenhoek"), ann(2, "Leeuwen"), ann(3, "Kim")];
    const { site, directory } = await syncedCompany(rows, {
      accounts: { ...accounts, export: { cn } },
      existing,
    });
    const inOrder = async () => Object.values(await names(directory)).sort();
    const namesakes = ["cn=Ann Leeu 2,ou=Clerk", "cn=Ann Leeuwe,ou=Clerk"];
    expect(await inOrder()).toEqual(["cn=Ann Kim,ou=Clerk", ...namesakes]);
    await expectAtRest(site);

    await site.csv([rows[0], rows[1], ann(3, "Leeuwerik")]);
    await runToRest(site);
    expect(await names(directory)).toMatchObject({ 3: "cn=Ann Leeu 3,ou=Clerk" });

    await site.csv([rows[0], rows[1], ann(3, "Leeuwerik", "Chief")]);
    await runToRest(site);
    expect(await inOrder()).toEqual([namesakes[0], "cn=Ann Leeuwe,ou=Chief", namesakes[1]]);

    cn.maxLength = 20;
    await runToRest(site);
    expect(await names(directory)).toMatchObject({ 1: "cn=Ann Leeuwenhoek,ou=Clerk" });
  });

  it("gives way to namesakes of the same batch, and to an entry that no read shows", async () => {
    const role = record(`cn=Ann Lee 2,ou=Clerk,${PEOPLE}`, {
      objectClass: "organizationalRole",
      cn: "Ann Lee 2",
    });
    const rows = [ann(1, "Lee"), ann(2, "Lee"), ann(3, "Lee")];
    const { site, directory } = await syncedCompany(rows, { accounts, existing: existing + role });
    expect(Object.values(await names(directory)).sort()).toEqual([
      "cn=Ann Lee 3,ou=Clerk",
      "cn=Ann Lee 4,ou=Clerk",
      "cn=Ann Lee,ou=Clerk",
    ]);
    await expectAtRest(site);
  });
});

describe("the file is refused", () => {
  it.each([
    [{ mail: { from: "mail", sameSuffixAs: "title" } }, /"title" has no number to share/],
    [{ title: { from: "title", maxLength: 9 } }, /"maxLength" is only for a unique value/],
    [{ title: { from: "title", uniqueIn: "parent" } }, /"title" names no account/],
    [{ uid: { from: "sn", unique: true, uniqueIn: "parent" } }, /keep one of them/],
  ])("for %j", async (flows, message) => {
    const server = { url: "ldap://127.0.0.1:1", bindDn: "cn=admin", password: "secret" };
    const site = await openSite(hrToDirectory(server, { accounts: { export: flows } }));
    expect(() => site.topology).toThrow(message);
  });
});
