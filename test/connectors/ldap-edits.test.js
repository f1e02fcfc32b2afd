import { describe, expect, it } from "vitest";
import { directoryForTest, dnOf, GROUP, logins, proxyForTest } from "../kit/ldap-connector.js";
import { account, GROUPS, hasSlapd, record } from "../kit/slapd.js";
import { SERVERS, sharing } from "./servers.js";
import { changing, editing, onServer, statuses } from "./spaces.js";

const [ANA, BO, CY] = ["ana", "bo", "cy"].map(dnOf);

describe.each(SERVERS)("edits on %s", (product, start) => {
  const open = sharing(start);

  describe.each([
    ["groupOfNames", "member"],
    ["groupOfUniqueNames", "uniqueMember"],
  ])("of a %s", (objectClass, name) => {
    it.each([
      ["the first member", [""], { add: [ANA], wasEmpty: true }, [ANA]],
      ["the last member", [ANA], { remove: [ANA], becomesEmpty: true }, [""]],
      ["one member for another", [ANA], { add: [BO], remove: [ANA] }, [BO]],
      ["a member in another spelling", [ANA], { add: [dnOf("ANA"), BO, dnOf("BO")] }, [ANA, BO]],
      ["a member who has gone", [ANA, BO], { remove: [CY, BO] }, [ANA]],
      ["a placeholder that is not there", [BO], { add: [ANA], wasEmpty: true }, [ANA, BO]],
      ["a placeholder that is there", [""], { remove: [ANA], becomesEmpty: true }, [""]],
      ["a placeholder that we do not expect", [""], { add: [BO], remove: [ANA] }, [BO]],
      ["members that we do not expect", [BO], { remove: [ANA], becomesEmpty: true }, [BO]],
      ["the last member, unawares", [ANA], { remove: [ANA, BO] }, [""]],
      ["nothing", [ANA], {}, [ANA]],
    ])("take in their stride %s", async (_, before, edit, after) => {
      const { server, root } = await open();
      const takesPlaceholder = product !== "389 DS" || name === "member";
      const held = (members) => (takesPlaceholder ? members : members.filter(Boolean));
      const lines = held(before).map((member) => `${name}: ${member}\n`);
      await server.write(`dn: cn=staff,${root}\nobjectClass: ${objectClass}\n${lines.join("")}`);
      const site = onServer(server, { group: { base: root, objectClass, attributes: [name] } });
      const [group] = await site.read();
      const outcomes = await site.write(editing(group, name.toLowerCase(), edit));
      expect(outcomes.map(({ misjudged, ...outcome }) => outcome)).toEqual([
        { status: "done", anchor: group.anchor },
      ]);
      const stored = (await server.entries("(cn=staff)")).find(({ dn }) => dn === group.dn);
      expect(stored[name]?.sort() ?? []).toEqual(held(after));
    });
  });

  it("go by an attribute's matching rule, or do without one", async () => {
    const { server, root } = await open();
    const fax = "facsimileTelephoneNumber";
    await server.write(account("ana", { mail: ["a@x", "b@x"], [fax]: ["+1 1", "+1 2"] }, root));
    const person = { base: root, objectClass: "inetOrgPerson", attributes: ["mail", fax] };
    const site = onServer(server, { person });
    const [ana] = await site.read();
    const mail = editing(ana, "mail", { add: ["A@x", "B@x"], remove: ["b@x"] });
    const faxes = editing(ana, fax.toLowerCase(), { add: ["+1 3"], remove: ["+1 1"] });
    const outcomes = await site.write({ ...mail, edits: { ...mail.edits, ...faxes.edits } });
    expect(statuses(outcomes)).toEqual(["done"]);
    expect((await site.read())[0].attributes).toEqual({
      mail: ["a@x", "B@x"],
      facsimiletelephonenumber: ["+1 2", "+1 3"],
    });
  });

  it("are refused in the server's words when the fault is their own", async () => {
    const { server, root } = await open();
    await server.write(account("ana", {}, root));
    const person = { base: root, objectClass: "inetOrgPerson", attributes: ["sn"] };
    const site = onServer(server, { person });
    const change = editing((await site.read())[0], "sn", { remove: ["ana"], becomesEmpty: true });
    expect(statuses(await site.write(change))).toEqual([
      expect.stringMatching(/^objectClassViolation/),
    ]);
  });

  it("leave alone a stranger who took over the DN, even with nothing to do", async () => {
    const { server, root } = await open();
    await server.write(account("ana", {}, root));
    const person = { base: root, objectClass: "inetOrgPerson", attributes: ["mail"] };
    const site = onServer(server, { person });
    const [ana] = await site.read();
    await server.write(`dn: ${ana.dn}\nchangetype: delete\n\n${account("ana", {}, root)}`);
    for (const edit of [{}, { add: ["a@x"], remove: ["b@x"] }]) {
      expect(statuses(await site.write(editing(ana, "mail", edit)))).toEqual([
        expect.stringContaining("no longer at"),
      ]);
    }
  });

  it("go on beside a change that is too large for the server", async () => {
    const { server, root } = await open();
    await server.write(account("ana", {}, root) + account("bo", {}, root));
    const person = { base: root, objectClass: "inetOrgPerson", attributes: ["title"] };
    const site = onServer(server, { person });
    const [ana, bo] = await site.read();
    const outcomes = await site.write(
      changing(ana, "modify", { set: { title: ["x".repeat(2 ** 24)] } }),
      editing(bo, "title", { add: ["Chief"] }),
    );
    expect(outcomes).toMatchObject([
      { status: "unknown", message: expect.stringContaining("limit on a request") },
      { status: "done" },
    ]);
  });
});

