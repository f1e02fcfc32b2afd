import { describe, expect, it } from "vitest";
import { fromBytes } from "../../functions/model/values.ts";
import { logins } from "../kit/ldap-connector.js";
import { account, SUFFIX } from "../kit/slapd.js";
import { SERVERS, sharing, unit } from "./servers.js";
import { changing, dnsOf, editing, inLdif, onServer, statuses } from "./spaces.js";

const PEOPLE = { objectClass: "inetOrgPerson", attributes: ["uid", "cn", "sn"] };
const person = (uid, parent) => ({
  type: "add",
  dn: `uid=${uid},${parent}`,
  set: { uid: [uid], cn: [uid], sn: [uid] },
});
const entry = (dn, objectclass, set) => ({ type: "add", dn, set: { objectclass, ...set } });
const saying = (pattern) => expect.stringMatching(pattern);

describe.each(SERVERS)("a tree on %s", (_, start) => {
  const open = sharing(start);
  trees(async (kindsUnder, contentUnder = () => "") => {
    const { server, root } = await open();
    await server.write(contentUnder(root));
    const everything = onServer(server, { all: { base: root, mirror: {} } }).read;
    return { ...onServer(server, kindsUnder(root)), root, everything };
  });

  it("counts a mirror's entries in its check", async () => {
    const { server, root } = await open();
    await server.write(unit(`ou=a,${root}`) + account("ana", {}, root));
    const { connector } = onServer(server, { all: { base: root, mirror: {} } });
    expect(await connector.check()).toContain(`2 entries under ${root}`);
  });

  it("has each container made once when several connectors race for it", async () => {
    const { server, root } = await open();
    const kinds = { person: { ...PEOPLE, base: `ou=new,${root}`, createsParents: true } };
    const batches = [..."abcd"].map((prefix) =>
      onServer(server, kinds).write(
        ...logins(20).map((uid) => person(prefix + uid, `ou=${uid},ou=x,ou=new,${root}`)),
      ),
    );
    expect(new Set(statuses((await Promise.all(batches)).flat()))).toEqual(new Set(["done"]));
  });

  it("reads a base that may be made as empty, but none above which more is missing", async () => {
    const { server, root } = await open();
    const under = (base, createsParents) =>
      onServer(server, { person: { ...PEOPLE, base, createsParents } });
    const unmade = under(`ou=new,${root}`, true);
    expect(await unmade.read()).toEqual([]);
    expect(await unmade.connector.fetch("person", [{ anchor: "1" }])).toEqual([]);
    await expect(under(`ou=new,${root}`, false).read()).rejects.toThrow(/noSuchObject/);
    const base = `ou=new,ou=absent,${root}`;
    await expect(under(base, true).read()).rejects.toThrow(/noSuchObject/);
    expect(statuses(await under(base, true).write(person("ana", base)))).toEqual([
      saying(/ou=absent,.* is missing.*nothing above the `base`/),
    ]);
  });
});

describe("a tree in LDIF", () => {
  const root = `ou=test,${SUFFIX}`;
  trees(async (kindsUnder, contentUnder = () => "") => {
    const site = inLdif(unit(root) + contentUnder(root), kindsUnder(root));
    const everything = () => inLdif(site.text(), { all: { base: root, mirror: {} } }).read();
    return { ...site, root, everything };
  });
});

