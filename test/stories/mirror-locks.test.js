import { describe, expect, it, onTestFinished } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { has389, start389 } from "../kit/ds389.js";
import { openDirectory, openSite } from "../kit/site.js";
import { hasSlapd, PEOPLE, record } from "../kit/slapd.js";
import { modify } from "../kit/story.js";
import { entry, INTO, NEW, OLD, openTree, SECRET_KEY, treeOn, under, user } from "../kit/trees.js";

const FOR_GOOD = "000001010000Z";
const mirror = { secret: ["userPassword"] };
const person = (uid, more) => user(`uid=${uid},~`, { userPassword: "secret", ...more });

/** An OpenLDAP with the password policy overlay. The policy lies outside the tree that is given. */
async function withPolicy(suffix, ldif = "", pwdLockout = "TRUE") {
  const policy = { objectClass: ["device", "pwdPolicy"], pwdAttribute: "userPassword" };
  const server = await openDirectory("", {
    suffix,
    empty: true,
    global: ["moduleload ppolicy"],
    database: ["overlay ppolicy", `ppolicy_default "cn=policy,${suffix}"`],
  });
  await treeOn(server, suffix).write(
    record(suffix, { objectClass: suffix === OLD ? "organization" : "domain" }) +
      entry("cn=policy,~", { ...policy, pwdLockout, pwdMaxFailure: "1" }) +
      entry("ou=people,~", { objectClass: "organizationalUnit" }),
  );
  const tree = treeOn(server, `ou=people,${suffix}`);
  if (ldif) await tree.write(ldif);
  return tree;
}

function siteOf(source, target, rules) {
  const connectors = {
    source: source.mirror({ mirror, project: true }),
    target: target.mirror({ mirror, ...INTO, ...rules }),
  };
  return openSite({ name: "locks", secretKey: SECRET_KEY, connectors });
}

async function usableIn(tree, password = "secret") {
  const dns = Object.keys(await tree.read()).sort();
  const binds = await Promise.all(dns.map((dn) => tree.canBind(dn, password)));
  return dns.filter((_, index) => binds[index]).map((dn) => dn.slice("uid=".length, -2));
}

describe.skipIf(!hasSlapd)("a lock in a mirror", () => {
  it("arrives with its account, and follows later changes", async () => {
    const people =
      person("ann", { pwdAccountLockedTime: FOR_GOOD }) +
      person("bo") +
      person("cy", { pwdEndTime: "20200101000000Z" });
    const [source, target] = await Promise.all([withPolicy(OLD, people), withPolicy(NEW)]);
    const site = await siteOf(source, target);
    await runToRest(site);
    expect(await usableIn(target)).toEqual(["bo"]);

    await source.write(
      modify("uid=ann,~", { pwdAccountLockedTime: "" }) +
        modify("uid=bo,~", { pwdAccountLockedTime: FOR_GOOD }),
    );
    await runToRest(site);
    expect(await usableIn(target)).toEqual(["ann"]);
  });

  it("is not lifted where the target has set it", async () => {
    const people = person("ann") + person("bo") + person("cy");
    const [source, target] = await Promise.all([withPolicy(OLD, people), withPolicy(NEW)]);
    const site = await siteOf(source, target);
    await runToRest(site);

    await target.canBind("uid=ann,~", "a guess");
    await target.write(modify("uid=bo,~", { pwdAccountLockedTime: FOR_GOOD }));
    await runToRest(site);
    expect(await usableIn(target)).toEqual(["cy"]);

    await source.write(modify("uid=bo,~", { userPassword: "another" }));
    await runToRest(site);
    expect(await target.canBind("uid=bo,~", "another")).toBe(false);
  });

  it.each([
    ["has no lock", () => openTree(NEW), /no lock that Rejoin knows/],
    ["would ignore it", () => withPolicy(NEW, "", "FALSE"), /no password policy with/],
  ])("keeps its account from a server that %s, unless it is omitted", async (_, open, cause) => {
    const people = person("ann", { pwdAccountLockedTime: FOR_GOOD }) + person("bo");
    const [source, target] = await Promise.all([withPolicy(OLD, people), open()]);
    const site = await siteOf(source, target);
    await site.run();
    expect(await site.inbox()).toMatchObject([{ summary: expect.stringMatching(cause) }]);
    expect(Object.keys(await target.read())).toEqual(["uid=bo,~"]);

    site.file.connectors.target.objects.entry.mirror = {
      ...mirror,
      omit: ["pwdAccountLockedTime"],
    };
    await runToRest(site);
    expect(await usableIn(target)).toEqual(["ann", "bo"]);
  });

  it("is read from a file in another server's form, and outlasts a new password", async () => {
    const file = {
      mirror: (rules) => ({
        kind: "ldif",
        path: "old.ldif",
        objects: { entry: { base: OLD, ...rules } },
      }),
    };
    const target = await withPolicy(NEW);
    const site = await siteOf(file, target);
    for (const userPassword of ["first", "second"]) {
      const people =
        person("ann", { userPassword, nsAccountLock: "TRUE" }) +
        person("bo", { userPassword, nsAccountLock: "false" });
      await site.write("old.ldif", under(OLD, people));
      await runToRest(site);
      expect(await usableIn(target, userPassword)).toEqual(["bo"]);
    }

    await site.write("old.ldif", under(OLD, person("ann", { userPassword: "second" })));
    await runToRest(site);
    expect(await usableIn(target, "second")).toEqual(["ann"]);
  });

  it.skipIf(!has389)("is translated between OpenLDAP and 389 DS, both ways", async () => {
    const people = person("ann", { pwdAccountLockedTime: "20200101000000Z" }) + person("bo");
    const [openLdap, server] = await Promise.all([withPolicy(OLD, people), start389()]);
    onTestFinished(() => server.destroy());
    const ds389 = treeOn(server, PEOPLE);
    await ds389.write(person("cy", { nsAccountLock: "true" }));
    const both = { mirror, project: true, ...INTO };
    const connectors = { old: openLdap.mirror(both), new: ds389.mirror(both) };
    const metaverse = { entry: { authority: "latest" } };
    const site = await openSite({ name: "locks", secretKey: SECRET_KEY, metaverse, connectors });
    const flagged = async () =>
      Object.entries(await ds389.read("nsAccountLock")).flatMap(([dn, [flag]]) => (flag ? dn : []));

    await runToRest(site);
    expect((await flagged()).sort()).toEqual(["uid=ann,~", "uid=cy,~"]);
    expect(await openLdap.read("pwdAccountLockedTime")).toMatchObject({
      "uid=cy,~": [`pwdaccountlockedtime: ${FOR_GOOD}`],
    });

    await openLdap.write(modify("uid=ann,~", { pwdAccountLockedTime: "" }));
    await runToRest(site);
    expect(await flagged()).toEqual(["uid=cy,~"]);
  });
});
