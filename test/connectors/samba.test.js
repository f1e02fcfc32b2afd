import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { sambaExample } from "../examples/hr-to-active-directory.js";
import { changeSearchContract, searchSince } from "../kit/change-search-contract.js";
import { connectorTo } from "../kit/ldap-connector.js";
import { DOMAIN, hasSamba, startSamba } from "../kit/samba.js";
import { counts, openSite } from "../kit/site.js";
import { record } from "../kit/slapd.js";
import { sambaContract } from "./samba-contract.js";
import { sambaPasswords } from "./samba-passwords.js";
import { sambaTarget } from "./samba-target.js";
import { sambaTrees } from "./samba-trees.js";

const READER = { bindDn: "reader@example.test", password: "Battery.Staple1" };
const REPLICATOR = { bindDn: "follower@example.test", password: "Battery.Staple1" };
const REPLICATING_DIRECTORY_CHANGES = "1131f6aa-9c07-11d1-f79f-00c04fc2dcd2";

const user = (cn, parent, more) => record(`CN=${cn},${parent}`, { objectClass: "user", ...more });
const unit = (dn) => record(dn, { objectClass: "organizationalUnit" });
const removal = (dn) => `dn: ${dn}\nchangetype: delete\n\n`;
const renaming = (dn, rdn) => `dn: ${dn}\nchangetype: modrdn\nnewrdn: ${rdn}\ndeleteoldrdn: 1\n\n`;
const setting = (dn, name, value) =>
  `dn: ${dn}\nchangetype: modify\nreplace: ${name}\n${name}: ${value}\n\n`;

