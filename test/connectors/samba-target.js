import { describe, expect, it } from "vitest";
import { expectAtRest } from "../kit/at-rest.js";
import { beforeEachOperation } from "../kit/ldap-operations.js";
import { openSite } from "../kit/site.js";
import { record } from "../kit/slapd.js";
import { changing, onServer, statuses } from "./spaces.js";

const ATTRIBUTES = ["cn", "name", "sAMAccountName", "title", "accountDisabled", "accountExpires"];

/** Part of samba.test.js, since only one Samba can run on a machine. */
export function sambaTarget({ open, user, unit, setting }) {
  async function target(kind) {
    const opened = await open();
    const { root, settings, samba } = opened;
    const person = { base: root, objectClass: "user", attributes: ATTRIBUTES, ...kind };
    const site = onServer(settings, { person });
    const add = (cn, set) => ({ type: "add", dn: `CN=${cn},${root}`, set });
    const stored = async (dn, name) => (await samba.search("-b", dn, name))[0][name][0];
    return { ...opened, site, add, stored };
  }

  describe("as a target", () => {
    it("makes an account that is disabled, and needs a password", async () => {
      const { site, add, stored } = await target();
      const [plain, lasting] = [add("ana", {}), add("bo", { passwordneverexpires: ["true"] })];
      expect(statuses(await site.write(plain, lasting))).toEqual(["done", "done"]);
      expect(await stored(plain.dn, "userAccountControl")).toBe("514");
      expect(await stored(lasting.dn, "userAccountControl")).toBe(String(514 + 0x1_0000));
    });

    it("flips one bit, even if an administrator flips another at that moment", async () => {
      const { root, write, site, stored } = await target();
      await write(user("ana", root, { userAccountControl: "512" }));
      const [ana] = await site.read();
      const meddling = [setting(ana.dn, "userAccountControl", 512 + 0x1_0000)];
      beforeEachOperation(({ type }) => type === "modify" && meddling[0] && write(meddling.pop()));
      const flip = (accountdisabled) =>
        site.write(changing(ana, "modify", { set: { accountdisabled, title: ["Chief"] } }));

      expect(statuses(await flip(["TRUE"]))).toEqual(["done"]);
      expect(await stored(ana.dn, "userAccountControl")).toBe(String(514 + 0x1_0000));
      expect(await flip([])).toMatchObject([{ respelled: { accountdisabled: ["FALSE"] } }]);
      expect(await stored(ana.dn, "userAccountControl")).toBe(String(512 + 0x1_0000));
      expect(statuses(await flip(["yes"]))).toEqual([expect.stringContaining("TRUE or FALSE")]);
    });

    it("makes a distribution group, and turns it into a security group", async () => {
      const kind = { objectClass: "group", attributes: ["securityEnabled"] };
      const { site, add, stored } = await target(kind);
      await site.write(add("list", { securityenabled: ["FALSE"] }));
      const [list] = await site.read();
      expect(await stored(list.dn, "groupType")).toBe("2");
      await site.write(changing(list, "modify", { set: { securityenabled: ["TRUE"] } }));
      expect(await stored(list.dn, "groupType")).toBe("-2147483646");
    });

    it("refuses alone what Windows would not take, and says why", async () => {
      const { site, add } = await target();
      await site.write(add("first", { samaccountname: ["taken"] }));
      const refusals = [
        [{ samaccountname: ["a".repeat(21)] }, /over 20 characters.*samAccountName\(\)/],
        [{ samaccountname: ["lee,ann"] }, /may not hold ","/],
        [{ samaccountname: ["ann.jr."] }, /full stop/],
        [{ samaccountname: ["TAKEN"] }, /sAMAccountName taken/],
        [{ title: ["Chief", "Cook"] }, /title holds one value/],
        [{ accountexpires: ["05/06/2031"] }, /an instant with an offset/],
        [{ name: ["other"] }, /Export that instead/],
      ];
      const outcomes = await site.write(...refusals.map(([set], index) => add(`p${index}`, set)));
      expect(outcomes).toEqual(
        refusals.map(([, why]) => ({ status: "refused", message: expect.stringMatching(why) })),
      );
      expect(await site.read()).toHaveLength(1);
    });

    it("comes to rest though the controller respells what it is sent", async () => {
      const { root, settings, stored } = await target();
      const fromHr = { id: "id", ends: "ends", off: "off", guid: "guid" };
      const site = await openSite({
        name: "quirks",
        connectors: {
          hr: {
            kind: "csv",
            path: "hr.csv",
            objects: { person: { anchor: "id", project: true, import: fromHr } },
          },
          ad: {
            kind: "ldap",
            ...settings,
            objects: {
              person: {
                base: root.toLowerCase(),
                objectClass: "user",
                provision: { rdn: "cn" },
                deprovision: "disable",
                export: {
                  cn: "id",
                  accountExpires: "ends",
                  accountDisabled: "off",
                  "mS-DS-ConsistencyGuid": "guid",
                  pwdLastSet: { value: "0" },
                  countryCode: { value: "040" },
                  seeAlso: { value: root.toLowerCase() },
                },
              },
            },
          },
        },
      });
      const guid = "BA15E478-A89F-433E-A37C-97BDE65238DD";
      for (const [ends, off, ticks] of [
        ["2031-04-23T09:08:09+02:00", "true", "135791680890000000"],
        ["", "", "0"],
      ]) {
        await site.csv([{ id: "ana", ends, off, guid }]);
        expect(await site.run(), JSON.stringify(await site.inbox())).toMatchObject({
          status: "ok",
        });
        expect(await stored(`CN=ana,${root}`, "accountExpires")).toBe(ticks);
        await expectAtRest(site);
      }
    });

    it.each([0, 40])("looks through the whole domain, with %i more probes", async (count) => {
      const { root, write, settings } = await open();
      const [base, tag] = [`OU=staff,${root}`, `look${count}`];
      const holder = (cn, objectClass, parent) =>
        record(`CN=${cn},${parent}`, { objectClass, mail: `${tag}@example.test` });
      await write(
        unit(base) +
          holder("ours", "user", base) +
          holder("moved", "user", root) +
          holder("machine", "computer", base) +
          holder("contact", "contact", base) +
          holder("list", "group", root),
      );
      const person = { base, objectClass: "user", filter: "(objectCategory=person)" };
      const { connector } = onServer(settings, { person: { ...person, attributes: ["mail"] } });
      const probes = Array.from({ length: count }, (_, index) => ({ mail: `nobody${index}` }));
      const found = await connector.lookUp("person", [...probes, { mail: `${tag}@EXAMPLE.test` }]);
      expect(found.map(({ dn, standing }) => `${dn.split(",")[0]} ${standing}`).sort()).toEqual([
        "CN=contact other",
        "CN=list other",
        "CN=machine other",
        "CN=moved outside",
      ]);
    });
  });
}
