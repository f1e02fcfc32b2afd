import { describe, expect, it } from "vitest";
import { beforeEachOperation } from "../kit/ldap-operations.js";
import { passwordHookForTest } from "../kit/password-hook.js";
import { onServer, statuses } from "./spaces.js";

const USER_CLASS = "bf967aba-0de6-11d0-a285-00aa003049e2";
const USER_ACCOUNT_CONTROL = "bf967a68-0de6-11d0-a285-00aa003049e2";

/** Part of samba.test.js, since only one Samba can run on a machine. */
export function sambaPasswords({ open, user, setting, addAccount, shownByTool }) {
  let joiners = 0;

  async function target(account) {
    const { root, write, settings, samba } = await open(account);
    const hook = await passwordHookForTest();
    const person = {
      base: root,
      objectClass: "user",
      attributes: ["cn", "sAMAccountName", "manager", "accountDisabled"],
      firstPassword: { send: ["sAMAccountName", "mobile", "manager.mail"], length: 16 },
    };
    const login = `joiner${++joiners}`;
    return {
      ...{ root, write, samba, hook, login },
      site: onServer(settings, { person }, { passwordHook: hook.url }),
      add: (cn, set) => ({
        type: "add",
        dn: `CN=${cn},${root}`,
        set: { samaccountname: [login], ...set },
      }),
      stored: () => samba.search("-b", root, "(objectClass=user)"),
      signIn: ({ password }) => samba.signIn(`${login}@example.test`, password),
    };
  }

  describe("a first password", () => {
    it("is delivered before the account is enabled, and must be changed", async () => {
      const { root, write, site, hook, login, add, stored, signIn } = await target();
      await write(user("boss", root, { mail: "boss@example.test" }));
      let meanwhile;
      hook.answer = async (delivery) => {
        meanwhile = await signIn(delivery);
        return 200;
      };
      const outcomes = await site.write(add("ana", { manager: [`CN=boss,${root}`] }));
      const ana = await site.at(`CN=ana,${root}`);
      const respelled = { accountdisabled: ["FALSE"], cn: ["ana"] };
      expect(outcomes).toEqual([{ status: "done", anchor: ana.anchor, respelled }]);
      expect(hook.deliveries).toEqual([
        {
          dn: ana.dn,
          password: expect.stringMatching(/^.{16}$/),
          issuedAt: expect.any(String),
          attributes: { sAMAccountName: login, mobile: null, "manager.mail": "boss@example.test" },
        },
      ]);
      expect([meanwhile, await signIn(hook.deliveries[0])]).toEqual(["disabled", "must change"]);
      const held = (await stored()).find(({ dn }) => dn === ana.dn);
      expect(held.userAccountControl).toEqual(["512"]);
      expect(held.adminDescription).toBeUndefined();
    });

    it("is never sent in clear text", async () => {
      const { site, add, stored } = await target({ url: "ldap://127.0.0.1", caFile: undefined });
      await expect(site.write(add("ana"))).rejects.toThrow("only over TLS");
      expect(await stored()).toEqual([]);
    });

    it("leaves an account disabled if the rules say so", async () => {
      const { site, hook, add, signIn } = await target();
      await site.write(add("ana", { accountdisabled: ["TRUE"] }));
      expect(await site.read()).toMatchObject([{ attributes: { accountdisabled: ["TRUE"] } }]);
      expect(await signIn(hook.deliveries[0])).toBe("disabled");
    });

    it("is not delivered for a refused add, and not set on an account that is there", async () => {
      const { root, write, site, hook, login, add, stored } = await target();
      await write(user("ana", root, { sAMAccountName: login, userAccountControl: "514" }));
      const before = await stored();
      const outcomes = await site.write(
        add("ana", { samaccountname: ["free"] }),
        add("bo"),
        add("cy", { samaccountname: ["unused"], manager: [`CN=nobody,${root}`] }),
      );
      expect(outcomes.map(({ status }) => status)).toEqual(["refused", "refused", "refused"]);
      expect(hook.deliveries).toEqual([]);
      expect(await stored()).toEqual(before);
    });

    it("that the hook refuses leaves no account, and stops only that one", async () => {
      const { site, hook, add, stored } = await target();
      hook.answer = ({ dn }) => (dn.startsWith("CN=ana") ? 422 : 200);
      const outcomes = await site.write(add("ana", { samaccountname: ["unwanted"] }), add("bo"));
      expect(statuses(outcomes)).toEqual([expect.stringMatching(/passwordHook.*422/), "done"]);
      expect(JSON.stringify(outcomes)).not.toContain("secret-path");
      expect(await stored()).toMatchObject([{ cn: ["bo"] }]);
    });

    it("is not tried for the rest of a batch once the hook is down", async () => {
      const { site, hook, add, stored } = await target();
      hook.answer = () => 503;
      const adds = [..."abcdefghijkl"].map((cn) => add(cn, { samaccountname: [`down-${cn}`] }));
      const outcomes = await site.write(...adds);
      expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(["refused"]));
      expect(hook.deliveries.length).toBeLessThan(adds.length);
      expect(await stored()).toEqual([]);
    });

    it("is the last one delivered, whichever write the connection is lost before", async () => {
      const { site, hook, login, add, stored, signIn } = await target();
      let writesLeft;
      beforeEachOperation(({ type }, connection) => {
        if (["add", "modify"].includes(type) && writesLeft-- === 0) connection.close();
      });
      for (const writes of [0, 1, 2]) {
        writesLeft = writes;
        expect(await site.write(add(`try${writes}`))).toMatchObject([{ status: "unknown" }]);
        expect(await site.read()).toEqual([]);
        expect(await site.connector.lookUp("person", [{ samaccountname: login }])).toEqual([]);
        const flags = (await stored()).flatMap((account) => account.userAccountControl);
        expect(flags).toEqual(writes === 0 ? [] : ["514"]);
      }
      expect(statuses(await site.write(add("ana")))).toEqual(["done"]);
      expect(await Promise.all(hook.deliveries.map(signIn))).toEqual(["wrong", "must change"]);
      expect(await stored()).toMatchObject([{ cn: ["ana"] }]);
    });

    it("is not set again on an unfinished account that an administrator has enabled", async () => {
      const { root, write, site, hook, add } = await target();
      let isCut = false;
      beforeEachOperation(({ type }, connection) => {
        if (type !== "modify" || isCut) return;
        isCut = true;
        connection.close();
      });
      await site.write(add("ana"));
      await write(setting(`CN=ana,${root}`, "userAccountControl", 512));
      expect(await site.read()).toHaveLength(1);
      expect(await site.write(add("ana"))).toMatchObject([{ status: "refused" }]);
      expect(hook.deliveries).toEqual([]);
    });

    it("needs only rights over the OU's users, and is not delivered without them", async () => {
      const delegate = { bindDn: "delegate@example.test", password: "Battery.Staple1" };
      await addAccount(delegate);
      const { objectSid } = await shownByTool("delegate");
      const { root, samba, site, hook, add, stored } = await target(delegate);
      const grant = (sddl) => samba.tool("dsacl", "set", `--objectdn=${root}`, `--sddl=${sddl}`);
      await grant(
        `(OA;CI;CCDC;${USER_CLASS};;${objectSid})(OA;CIIO;RPWPCRLCRC;;${USER_CLASS};${objectSid})`,
      );
      expect(statuses(await site.write(add("ana")))).toEqual(["done"]);

      await grant(`(OD;CIIO;WP;${USER_ACCOUNT_CONTROL};${USER_CLASS};${objectSid})`);
      const outcomes = await site.write(add("bo", { samaccountname: ["denied"] }));
      expect(statuses(outcomes)).toEqual([expect.stringContaining("insufficientAccessRights")]);
      expect(hook.deliveries).toHaveLength(1);
      expect(await stored()).toMatchObject([{ cn: ["ana"] }]);
    });
  });
}
