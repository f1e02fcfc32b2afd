import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { fromBytes } from "../../functions/model/values.ts";
import {
  adding,
  connectorTo,
  directoryForTest,
  dnOf,
  GROUP,
  logins,
  PERSON,
  proxyForTest,
  readAll,
  SERVICE,
} from "../kit/ldap-connector.js";
import { account, GROUPS, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";

const OPEN = "access to * by * write";
const HIDDEN_CONTROLS = { global: ['access to dn.base="" attrs=supportedControl by * none', OPEN] };

async function setUp(object = {}, options = {}) {
  const directory = await directoryForTest({ global: [OPEN], ...options });
  const proxy = await proxyForTest(directory.url);
  const objects = { thing: { ...PERSON, ...object } };
  const connector = connectorTo(proxy, { ...SERVICE, objects, timeout: 3, changes: "scan" });
  return {
    directory,
    proxy,
    write: (...changes) => connector.write("thing", changes),
    read: async () => (await readAll(connector)).entries,
  };
}

const changing = ({ anchor, dn }, type, more) => ({ type, anchor, dn, ...more });
const statuses = (outcomes) => outcomes.map((outcome) => outcome.status);

describe.skipIf(!hasSlapd).each([
  ["with", {}],
  ["without", HIDDEN_CONTROLS],
])("writing to a server %s the assertion and post-read controls", (offer, options) => {
  it("learns a new entry's anchor", async () => {
    const { directory, proxy, write } = await setUp({}, options);
    const outcomes = await write(adding("ana"));
    const [ana] = await directory.entries("(uid=ana)");
    expect(outcomes).toEqual([{ status: "done", anchor: ana.entryUUID[0] }]);
    expect(proxy.sent().includes("1.3.6.1.1.13.2")).toBe(offer === "with");
  });

  it.each([
    ["modify", { set: { title: ["Chief"] } }],
    ["rename", { newDn: dnOf("alee") }],
    ["delete", {}],
  ])("does not %s a stranger who took over the DN, but does its own", async (type, more) => {
    const { directory, write, read } = await setUp({}, options);
    await write(adding("ana"));
    const [former] = await read();
    await directory.write(`dn: ${former.dn}\nchangetype: delete\n\n${account("ana")}`);
    const before = await directory.stamps();
    expect(await write(changing(former, type, more))).toEqual([
      { status: "refused", message: expect.stringContaining("no longer at") },
    ]);
    expect(await directory.stamps()).toBe(before);
    expect(statuses(await write(changing((await read())[0], type, more)))).toEqual(["done"]);
  });

  it("reports the values that the server respells, and only those", async () => {
    const attributes = [...PERSON.attributes, "manager", "secretary", "userPassword"];
    const { write, read } = await setUp({ attributes }, options);
    const set = {
      manager: [`CN=Reyes\\, Ana, ${PEOPLE}`],
      secretary: [dnOf("cy")],
      userpassword: ["text"],
    };
    const [added] = await write(adding("bo", set));
    const [bo] = await read();
    const { manager, userpassword } = bo.attributes;
    expect(added.respelled).toEqual({ manager, userpassword });
    const [modified] = await write(changing(bo, "modify", { set: { manager: set.manager } }));
    expect(modified.respelled).toEqual({ manager });
  });

  it("merges values that are equal under their matching rule, and says so", async () => {
    const attributes = [...PERSON.attributes, "telephoneNumber", "labeledURI", "seeAlso"];
    const { write, read } = await setUp({ attributes }, options);
    const [outcome] = await write(
      adding("ana", {
        mail: ["Ana@x.test", "ana@x.test", "b@x.test"],
        telephonenumber: ["+1 555 0100", "+1-555-0100"],
        seealso: [dnOf("bo"), dnOf("BO")],
        labeleduri: ["http://x.test/A", "http://x.test/a"],
      }),
    );
    const kept = {
      mail: ["Ana@x.test", "b@x.test"],
      telephonenumber: ["+1 555 0100"],
      seealso: [dnOf("bo")],
    };
    expect(outcome.respelled).toEqual(kept);
    const [ana] = await read();
    expect(ana.attributes).toMatchObject(kept);
    expect(await write(changing(ana, "modify", { set: { title: ["Chief", "chief "] } }))).toEqual([
      { status: "done", anchor: ana.anchor, respelled: { title: ["Chief"] } },
    ]);
  });

  it("follows an anchor that a rename changes", async () => {
    const { write, read } = await setUp({ anchor: "uid" }, options);
    await write(adding("ana"));
    const outcomes = await write(changing((await read())[0], "rename", { newDn: dnOf("alee") }));
    expect(outcomes).toEqual([{ status: "done", anchor: "alee" }]);
  });
});

describe.skipIf(!hasSlapd)("writing to a directory", () => {
  it("creates an entry with every configured class, and any that are exported", async () => {
    const objectClass = ["inetOrgPerson", "shadowAccount"];
    const { directory, write } = await setUp({
      objectClass,
      attributes: [...PERSON.attributes, "objectClass"],
    });
    const [outcome] = await write(
      adding("ana", { objectclass: ["INETORGPERSON", "pkiUser"], title: [] }),
    );
    const all = [...objectClass, "pkiUser"];
    expect(await directory.entries("(uid=ana)")).toMatchObject([{ objectClass: all }]);
    expect(outcome.respelled).toEqual({ objectclass: all });
  });

  it("writes photos and certificates byte for byte", async () => {
    const attributes = [...PERSON.attributes, "jpegPhoto", "userCertificate"];
    const { directory, write, read } = await setUp({ attributes }, { tls: true });
    const set = {
      jpegphoto: [fromBytes(Buffer.from([0, 0xff, 0xfe])), fromBytes(Buffer.from("e\u0301"))],
      usercertificate: [fromBytes(new X509Certificate(await readFile(directory.caFile)).raw)],
    };
    expect(await write(adding("ana", set))).toEqual([
      { status: "done", anchor: expect.any(String) },
    ]);
    expect((await read())[0].attributes).toMatchObject(set);
  });

  it("fails a bad entry alone, in the server's words", async () => {
    const { write } = await setUp();
    const outcomes = await write(
      adding("ana", { sn: [] }),
      adding("bo"),
      adding("cy", { mail: ["ç@x.test"] }),
      { ...adding("di"), dn: `uid=di,${SUFFIX}` },
    );
    expect(outcomes).toMatchObject([
      { status: "refused", message: expect.stringMatching(/^objectClassViolation \(65\): .*'sn'/) },
      { status: "done" },
      { status: "refused", message: expect.stringMatching(/^invalidAttributeSyntax \(21\): mail/) },
      { status: "refused", message: expect.stringContaining("not under the `base`") },
    ]);
  });

  it.each([
    ["Reyes\\, Ana", "Reyes, Ana"],
    ["ends in \\\\", "ends in \\"],
    ["Zoë (*)", "Zoë (*)"],
  ])("moves an entry to a new parent under the name %s, and back", async (escaped, uid) => {
    const { directory, write, read } = await setUp();
    const parent = `ou=R\\2CD,${PEOPLE}`;
    await directory.write(record(parent, { objectClass: "organizationalUnit" }) + account("ana"));
    const [ana] = await read();
    await write(changing(ana, "rename", { newDn: `uid=${escaped},${parent}` }));
    const [moved] = await read();
    expect(moved).toMatchObject({ anchor: ana.anchor, attributes: { uid: [uid] } });
    expect(moved.dn.endsWith(`,${parent}`)).toBe(true);
    await write(changing(moved, "rename", { newDn: ana.dn }));
    expect(await read()).toEqual([ana]);
  });

  it("says that a name is taken out of scope only when no read would show its holder", async () => {
    const database = [`access to dn.base="${dnOf("hidden")}" by * =wd`, OPEN];
    const { directory, write, read } = await setUp({}, { database });
    await directory.write(
      account("ana") +
        account("bo") +
        account("hidden") +
        record(dnOf("robot"), { objectClass: "account" }),
    );
    const [ana] = await read();
    const before = await directory.stamps();
    const outcomes = await write(
      adding("bo"),
      adding("robot"),
      adding("hidden"),
      changing(ana, "rename", { newDn: dnOf("robot") }),
    );
    for (const { message } of outcomes) expect(message).toContain("entryAlreadyExists");
    expect(outcomes.map((outcome) => outcome.nameTakenOutOfScope)).toEqual([
      undefined,
      true,
      true,
      true,
    ]);
    expect(await directory.stamps()).toBe(before);
  });

  it.each([
    ["groupOfNames", "member"],
    ["groupOfUniqueNames", "uniqueMember"],
  ])(
    "keeps an empty %s alive with a placeholder that reads as nobody",
    async (objectClass, name) => {
      const { directory, write, read } = await setUp({
        ...GROUP,
        objectClass,
        attributes: ["cn", name],
      });
      const key = name.toLowerCase();
      const stored = async () => (await directory.entries("(cn=staff)"))[0][name];
      await write({ type: "add", dn: `cn=staff,${GROUPS}`, set: { cn: ["staff"] } });
      const [staff] = await read();
      expect([await stored(), staff.attributes]).toEqual([[""], { cn: ["staff"] }]);

      await write(changing(staff, "modify", { set: { [key]: [dnOf("ana")] } }));
      expect(await stored()).toEqual([dnOf("ana")]);
      const outcomes = await write(changing(staff, "modify", { set: { [key]: [] } }));
      expect(outcomes).toEqual([{ status: "done", anchor: staff.anchor }]);
      expect([await stored(), await read()]).toEqual([[""], [staff]]);
    },
  );

  it("takes many batches at once without flooding the server", async () => {
    const { write, read } = await setUp();
    const batches = [..."abcdef"].map((prefix) => logins(400).map((uid) => adding(prefix + uid)));
    const outcomes = (await Promise.all(batches.map((batch) => write(...batch)))).flat();
    const anchors = new Map((await read()).map(({ dn, anchor }) => [dn, anchor]));
    expect(outcomes).toEqual(
      batches.flat().map(({ dn }) => ({ status: "done", anchor: anchors.get(dn) })),
    );
  });
});

describe.skipIf(!hasSlapd)("a write whose fate is not known", () => {
  it.each(["dropAfter", "hangAfter"])("is unknown after %s, and the next works", async (fault) => {
    const { proxy, write, read } = await setUp();
    await write(adding("first"));
    proxy[fault](5000);
    const outcomes = await write(...logins(600).map((uid) => adding(uid)));
    expect(new Set(statuses(outcomes))).toEqual(new Set(["done", "unknown"]));

    proxy.heal();
    expect(statuses(await write(adding("last")))).toEqual(["done"]);
    const done = outcomes.flatMap((outcome) => outcome.anchor ?? []);
    expect((await read()).map((entry) => entry.anchor)).toEqual(expect.arrayContaining(done));
  });

  it("is unknown for no other batch when a write that is sent alone breaks the connection", async () => {
    const { proxy, write } = await setUp();
    await write(adding("first"));
    proxy.dropOnceSent(/uid=culprit/);
    const batch = (prefix) => write(...logins(20).map((uid) => adding(prefix + uid)));
    const outcomes = await Promise.all([
      batch("earlier"),
      write(adding("culprit")).finally(proxy.heal),
      write(adding("later")),
      batch("last"),
    ]);
    expect(outcomes.map((each) => [...new Set(statuses(each))])).toEqual([
      ["done"],
      ["unknown"],
      ["done"],
      ["done"],
    ]);
  });

  it("is unknown when the server is busy or unavailable", async () => {
    const parent = `ou=scripted,${PEOPLE}`;
    const { write } = await setUp(
      {},
      {
        global: ["moduleload retcode", OPEN],
        database: [
          "overlay retcode",
          `retcode-parent "${parent}"`,
          "retcode-item uid=ana 51",
          "retcode-item uid=bo 52",
        ],
      },
    );
    const changes = ["ana", "bo"].map((uid) => ({ ...adding(uid), dn: `uid=${uid},${parent}` }));
    expect(await write(...changes)).toEqual([
      { status: "unknown", message: "busy (51)" },
      { status: "unknown", message: "unavailable (52)" },
    ]);
  });

  it("is unknown when the new entry shows no anchor", async () => {
    const { write } = await setUp({}, { database: ["access to attrs=entryUUID by * none", OPEN] });
    expect(await write(adding("ana"))).toEqual([
      {
        status: "unknown",
        message: expect.stringContaining("was added, but shows no single entryUUID"),
      },
    ]);
  });
});
