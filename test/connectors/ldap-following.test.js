import { describe, expect, it } from "vitest";
import { has389, start389 } from "../kit/ds389.js";
import { directoryForTest, dnOf, PERSON } from "../kit/ldap-connector.js";
import { counts, openSite } from "../kit/site.js";
import { account, GROUPS, hasSlapd, PEOPLE, record, startDirectory } from "../kit/slapd.js";
import { sharing, unit } from "./servers.js";
import { changing, dnsOf, onServer, searched, swept } from "./spaces.js";

const setting = (dn, name, value) =>
  `dn: ${dn}\nchangetype: modify\nreplace: ${name}\n${name}: ${value}\n\n`;

const LOGS = { sessionLog: 100, accessLog: true };
const ON_OPENLDAP = ["syncrepl", "accesslog", "timestamp"];
const SERVERS = [
  ...(hasSlapd ? [["OpenLDAP", () => startDirectory(LOGS), ON_OPENLDAP]] : []),
  ...(has389 ? [["389 DS", start389, ["changelog", "timestamp"]]] : []),
];

describe.each(SERVERS)("following %s", (product, start, mechanisms) => {
  const open = sharing(start);

  describe.each(mechanisms)("by %s", (changes) => {
    it("gives a mirror's entries as a read does, with their times, and never its base", async () => {
      const { server, root } = await open();
      await server.write(account("ana", {}, root));
      const site = onServer(server, { all: { base: root, mirror: {}, timed: true } }, { changes });
      const checkpoint = await site.connector.changes.checkpoint();
      await server.write(
        setting(root, "description", "Base") +
          setting(`uid=ana,${root}`, "title;lang-de", "Chefin") +
          unit(`ou=a,${root}`),
      );
      const found = await searched(site, checkpoint);
      const now = await site.read();
      expect(now.map(({ changedAt }) => typeof changedAt)).toEqual(["number", "number"]);
      expect(now[0].attributes["title;lang-de"]).toEqual(["Chefin"]);
      const entries = found.entries("all").map(({ net, ...entry }) => entry);
      expect(new Set(entries)).toEqual(new Set(now));
      expect(found.sweep).not.toBe("now");
      const marks = await swept(site);
      expect(marks).toEqual(now.map(({ anchor, dn, stamp }) => ({ anchor, dn, stamp })));
      expect(new Set(await site.connector.changes.sweep.fetch("all", marks))).toEqual(new Set(now));
    });

    it("follows a base from before it is made", async () => {
      const { server, root } = await open();
      const base = `ou=new,${root}`;
      const person = { ...PERSON, base, createsParents: true };
      const site = onServer(server, { person }, { changes });
      const idle = await searched(site, await site.connector.changes.checkpoint());
      expect(await swept(site)).toEqual([]);
      await server.write(unit(base) + account("ana", {}, base));
      const found = await searched(site, idle.checkpoint);
      expect(dnsOf(found.entries("person"))).toEqual([`uid=ana,${base}`]);
    });

    it("follows an entry from one kind to another of the same class and base", async () => {
      const { server, root } = await open();
      await server.write(account("ana", { title: "staff" }, root));
      const kind = (title) => ({ ...PERSON, base: root, filter: `(title=${title})` });
      const site = onServer(server, { person: kind("staff"), admin: kind("admin") }, { changes });
      const checkpoint = await site.connector.changes.checkpoint();
      const [ana] = await site.read("person");
      expect(await site.read("admin")).toEqual([]);
      await site.write(changing(ana, "modify", { set: { title: ["admin"] } }));
      const found = await searched(site, checkpoint);
      expect(found.entries("admin")).toMatchObject([{ anchor: ana.anchor }]);
      expect(found.entries("person")).toEqual([]);
      expect(found.gone("person").map(({ anchor }) => anchor)).toContain(ana.anchor);
    });
  });

  it("dates entries only if asked, by the server's clock, and alike in every read", async () => {
    const { server, root } = await open();
    const start = Math.floor(Date.now() / 1000) * 1000;
    await server.write(account("ana", {}, root));
    const site = onServer(server, { person: { ...PERSON, base: root, timed: true } });
    const [{ changedAt, ...ana }] = await site.read();
    expect(changedAt).toBeGreaterThan(start - 2000);
    expect(changedAt).toBeLessThan(Date.now() + 2000);
    expect(await onServer(server, { person: { ...PERSON, base: root } }).read()).toEqual([ana]);
    expect(JSON.stringify(await site.read())).toBe(JSON.stringify(await site.read()));
  });

  it("reads operational attributes that are named", async () => {
    const { server, root } = await open();
    await server.write(account("ana", {}, root));
    const id = product === "OpenLDAP" ? "entryUUID" : "nsUniqueId";
    const attributes = ["createTimestamp", id, "entryDN"];
    const [ana] = await onServer(server, { person: { ...PERSON, base: root, attributes } }).read();
    expect(ana.attributes).toEqual({
      createtimestamp: [expect.stringMatching(/^\d{14}Z$/)],
      [id.toLowerCase()]: [ana.anchor],
      entrydn: [ana.dn],
    });
  });
});

