import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commandIn } from "../kit/command.js";
import { group, groupsIn, person } from "../kit/groups.js";
import { counts, openDirectory, scratchFolder } from "../kit/site.js";
import { hasSlapd, PEOPLE, SUFFIX } from "../kit/slapd.js";

/** A copy of the example, and the command set up for a directory with these entries. */
async function example(existing) {
  const [folder, directory] = await Promise.all([scratchFolder(), openDirectory(existing)]);
  await cp("examples/hr-to-directory", folder, { recursive: true });
  const env = {
    LDAP_URL: directory.url,
    LDAP_BIND_DN: directory.bindDn,
    LDAP_PASSWORD: directory.password,
    LDAP_SUFFIX: SUFFIX,
  };
  const rejoin = commandIn(folder, { env });
  async function runAfter(from, to) {
    const path = join(folder, "hr.csv");
    await writeFile(path, (await readFile(path, "utf8")).replace(from, to));
    expect(await rejoin("run")).toMatchObject({ status: 0 });
    return { accounts: await directory.by("uid"), groups: groupsIn(await directory.entries()) };
  }
  return { rejoin, runAfter, directory };
}

describe.skipIf(!hasSlapd)("the example of HR to a directory", () => {
  it("takes people through joining, moving, leaving and coming back", async () => {
    const existing = person("chidi", { employeeNumber: "1003" }) + person("crm");
    const { rejoin, runAfter, directory } = await example(existing + group("Sales", ["crm"]));
    const joined = await runAfter(/$/, "1006,Bo,Roy,Clerk,Finance,1001,,,\n");
    expect(joined.groups).toEqual({
      Sales: ["alee", "chidi", "crm"],
      Research: ["areyes", "zmuller"],
      Finance: ["broy"],
    });
    expect(joined.accounts.areyes.manager).toEqual([`uid=zmuller,${PEOPLE}`]);

    const moved = await runAfter("Roy,Clerk,Finance", "Novak,Clerk,Research");
    expect(moved.accounts.broy.sn).toEqual(["Novak"]);
    expect(moved.groups).toMatchObject({ Research: ["areyes", "broy", "zmuller"], Finance: [""] });

    const left = await runAfter("2019-09-16,", "2019-09-16,2024-12-31");
    expect(left.accounts.zmuller.employeeType).toEqual(["former"]);
    expect(left.accounts.areyes.manager).toBeUndefined();
    expect(left.groups.Research).toEqual(["areyes", "broy"]);

    expect(await runAfter("2019-09-16,2024-12-31", "2025-06-01,")).toEqual(moved);
    const before = await directory.stamps();
    expect(await rejoin("verify")).toMatchObject({ status: 0 });
    expect(await rejoin("run", "--full")).toMatchObject({ status: 0 });
    expect(await directory.stamps()).toBe(before);
  });

  it("plans a first day, and the end of a leaver's grace", async () => {
    const { rejoin } = await example();
    const first = (await rejoin("run", "--json")).json();
    expect(first.connectors.directory.exported).toEqual(counts({ added: 6 }));

    expect((await rejoin("plan", "--at", "2090-04-01")).stdout).toContain("+ directory uid=alee2,");
    expect((await rejoin("plan", "--at", "2090-10-01")).stdout).toContain(
      "- directory uid=areyes,",
    );
  });
});
