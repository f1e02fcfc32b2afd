import { describe, expect, it } from "vitest";
import { RejoinError } from "../../functions/model/errors.ts";
import { InboxPage } from "../../functions/operations/inbox/page.ts";
import { accountRules, employee, ldap } from "../kit/company.js";
import { all, openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { company, expectSilentRun, syncedCompany } from "../kit/story.js";

const ATTIC = `ou=attic,${SUFFIX}`;
const attic = record(ATTIC, { objectClass: "organizationalUnit", ou: "attic" });
const inAttic = (uid, more) => account(uid, more, ATTIC);
const move = (uid, from, to) =>
  `dn: uid=${uid},${from}\nchangetype: modrdn\nnewrdn: uid=${uid}\ndeleteoldrdn: 1\nnewsuperior: ${to}\n\n`;
const dnsIn = async (directory) => (await directory.accounts()).map(({ dn }) => dn).sort();
const rows = [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy")];

describe.skipIf(!hasSlapd)("an account outside the base", () => {
  it.each([
    ["a join key", undefined],
    ["its login alone", []],
  ])("that is known by %s waits in the inbox, and is not made again", async (_, join) => {
    const accounts = join && { join };
    const { site, directory } = await syncedCompany(rows, { existing: attic, accounts });
    await directory.write(move("alee", PEOPLE, ATTIC));

    expect(await expectSilentRun({ site, directory })).toMatchObject({ status: "attention" });
    expect(await expectSilentRun({ site, directory })).toMatchObject({ status: "attention" });
    expect(await site.inbox()).toMatchObject([
      { kind: "ambiguous", summary: expect.stringContaining(`uid=alee,${ATTIC}`) },
    ]);
  });

  it("is linked again once it is moved back", async () => {
    const { site, directory } = await syncedCompany(rows, { existing: attic });
    await directory.write(move("alee", PEOPLE, ATTIC));
    await site.run();
    await directory.write(move("alee", ATTIC, PEOPLE));
    expect(await site.run()).toMatchObject({ status: "ok", identities: { reverseJoined: 1 } });
    expect(await dnsIn(directory)).toHaveLength(2);
  });

  it("cannot be approved, and once rejected gives way to a new one with another login", async () => {
    const existing = attic + inAttic("alee", { mail: "E1@example.test" });
    const { site, directory } = await company(rows, { existing });
    await site.run();
    const [item] = await site.inbox();
    const [shown] = await all((await InboxPage.open(site, {}, 1)).items());
    expect(shown.comparison.rows).toEqual([]);
    await expect(site.approve(item)).rejects.toThrow(/outside what the connector reads/);
    await site.reject(item);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await dnsIn(directory)).toEqual([
      `uid=alee,${ATTIC}`,
      `uid=alee2,${PEOPLE}`,
      `uid=broy,${PEOPLE}`,
    ]);
  });

  it("of a stranger only takes its login from the choice", async () => {
    const existing = attic + inAttic("alee") + inAttic("alee2");
    const { directory } = await syncedCompany(rows, { existing });
    expect(await dnsIn(directory)).toContain(`uid=alee3,${PEOPLE}`);
  });

  it("is no obstacle where it is the very entry that the person comes from", async () => {
    const directory = await openDirectory(attic + inAttic("alee", { employeeNumber: "1" }));
    const flows = { employeeId: "employeeNumber", uid: "uid", sn: "sn" };
    const person = { base: ATTIC, objectClass: "inetOrgPerson", project: true, import: flows };
    const accounts = {
      ...accountRules({ join: [{ employeeId: "employeeNumber" }] }),
      export: {
        uid: { from: "uid", unique: true },
        cn: "sn",
        sn: "sn",
        employeeNumber: "employeeId",
      },
    };
    const connectors = {
      old: ldap(directory, { person }),
      new: ldap(directory, { person: accounts }),
    };
    const site = await openSite({ name: "test", connectors });
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect(await dnsIn(directory)).toEqual([`uid=alee,${ATTIC}`, `uid=alee,${PEOPLE}`]);
  });

  it("that cannot be looked for stops all creation there", async () => {
    const { site, directory } = await company(rows);
    const lookUp = () => Promise.reject(new RejoinError("size limit exceeded"));
    const wrap = (_, name) => name === "directory" && { lookUp };
    expect(await site.run({ wrap })).toMatchObject({ status: "failed" });
    expect(await dnsIn(directory)).toEqual([]);
  });
});

describe("an LDIF file as the target", () => {
  it("makes no second account for one outside the base, and takes no login from there", async () => {
    const hr = { anchor: "id", project: true, import: { id: "id", name: "name" } };
    const person = {
      base: PEOPLE,
      objectClass: "inetOrgPerson",
      join: [{ id: "employeeNumber" }],
      provision: { rdn: "uid" },
      deprovision: "delete",
      export: { uid: { from: "name", unique: true }, employeeNumber: "id" },
    };
    const connectors = {
      hr: { kind: "csv", path: "hr.csv", objects: { person: hr } },
      directory: { kind: "ldif", path: "directory.ldif", objects: { person } },
    };
    const site = await openSite({ name: "test", connectors });
    await site.write("hr.csv", "id,name\n1,ann\n2,bo\n");
    await site.write("directory.ldif", inAttic("old", { employeeNumber: "1" }) + inAttic("Bo"));
    await site.run();

    expect(await site.inbox()).toMatchObject([
      { kind: "ambiguous", summary: expect.stringContaining(`uid=old,${ATTIC}`) },
    ]);
    expect((await site.read("directory.ldif")).match(/(?<=^dn: ).*/gm)).toEqual([
      `uid=bo2,${PEOPLE}`,
    ]);
  });
});