describe.skipIf(!hasSlapd)("OpenLDAP", () => {
  const STAFF = `cn=staff,${GROUPS}`;
  const MEMBER_OF = { ...LOGS, global: ["moduleload memberof"], database: ["overlay memberof"] };

  it("dates an entry to the millisecond, by its entryCSN", async () => {
    const directory = await directoryForTest();
    await directory.write(account("ana"));
    const person = { ...PERSON, attributes: ["entryCSN"], timed: true };
    const [{ changedAt, attributes }] = await onServer(directory, { person }).read();
    const digits = (text) => text.replace(/\D/g, "").slice(0, 17);
    expect(digits(new Date(changedAt).toISOString())).toBe(digits(attributes.entrycsn[0]));
  });

  it("mirrors an attribute under its canonical name, unless a rule has it by any", async () => {
    const directory = await directoryForTest(MEMBER_OF);
    const group = record(STAFF, { objectClass: "groupOfNames", member: dnOf("ana") });
    await directory.write(account("ana", { gn: "Ana", localityName: "Bern" }) + group);
    const all = { base: PEOPLE, mirror: { omit: ["gn"] }, attributes: ["surname"] };
    const [ana] = await onServer(directory, { all }).read();
    expect(Object.keys(ana.attributes).sort().join()).toBe("cn,l,objectclass,surname,uid");
  });

  describe.each(ON_OPENLDAP)("with the memberof overlay, by %s", (changes) => {
    it.each([
      ["imported", { import: { uid: "uid", groups: "memberOf" } }, { modified: 2 }],
      ["in a filter", { filter: `(memberOf=${STAFF})` }, { added: 1, deleted: 1 }],
    ])("has a plain run find a change of memberOf that is %s", async (_, rules, imported) => {
      const directory = await directoryForTest(MEMBER_OF);
      const group = record(STAFF, { objectClass: "groupOfNames", member: dnOf("ana") });
      await directory.write(account("ana") + account("bo") + group);
      const { url, bindDn, password } = directory;
      const { attributes, ...scope } = PERSON;
      const person = { ...scope, project: true, import: { uid: "uid" }, ...rules };
      const source = { kind: "ldap", url, bindDn, password, changes, objects: { person } };
      const site = await openSite({ name: "groups", connectors: { source } });
      await site.run();
      await directory.write(setting(STAFF, "member", dnOf("bo")));
      expect((await site.run()).connectors.source.imported).toEqual(counts(imported));
    });
  });

  it("says in its check that memberOf takes sweeps", async () => {
    const directory = await directoryForTest(MEMBER_OF);
    const check = (attributes) =>
      onServer(
        directory,
        { person: { ...PERSON, attributes } },
        { changes: "auto" },
      ).connector.check();
    expect(await check(["memberOf"])).toMatch(/warning: .*memberOf, so only sweeps/);
    expect(await check(["uid"])).not.toContain("warning");
  });
});
