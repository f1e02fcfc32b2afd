import { describe, expect, it } from "vitest";
import { recordedRun, runToRest } from "../kit/at-rest.js";
import { employee } from "../kit/company.js";
import { byHand, deskWith, dnOf } from "../kit/manual-joins.js";
import { account } from "../kit/slapd.js";

const ann = employee(1001, "Ann", "Lee");
const bo = employee(1002, "Bo", "Roy");
const cy = employee(1003, "Cy", "Lee");
const byNumber = { employeeId: { expr: "string(int(employeeNumber))" } };
const annsName = { cn: "Ann Lee", sn: "Lee", employeeNumber: "n/a" };

async function withAccounts(existing, rows = [ann, bo, cy]) {
  const accounts = { join: [byNumber, { mail: "mail" }] };
  const { site, entries } = await deskWith(rows, { accounts, existing });
  const logins = async () => Object.keys(await entries()).sort();
  const joins = async () => (await site.inbox()).filter(({ kind }) => kind === "ambiguous");
  return { site, logins, joins };
}

async function mend(site) {
  const text = await site.read("out.ldif");
  await site.write("out.ldif", text.replace(btoa("n/a"), btoa("1001")));
}

describe("an account whose join key cannot be computed", () => {
  it.each([
    ["name", account("old", annsName)],
    ["number", account("old", { employeeNumber: "E-1001" })],
  ])("keeps only the person with its %s waiting", async (_, existing) => {
    const { site, logins, joins } = await withAccounts(existing);
    await site.run();
    expect(await recordedRun(site, { mode: "full" })).toMatchObject({ writes: [] });
    expect(await logins()).toEqual(["broy", "clee", "old"]);
    expect(await joins()).toMatchObject([
      { summary: expect.stringMatching(/^Ann Lee .* may match directory uid=old.*be computed$/) },
    ]);
  });

  it("keeps a later joiner waiting too", async () => {
    const { site, logins } = await withAccounts(account("old", annsName), [bo]);
    await site.run();
    await site.csv([ann, bo, cy]);
    await site.run();
    expect(await recordedRun(site, { mode: "full" })).toMatchObject({ writes: [] });
    expect(await logins()).toEqual(["broy", "clee", "old"]);
  });

  it.each([
    ["its value is mended", mend],
    ["the join is approved", (site, join) => site.approve(join)],
  ])("is adopted once %s", async (_, settle) => {
    const { site, logins, joins } = await withAccounts(account("old", annsName));
    await site.run();
    await settle(site, ...(await joins()));
    await runToRest(site);
    expect(await logins()).toEqual(["broy", "clee", "old"]);
  });

  it.each([
    ["the join is rejected", (site, join) => site.reject(join), "attention"],
    ["it is excluded", (site) => byHand(site).exclude("directory", dnOf("old")), "ok"],
  ])("makes way for a new account once %s", async (_, settle, status) => {
    const { site, logins, joins } = await withAccounts(account("old", annsName));
    await site.run();
    await settle(site, ...(await joins()));
    await runToRest(site, status);
    expect(await logins()).toEqual(["alee", "broy", "clee", "old"]);
  });

  it("is found by another rule, and then keeps no namesake waiting", async () => {
    const existing = account("old", { ...annsName, mail: ann.Email });
    const { site, logins } = await withAccounts(existing, [ann, employee(1004, "Ann", "Lee")]);
    await runToRest(site);
    expect(await logins()).toEqual(["alee", "old"]);
  });

  it("finds its person by another rule when it appears after them", async () => {
    const { site, logins } = await withAccounts("", [ann]);
    await site.run({ provision: false });
    await site.write("out.ldif", account("old", { employeeNumber: "n/a", mail: ann.Email }));
    await runToRest(site);
    expect(await logins()).toEqual(["old"]);
  });
});

describe("a source's row whose join key cannot be computed", () => {
  it("is joined by another rule, and is otherwise not projected", async () => {
    const join = [{ employeeId: { expr: "string(int(Number))" } }, { mail: "Mail" }];
    const person = { anchor: "Mail", project: true, join, import: { desk: "Desk" } };
    const desks = { kind: "csv", path: "desks.csv", objects: { person } };
    const { site } = await deskWith([ann], { sources: { desks } });
    await site.write("desks.csv", "Mail,Number,Desk\n");
    await site.run();

    await site.write("desks.csv", `Mail,Number,Desk\n${ann.Email},n/a,A\nx@example.test,n/a,B\n`);
    expect(await site.run()).toMatchObject({ inbox: { error: 1 } });
    expect(await site.dump()).toMatchObject([{ attributes: { desk: ["A"] } }]);
  });
});