/** `open` takes the kinds of object and what is there at first, each as a function of the root. */
function trees(open) {
  const people = (more) => (base) => ({ person: { ...PEOPLE, base, ...more } });
  const mirror = (more) => (base) => ({ all: { base, mirror: {}, ...more } });

  describe("with parents that are missing", () => {
    it("makes the base and each container once, of the class that its name implies", async () => {
      const site = await open((root) => people({ createsParents: true })(`ou=new,${root}`));
      const parent = `cn=Staff,l=Zürich,st=ZH,dc=emea,o=R\\2CD,c=CH,ou=new,${site.root}`;
      const outcomes = await site.write(...logins(300).map((uid) => person(uid, parent)));
      expect(new Set(statuses(outcomes))).toEqual(new Set(["done"]));
      const containers = (await site.everything()).filter(({ attributes }) => !attributes.uid);
      const classOf = ({ objectclass }) => objectclass.find((name) => name !== "top");
      expect(containers.map(({ attributes }) => classOf(attributes))).toEqual([
        ...["organizationalUnit", "country", "organization", "domain", "locality", "locality"],
        saying(/^(nsContainer|organizationalRole)$/),
      ]);
      expect(containers[2].attributes.o).toEqual(["R,D"]);
    });

    it("makes them for a move, but not for the move of an entry that has gone", async () => {
      const site = await open(
        people({ createsParents: true }),
        (root) => account("ana", {}, root) + account("bo", {}, root),
      );
      const [ana, bo] = await site.read();
      await site.write(changing(bo, "delete"));
      const newDn = `uid=ana,ou=b,ou=a,${site.root}`;
      const outcomes = await site.write(
        changing(ana, "rename", { newDn }),
        changing(bo, "rename", { newDn: `uid=bo,ou=c,${site.root}` }),
      );
      expect(outcomes).toMatchObject([{ status: "done" }, { status: "refused" }]);
      expect(dnsOf(await site.everything())).toEqual([
        `ou=a,${site.root}`,
        `ou=b,ou=a,${site.root}`,
        newDn,
      ]);
    });

    it("makes none if it cannot tell the class of one", async () => {
      const site = await open(people({ createsParents: true }));
      const outcomes = await site.write(person("ana", `ou=b,title=x,ou=a,${site.root}`));
      expect(statuses(outcomes)).toEqual([saying(/title=x,.* is missing.*named by one of ou,/)]);
      expect(await site.everything()).toEqual([]);
    });

    it("refuses, and names the setting, unless it is asked to make them", async () => {
      const site = await open(people(), (root) => account("ana", {}, root));
      const parent = `ou=a,${site.root}`;
      const outcomes = await site.write(
        person("bo", parent),
        changing((await site.read())[0], "rename", { newDn: `uid=ana,${parent}` }),
      );
      const refusal = { status: "refused", message: saying(/ou=a,.* is missing.*`createParents/) };
      expect(outcomes).toEqual([refusal, refusal]);
    });
  });

  describe("as a mirror", () => {
    const PHOTO = Buffer.from("e\u0301");
    const branch = (root) =>
      unit(`ou=a,${root}`) +
      unit(`ou=b,ou=a,${root}`) +
      account("ana", {}, `ou=b,ou=a,${root}`) +
      unit(`ou=z,${root}`);

    it("reads all below the base, but not what is omitted, secret or the server's", async () => {
      const more = { "cn;lang-de": "Anna", givenName: "Ana", title: "Chief", userPassword: "x" };
      const site = await open(
        mirror({ mirror: { omit: ["title"] }, attributes: ["givenName"] }),
        (root) => unit(`ou=a,${root}`) + account("ana", { ...more, jpegPhoto: PHOTO }, root),
      );
      const entries = await site.read();
      expect(entries.map(({ attributes }) => attributes)).toEqual([
        { objectclass: expect.arrayContaining(["organizationalUnit"]), ou: ["a"] },
        {
          objectclass: expect.arrayContaining(["inetOrgPerson"]),
          ...{ uid: ["ana"], cn: ["ana"], sn: ["ana"], givenname: ["Ana"] },
          ...{ "cn;lang-de": ["Anna"], jpegphoto: [fromBytes(PHOTO)] },
        },
      ]);
      const fetched = await site.connector.fetch("all", entries.slice(1));
      expect(fetched).toEqual(entries.slice(1));
    });

    it("reads only the class that is given, if one is", async () => {
      const site = await open(mirror({ objectClass: "organizationalUnit" }), branch);
      expect((await site.read()).map(({ attributes }) => attributes.ou[0]).sort()).toEqual([
        ..."abz",
      ]);
    });

    it("writes any attribute, parents first, and reports what the system added", async () => {
      const site = await open(mirror());
      const parent = `ou=a,${site.root}`;
      const set = { cn: ["Ana"], "cn;lang-de": ["Anna"], sn: ["Lee"], audio: [fromBytes(PHOTO)] };
      const changes = [
        entry(`uid=ana,${parent}`, ["inetOrgPerson"], set),
        entry(parent, ["organizationalUnit"], { description: ["First"] }),
      ];
      const outcomes = await site.write(...changes);
      expect(outcomes).toMatchObject([
        { respelled: { uid: ["ana"] } },
        { respelled: { ou: ["a"] } },
      ]);
      for (const [index, { dn, set }] of changes.entries()) {
        expect((await site.at(dn)).attributes).toEqual({ ...set, ...outcomes[index].respelled });
      }
    });

    it("refuses to write its base", async () => {
      const site = await open(mirror());
      const outcomes = await site.write(entry(site.root, ["organizationalUnit"]));
      expect(outcomes).toMatchObject([{ status: "refused" }]);
    });

    it("moves an entry with all that is under it", async () => {
      const site = await open(mirror(), branch);
      const top = `ou=c,ou=z,${site.root}`;
      const outcomes = await site.write(
        changing(await site.at(`ou=a,${site.root}`), "rename", { newDn: top }),
        changing(await site.at(`uid=ana,ou=b,ou=a,${site.root}`), "modify", { set: { l: ["X"] } }),
        entry(`ou=d,${top}`, ["organizationalUnit"]),
      );
      expect(statuses(outcomes)).toEqual(["done", "done", "done"]);
      expect(dnsOf(await site.read())).toEqual(
        [`ou=z,${site.root}`, top, `ou=b,${top}`, `ou=d,${top}`, `uid=ana,ou=b,${top}`].sort(),
      );
      expect((await site.at(top)).attributes.ou).toEqual(["c"]);
      expect((await site.at(`uid=ana,ou=b,${top}`)).attributes).toMatchObject({
        l: ["X"],
        sn: ["ana"],
      });
    });

    it("deletes an entry only along with all that is under it", async () => {
      const site = await open(mirror(), branch);
      const doomed = (await site.read()).filter(({ dn }) => dn.includes("ou=a,"));
      const deletes = doomed.map((one) => changing(one, "delete"));
      expect(await site.write(deletes[0])).toMatchObject([{ status: "refused" }]);
      expect(statuses(await site.write(...deletes))).toEqual(["done", "done", "done"]);
      expect(dnsOf(await site.read())).toEqual([`ou=z,${site.root}`]);
    });

    it("empties and fills a group, going by the entry's own class", async () => {
      const site = await open(mirror());
      const [dn, ana] = [`cn=staff,${site.root}`, `uid=ana,${site.root}`];
      await site.write(entry(dn, ["groupOfNames"], { cn: ["staff"] }));
      const staff = await site.at(dn);
      for (const [change, members] of [
        [editing(staff, "member", { add: [ana], wasEmpty: true }), [ana]],
        [changing(staff, "modify", { set: { member: [] } }), undefined],
        [changing(staff, "modify", { set: { member: [ana] } }), [ana]],
        [editing(staff, "member", { remove: [ana], becomesEmpty: true }), undefined],
      ]) {
        expect(statuses(await site.write(change))).toEqual(["done"]);
        expect((await site.at(dn)).attributes.member).toEqual(members);
      }
    });
  });

  it("keeps apart two kinds of one class under different bases", async () => {
    const site = await open(
      (root) => ({
        person: { ...PEOPLE, base: `ou=people,${root}` },
        admin: { ...PEOPLE, base: `ou=admins,${root}`, attributes: ["uid"] },
      }),
      (root) => unit(`ou=people,${root}`) + unit(`ou=admins,${root}`),
    );
    const [main, admin] = ["people", "admins"].map((ou) => person("ana", `ou=${ou},${site.root}`));
    await site.write(main);
    const outcomes = await site.connector.write("admin", [admin, person("bo", main.dn)]);
    expect(outcomes).toMatchObject([{ status: "done" }, { status: "refused" }]);
    expect(await site.read("person")).toMatchObject([{ dn: main.dn, attributes: main.set }]);
    const admins = await site.read("admin");
    expect(admins.map(({ dn, attributes }) => [dn, attributes])).toEqual([
      [admin.dn, { uid: ["ana"] }],
    ]);
    expect(await site.connector.fetch("person", admins)).toEqual([]);
  });
}