describe.skipIf(!hasSamba)("Samba as Active Directory", () => {
  let samba;
  let units = 0;

  beforeAll(async () => {
    samba = await startSamba();
    await addAccount(READER);
    await addAccount(REPLICATOR);
    const { objectSid } = await shownByTool("follower");
    const right = `--sddl=(OA;;CR;${REPLICATING_DIRECTORY_CHANGES};;${objectSid})`;
    await samba.tool("dsacl", "set", `--objectdn=${DOMAIN}`, right);
    // A domain of any age has a tombstone.
    await samba.write(user("departed", DOMAIN) + removal(`CN=departed,${DOMAIN}`));
  }, 240_000);
  afterAll(() => samba?.destroy());

  function addAccount({ bindDn, password }) {
    const [name] = bindDn.split("@");
    const unicodePwd = Buffer.from(`"${password}"`, "utf16le");
    return samba.write(
      user(name, DOMAIN, { sAMAccountName: name, userAccountControl: "512", unicodePwd }),
    );
  }

  /** Samba's own spelling of the account's values. */
  async function shownByTool(name) {
    const { stdout } = await samba.tool("user", "show", name);
    return Object.fromEntries(stdout.split("\n").map((line) => line.split(": ")));
  }

  async function open(account) {
    const root = `OU=test${++units},${DOMAIN}`;
    await samba.write(unit(root));
    const { url, caFile, bindDn, password, write } = samba;
    return {
      root,
      write,
      samba,
      objectClass: "user",
      settings: { url, caFile, bindDn, password, ...account },
    };
  }

  function connect(settings, person) {
    return connectorTo(settings, {
      ...settings,
      objects: { person: { objectClass: "user", attributes: ["cn"], ...person } },
    });
  }

  const siteOf = (settings, objects, metaverse) =>
    openSite({ name: "ad", metaverse, connectors: { ad: { kind: "ldap", ...settings, objects } } });

  async function byName(site) {
    return Object.fromEntries((await site.dump()).map((one) => [one.attributes.name[0], one]));
  }

  changeSearchContract("dirsync", { changes: "dirsync", namesDeletes: true, open });
  changeSearchContract("dirsync with no sight of tombstones", {
    changes: "dirsync",

    open: () => open(REPLICATOR),
  });
  changeSearchContract("usn", { changes: "usn", namesDeletes: true, open });
  changeSearchContract("usn with no sight of tombstones", {
    changes: "usn",
    open: () => open(READER),
  });

  sambaTrees({ open, user, setting, renaming, REPLICATOR });
  sambaContract({ open, user });
  sambaTarget({ open, user, unit, setting });
  sambaPasswords({ open, user, setting, addAccount, shownByTool });
  sambaExample({ open, user, unit });

  describe("as a source", () => {
    it("gives ids, dates and flags as text, and follows an account that is disabled", async () => {
      const { root, write, settings } = await open(REPLICATOR);
      const expiring = {
        sAMAccountName: "ana",
        accountExpires: "135791964890000000",
        userAccountControl: "66080",
      };
      await write(user("ana", root, expiring) + user("ben", root));
      const flows = {
        name: "cn",
        guid: "objectGUID",
        sid: "objectSid",
        expires: "accountExpires",
        passwordSet: "pwdLastSet",
        flags: "userAccountControl",
        disabled: "accountDisabled",
        keepsPassword: "passwordNeverExpires",
      };
      const site = await siteOf(settings, {
        person: { base: root, objectClass: "user", project: true, import: flows },
      });
      await site.run();
      const { ana, ben } = await byName(site);
      const { objectGUID, objectSid } = await shownByTool("ana");
      expect(ana.links).toEqual({ ad: objectGUID });
      expect(ana.attributes).toEqual({
        name: ["ana"],
        guid: [objectGUID],
        sid: [objectSid],
        expires: ["2031-04-23T15:01:29Z"],
        flags: ["66080"],
        disabled: ["FALSE"],
        keepsPassword: ["TRUE"],
      });
      expect(ben.attributes.expires).toBeUndefined();

      await write(setting(`CN=ana,${root}`, "userAccountControl", 546));
      expect((await site.run()).connectors.ad.imported).toEqual(counts({ modified: 1 }));
      expect((await byName(site)).ana.attributes.disabled).toEqual(["TRUE"]);
    });

    it("follows a rename and a delete with objectSid as the anchor", async () => {
      const { root, write, settings } = await open();
      await write(user("ana", root) + user("ben", root));
      const person = {
        base: root,
        objectClass: "user",
        anchor: "objectSid",
        project: true,
        import: { name: "cn" },
      };
      const site = await siteOf(settings, { person });
      await site.run();
      await write(renaming(`CN=ana,${root}`, "CN=anna") + removal(`CN=ben,${root}`));
      expect((await site.run()).connectors.ad.imported).toEqual(counts({ renamed: 1, deleted: 1 }));
      expect(await site.dump()).toMatchObject([
        { links: { ad: expect.stringMatching(/^S-1-5-21-/) } },
      ]);
    });

    it.each(["dirsync", "usn", "timestamp", "scan"])(
      "reads from the domain's root with %s, and leaves out computers by a filter",
      async (changes) => {
        const { root, write, settings } = await open({ changes });
        const person = {
          base: DOMAIN,
          objectClass: "user",
          filter: "(objectCategory=person)",
          project: true,
          import: { name: "cn" },
        };
        const site = await siteOf(settings, { person });
        await site.run();
        await write(
          user(`new-${changes}`, root) + user("laptop", root, { objectClass: "computer" }),
        );
        expect(await site.run()).toMatchObject({
          status: "ok",
          connectors: { ad: { imported: counts({ added: 1 }) } },
        });
        const names = Object.keys(await byName(site));
        expect(names).toEqual(expect.arrayContaining(["Administrator", `new-${changes}`]));
        expect(names).not.toContain("DC1");
      },
    );

    it("warns in check that the class user takes in computers", async () => {
      const { settings } = await open();
      expect(await connect(settings, { base: DOMAIN }).check()).toContain(
        "(objectCategory=person)",
      );
      const people = connect(settings, { base: DOMAIN, filter: "(objectCategory=person)" });
      expect(await people.check()).not.toContain("computers");
    });
  });

  describe("choosing a mechanism", () => {
    it("takes dirsync with the right to replicate, and says what an account without it lacks", async () => {
      const { root, settings } = await open(REPLICATOR);
      expect(await connect(settings, { base: root }).check()).toContain("changes by dirsync");
      const found = await connect({ ...settings, ...READER }, { base: root }).check();
      expect(found).toMatch(/changes by usn.*Replicating Directory Changes.*only by sweeps/s);
      const insisting = connect({ ...settings, ...READER, changes: "dirsync" }, { base: root });
      await expect(insisting.check()).rejects.toThrow("Replicating Directory Changes");
    });

    it("sweeps once when an account comes to see tombstones", async () => {
      const { root, settings } = await open({ changes: "usn" });
      const blind = await connect({ ...settings, ...READER }, { base: root }).changes.checkpoint();
      const seeing = connect(settings, { base: root });
      const { sweep, checkpoint } = await searchSince(seeing, blind);
      expect(sweep).toBe("now");
      expect((await searchSince(seeing, checkpoint)).sweep).toBeUndefined();
    });

    it("warns of an attribute whose changes leave no trace", async () => {
      const { root, settings } = await open();
      const found = await connect(settings, {
        base: root,
        attributes: ["lastLogon", "objectSid"],
      }).check();
      expect(found.match(/no record of changes to \w+/g)).toEqual([
        "no record of changes to lastLogon",
      ]);
    });
  });

  describe.each([
    ["dirsync", "an administrator", {}],
    ["usn", "an administrator", {}],
    ["usn", "an ordinary account", READER],
  ])("references under %s, for %s", (changes, _, account) => {
    /** Ana, in a unit, is Ben's manager and the only member of a group. */
    async function company(more) {
      const { root, write, settings } = await open({ ...account, changes });
      const team = `OU=team,${root}`;
      const ana = `CN=ana,${team}`;
      await write(unit(team) + user("ana", team) + user("ben", root, { manager: ana }));
      await write(
        record(`CN=staff${units},${root}`, {
          objectClass: "group",
          member: ana,
          description: "staff",
        }),
      );
      const rules = (objectClass, flows) => ({
        base: root,
        objectClass,
        project: true,
        import: flows,
      });
      const site = await siteOf(
        settings,
        {
          person: rules("user", { name: "cn", manager: "manager", ...more }),
          group: rules("group", { name: "description", members: "member" }),
        },
        {
          person: { attributes: { manager: { ref: "person" } } },
          group: { attributes: { members: { ref: "person" } } },
        },
      );
      await site.run();
      async function referents() {
        await site.run();
        const { ben, staff } = await byName(site);
        return [ben.attributes.manager, staff.attributes.members];
      }
      return { root, write, settings, site, team, ana, referents, id: (await byName(site)).ana.id };
    }

    it("keeps a group and a report when the member or her unit is renamed", async () => {
      const { write, team, ana, id, referents } = await company();
      await write(renaming(ana, "CN=anna"));
      expect(await referents()).toEqual([[id], [id]]);
      await write(renaming(team, "OU=crew"));
      expect(await referents()).toEqual([[id], [id]]);
    });

    it("gives a namesake none of a deleted person's groups or reports", async () => {
      const { write, team, ana, referents } = await company();
      await write(removal(ana) + user("ana", team));
      expect(await referents()).toEqual([undefined, undefined]);
    });

    it("names a report when the manager is renamed, with no sweep, and not when she is edited", async () => {
      const { root, write, settings, team, ana } = await company();
      const connector = connect(settings, { base: root, attributes: ["cn", "title", "manager"] });
      const start = await connector.changes.checkpoint();
      await write(setting(ana, "title", "lead"));
      const edited = await searchSince(connector, start);
      expect(edited.entries).toMatchObject([{ dn: ana, net: "modify" }]);
      await write(renaming(ana, "CN=anna"));
      const { entries } = await searchSince(connector, edited.checkpoint);
      expect(entries.flatMap(({ attributes }) => attributes.manager ?? [])).toEqual([
        `CN=anna,${team}`,
      ]);
    });

    it("follows memberOf, which changes with no write to the member", async () => {
      const { root, write, site } = await company({ groups: "memberOf" });
      const group = `CN=staff${units},${root}`;
      await write(setting(group, "member", `CN=ben,${root}`));
      await site.run();
      const { ana, ben } = await byName(site);
      expect([ana.attributes.groups, ben.attributes.groups]).toEqual([undefined, [group]]);
    });
  });
});
