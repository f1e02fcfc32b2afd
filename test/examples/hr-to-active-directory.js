import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { runToRest } from "../kit/at-rest.js";
import { beforeEachOperation } from "../kit/ldap-operations.js";
import { passwordHookForTest } from "../kit/password-hook.js";
import { save } from "../kit/saved-plan.js";
import { counts, openSite } from "../kit/site.js";

/** Part of connectors/samba.test.js, since only one Samba can run on a machine. */
export function sambaExample({ open, user, unit }) {
  async function example() {
    const { root, write, settings, samba } = await open();
    const [site, hook] = await Promise.all([openSite(), passwordHookForTest()]);
    const { folder } = site;
    await cp("examples/hr-to-active-directory", folder, { recursive: true });
    const env = {
      AD_URL: settings.url,
      AD_CA_FILE: settings.caFile,
      AD_BIND_DN: settings.bindDn,
      AD_PASSWORD: settings.password,
      AD_ROOT: root,
      AD_DOMAIN: "example.test",
      PASSWORD_HOOK: hook.url,
    };
    const value = parseTopology(await site.read("rejoin.yaml"), { folder, env });
    Object.defineProperty(site, "topology", { value });
    const edit = async (from, to) =>
      site.write("hr.csv", (await site.read("hr.csv")).replace(from, to));
    async function byLogin() {
      const entries = await samba.search("-b", root, "(sAMAccountName=*)");
      return Object.fromEntries(entries.map((entry) => [entry.sAMAccountName[0], entry]));
    }
    async function runAfter(from, to) {
      await edit(from, to);
      await runToRest(site);
      return byLogin();
    }
    return { root, write, samba, site, hook, edit, byLogin, runAfter };
  }

  describe("the example of HR to Active Directory", () => {
    it("takes people through joining, moving, leaving and coming back", async () => {
      const { root, write, samba, site, hook, byLogin, runAfter } = await example();
      const staff = `OU=Staff,${root}`;
      await write(
        unit(staff) +
          user("Zoe M", staff, { sAMAccountName: "zm", employeeID: "1002" }) +
          user("stranger", root, { mail: "bo.roy@example.test" }),
      );
      expect(await save(site)).toContain("cn=Ann Lee 2,OU=Sales");
      expect(hook.deliveries).toEqual([]);

      await site.run();
      expect((await site.run()).connectors.ad.imported).toEqual(counts());
      const first = await runAfter("", "");
      expect([first["ann.lee"].dn, first["ann.lee2"].dn].sort()).toEqual([
        `CN=Ann Lee 2,OU=Sales,${staff}`,
        `CN=Ann Lee,OU=Sales,${staff}`,
      ]);
      expect(first["ann.lee2"]).toMatchObject({
        userPrincipalName: ["ann.lee2@example.test"],
        mail: ["ann.lee2@example.test"],
        userAccountControl: ["512"],
      });
      expect(first.zm.dn).toBe(`CN=Zoë Müller,OU=Research,${staff}`);
      expect(first["maximiliane.feathers"].manager).toEqual([first.zm.dn]);
      expect(hook.deliveries).toHaveLength(3);

      const joined = await runAfter(/$/, "1005,Bo,Roy,Clerk,Finance,1001,+1 555 0105,,\n");
      const { password, attributes } = hook.deliveries[3];
      expect(attributes).toEqual({
        userPrincipalName: "bo.roy2@example.test",
        mobile: "+1 555 0105",
        "manager.mail": expect.stringMatching(/^ann\.lee2?@/),
      });
      expect(await samba.signIn("bo.roy2@example.test", password)).toBe("must change");
      expect(joined["dept-finance"].member).toEqual([joined["bo.roy2"].dn]);

      const moved = await runAfter("Roy,Clerk,Finance", "Novak,Clerk,Research");
      expect(moved["bo.roy2"].dn).toBe(`CN=Bo Novak,OU=Research,${staff}`);
      expect(moved["dept-research"].member).toContain(moved["bo.roy2"].dn);

      const left = await runAfter(/(2015-03-01,|2021-01-11,|0105,,)$/gm, "$12024-12-31");
      const leavers = ["ann.lee", "ann.lee2", "bo.roy2"].map((login) => left[login]);
      for (const leaver of leavers) {
        expect(leaver.dn).toContain(`,OU=Leavers,${staff}`);
        expect(leaver.userAccountControl).toEqual(["514"]);
        expect(leaver.memberOf).toBeUndefined();
      }

      const back = await runAfter(/2024-12-31/g, "");
      expect(back["bo.roy2"]).toMatchObject({
        dn: moved["bo.roy2"].dn,
        objectGUID: moved["bo.roy2"].objectGUID,
        userAccountControl: ["512"],
        memberOf: [back["dept-research"].dn],
      });

      const move = "changetype: modrdn\nnewrdn: CN=Bo Novak\ndeleteoldrdn: 1\nnewsuperior:";
      await write(`dn: ${back["bo.roy2"].dn}\n${move} ${root}\n\n`);
      expect(await site.run()).toMatchObject({ status: "attention" });
      expect(await site.inbox()).toMatchObject([
        { kind: "ambiguous", summary: expect.stringContaining(`CN=Bo Novak,${root}`) },
      ]);
      expect(Object.keys(await byLogin()).sort()).toEqual(Object.keys(back).sort());

      expect(hook.deliveries).toHaveLength(4);
      const kept = (await bytesUnder(site.folder)) + JSON.stringify(await site.dump());
      for (const delivery of hook.deliveries) expect(kept).not.toContain(delivery.password);
    }, 60_000);

    it("makes one account whose last password is valid, after an outage and a lost connection", async () => {
      const { samba, site, hook, edit, byLogin } = await example();
      await edit(/\n.*/s, "\n2001,Cy,Kim,Clerk,Audit,,,,\n");
      hook.answer = () => 503;
      expect(await site.run()).toMatchObject({ status: "attention" });
      expect(await site.inbox()).toMatchObject([{ summary: expect.stringContaining("503") }]);

      hook.answer = () => 200;
      let cuts = 1;
      beforeEachOperation(({ type }, connection) => {
        if (type === "modify" && hook.deliveries.length === 2 && cuts-- > 0) connection.close();
      });
      await site.run();
      await runToRest(site);
      expect(Object.keys(await byLogin()).sort()).toEqual(["cy.kim", "dept-audit"]);
      const signIn = ({ password }) => samba.signIn("cy.kim@example.test", password);
      const verdicts = await Promise.all(hook.deliveries.map(signIn));
      expect(verdicts).toEqual(["wrong", "wrong", "must change"]);
    });
  });
}

async function bytesUnder(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  const read = ({ parentPath, name }) => readFile(join(parentPath, name), "latin1");
  return (await Promise.all(files.map(read))).join("");
}