describe.skipIf(!hasSlapd)("a group on OpenLDAP", () => {
  const STAFF = `cn=staff,${GROUPS}`;

  it("changes one member by one single-value write, and reads nothing back", async () => {
    const directory = await directoryForTest({ accessLog: true });
    const member = logins(500).map(dnOf);
    await directory.write(record(STAFF, { objectClass: "groupOfNames", member }));
    const proxy = await proxyForTest(directory.url);
    const site = onServer({ ...directory, url: proxy.url }, { group: GROUP });
    const [staff] = await site.read();
    const before = proxy.sent().length;
    await site.write(editing(staff, "member", { add: [ANA] }));
    const sent = proxy.sent().slice(before).toString("latin1");
    expect(sent.split("member")).toHaveLength(2);
    const log = await directory.search("cn=accesslog", "(reqType=modify)", "reqMod");
    const changes = log.flatMap(({ reqMod }) => reqMod.filter((text) => text.startsWith("member")));
    expect(changes).toEqual([`member:+ ${ANA}`]);
  });

  it("gets its placeholder when referential integrity has removed the others", async () => {
    const directory = await directoryForTest({
      global: ["moduleload refint"],
      database: ["overlay refint", "refint_attributes member"],
    });
    const group = record(STAFF, { objectClass: "groupOfNames", member: [ANA, BO] });
    await directory.write(account("ana") + account("bo") + group);
    const site = onServer(directory, { group: GROUP });
    const [staff] = await site.read();
    await directory.write(`dn: ${BO}\nchangetype: delete\n\n`);
    const stored = async () => (await directory.entries("(cn=staff)"))[0].member;
    await expect.poll(stored).toEqual([ANA]);
    const outcomes = await site.write(editing(staff, "member", { remove: [ANA] }));
    expect([statuses(outcomes), await stored()]).toEqual([["done"], [""]]);
  });

  it("may have 250,000 members, in a request of over 16 MiB", async () => {
    const directory = await directoryForTest({
      global: ["sockbuf_max_incoming_auth 67108864", "sortvals member"],
    });
    const site = onServer(directory, { group: GROUP }, { timeout: 120 });
    const member = logins(250_000).map((uid) => dnOf(uid.padEnd(32, "x")));
    const [added] = await site.write({ type: "add", dn: STAFF, set: { cn: ["staff"], member } });
    expect(added).toEqual({ status: "done", anchor: expect.any(String) });
    const edit = { add: [ANA, member[0]], remove: member.slice(-9998) };
    const outcomes = await site.write(editing({ ...added, dn: STAFF }, "member", edit));
    expect(statuses(outcomes)).toEqual(["done"]);
    expect((await site.read())[0].attributes.member.length).toBe(240_003);
  }, 240_000);
});
