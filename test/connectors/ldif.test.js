import { appendFile } from "node:fs/promises";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { fromBytes, fromText } from "../../functions/model/values.ts";
import { connectorContract } from "../kit/connector-contract.js";
import { GROUPS, hasSlapd, PEOPLE, record, startDirectory } from "../kit/slapd.js";
import { copies, fileSite } from "./file-site.js";

const provisioning = (base, objectClass, rdn, ...others) => ({
  base,
  objectClass,
  provision: { rdn },
  deprovision: "delete",
  join: [copies(rdn)],
  export: copies(rdn, ...others),
});
const PERSON = provisioning(PEOPLE, "inetOrgPerson", "uid", "cn", "sn", "title", "mail");
const GROUP = provisioning(GROUPS, "groupOfNames", "cn", "member");
const WITH_PHOTO = { export: { ...PERSON.export, jpegPhoto: "photo" } };

const ldif = (content, more) =>
  fileSite({ kind: "ldif", objects: { person: { ...PERSON, ...more }, group: GROUP } }, content);

const dnOf = (uid) => `uid=${uid},${PEOPLE}`;
const entry = (uid, more = "") =>
  `dn: ${dnOf(uid)}\nobjectClass: inetOrgPerson\nuid: ${uid}\n${more}\n`;
const add = (uid, set) => ({ type: "add", dn: dnOf(uid), set: { uid: [uid], ...set } });
const modify = (uid, set) => ({ type: "modify", anchor: dnOf(uid), set });
const rename = (uid, newDn, anchor = dnOf(uid)) => ({
  type: "rename",
  anchor,
  dn: dnOf(uid),
  newDn,
});
const remove = (uid) => ({ type: "delete", anchor: dnOf(uid) });
const refused = (message) => ({ status: "refused", message: expect.stringMatching(message) });
const bytes = (content) => fromBytes(Buffer.from(content));

connectorContract("ldif", async () => {
  const site = ldif("");
  return {
    connector: site.connector,
    base: PEOPLE,
    plant: ({ uid, cn, sn, description }) =>
      appendFile(site.path, entry(uid, `cn: ${cn}\nsn: ${sn}\ndescription: ${description}\n`)),
    async descriptionOf(uid) {
      const entries = site.text().split("\n\n");
      return entries.find((text) => text.includes(dnOf(uid)))?.match(/^description: (.*)/m)?.[1];
    },
  };
});

describe("reading an LDIF file", () => {
  const CLEAN = entry("ana", "cn: Zoë\nmail: a@x\nmail: b@x\n") + entry("bo");
  const TRAILER =
    "# search reference\nref: ldap:///dc=other\n\n# search result\nsearch: 2\nresult: ";

  it.each(
    Object.entries({
      "a version line": `version: 1\n\n${CLEAN}`,
      "a version line on its first entry": `version: 1\n${CLEAN}`,
      "a byte order mark and Windows line ends": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
      "spaces at the ends of lines": CLEAN.replace(/.$/gm, "$&  "),
      "no last line end": CLEAN.trimEnd(),
      "spare blank lines": `\n \n${CLEAN.replaceAll("\n\n", "\n\n\n")}`,
      comments: `# top\n dn: folded\n\n${CLEAN.replace("cn:", "# a\n b\ncn:")}# end`,
      "folded lines": CLEAN.replaceAll("uid", "u\n i\n d"),
      base64: CLEAN.replace("cn: Zoë", "cn::Wm/Dqw==").replace(
        /dn: (.*)/,
        (_, dn) => `dn:: ${btoa(dn)}`,
      ),
      "names in another case": CLEAN.replaceAll("objectClass: inetOrg", "OBJECTCLASS:INETORG"),
      "empty and repeated values": CLEAN.replace("cn:", "title:\nmail: a@x\ncn:"),
      "attribute options": CLEAN.replace("cn:", "cn;lang-de: Other\ncn:"),
      "add records": CLEAN.replaceAll("objectClass", "changetype: add\nobjectClass"),
      "a URL that is not needed": CLEAN.replace("cn:", "photo:< file:///photo.jpg\ncn:"),
      "the trailer of ldapsearch": `${CLEAN}${TRAILER}0 Success\n\n# numEntries: 2\n`,
      "entries out of scope": `${CLEAN}${record(PEOPLE, { objectClass: "top" })}${entry("cy").replace("people", "other")}`,
    }),
  )("finds the same people in a file with %s", async (_, content) => {
    const { entries, rejects } = await ldif(content).read();
    expect(entries.map(({ dn, attributes }) => ({ dn, ...attributes }))).toEqual([
      { dn: dnOf("ana"), uid: ["ana"], cn: ["Zoë"], mail: ["a@x", "b@x"] },
      { dn: dnOf("bo"), uid: ["bo"] },
    ]);
    expect(rejects).toEqual([]);
  });

  it.each([
    [
      `${CLEAN}${TRAILER}4 Size limit exceeded\n`,
      /line 17: .*"4 Size limit exceeded", so entries may/,
    ],
    [`dn: ${dnOf("a")}\nchangetype: modify\nreplace: cn\n-\n`, /line 2: this is a change record/],
    [`dn: ${dnOf("a")}\ncontrol: 1.2.3\nchangetype: delete\n`, /line 3: this is a change record/],
    [CLEAN.replace("\n\n", "\n \n"), /line 8: a blank line, with no spaces/],
    [CLEAN.replace("cn:", "\ncn:"), /line 5: expected "dn:"/],
    [CLEAN.replace("cn:", "cn"), /line 4: expected "name: value"/],
    [`${CLEAN}dn: uid=c`, /line 12: the entry is empty/],
    [`version: 2\n${CLEAN}`, /line 1: expected "dn:" or "version: 1"/],
  ])("fails with the cause when the file is wrong (%#)", async (content, message) => {
    await expect(ldif(content).read()).rejects.toThrow(message);
  });

  it.each([
    [entry("ana", "cn:< file:///name.txt\n"), /cn is a URL, which is never followed/],
    [entry("ana", "cn:: Wm/Dq\n"), /cn has "::" but its value is not base64/],
    [entry("ana", "mail;range=0-1499: a@x\n"), /only a part of mail/],
    [entry("Reyes, Ana"), /not a valid DN/],
  ])("rejects alone an entry that cannot be used (%#)", async (content, message) => {
    const { entries, rejects } = await ldif(entry("bo") + content).read();
    expect(entries).toMatchObject([{ dn: dnOf("bo"), line: 1 }]);
    expect(rejects).toEqual([expect.stringMatching(message)]);
    expect(rejects[0]).toContain("line 5");
  });

  it("anchors an entry by the `anchor` attribute, else its entryUUID, else its DN", async () => {
    const content = entry("Ana", "entryUUID: 1-2\nmail: a@x\n") + entry("Bo");
    const anchors = ({ entries }) => entries.map(({ anchor }) => anchor);
    expect(anchors(await ldif(content).read())).toEqual(["1-2", dnOf("bo")]);
    const byMail = await ldif(content, { anchor: "mail" }).read();
    expect(anchors(byMail)).toEqual(["a@x"]);
    expect(byMail.rejects).toEqual([expect.stringMatching(/line 7: .* exactly one mail/)]);
  });

  it("reads only the entries that match the `filter`, and writes no others", async () => {
    const content = entry("ana", "ou: Sales\n") + entry("bo", "ou: Legal\n") + entry("cy");
    const site = ldif(content, { filter: "(|(OU=sales)(title=*))" });
    expect((await site.read()).entries).toMatchObject([{ dn: dnOf("ana") }]);
    expect(await site.write(add("bo", { title: ["A"] }), add("di"))).toEqual([
      { ...refused(/already has/), nameTakenOutOfScope: true },
      refused(/matches the `filter`/),
    ]);
    expect(() => ldif("", { filter: "(ou:dn:=a)" })).toThrow(/only the two for bits/);
    expect(() => ldif("", { filter: "(ou" })).toThrow(/not a valid filter/);
  });

  it("finds an attribute with options, in whatever order they are", async () => {
    const rules = { export: { ...PERSON.export, "cn;lang-ja;phonetic": "reading" } };
    const content = entry("ana", "cn;lang-ja: A\nCN;Phonetic;lang-JA: B\n");
    const { entries } = await ldif(content, rules).read();
    expect(entries[0].attributes).toEqual({ uid: ["ana"], "cn;lang-ja;phonetic": ["B"] });
  });

  it("keeps bytes intact, even where they happen to be valid UTF-8", async () => {
    const decomposed = Buffer.from("e\u0301");
    const binary = { jpegPhoto: decomposed, "cn;binary": decomposed, sn: Buffer.from([255]) };
    const content = record(dnOf("ana"), {
      objectClass: "inetOrgPerson",
      title: decomposed,
      ...binary,
    });
    const { entries } = await ldif(content, WITH_PHOTO).read();
    expect(entries[0].attributes).toEqual({
      jpegphoto: [bytes(decomposed)],
      cn: [bytes(decomposed)],
      sn: [bytes([255])],
      title: ["é"],
    });
  });
});

describe("writing an LDIF file", () => {
  it("changes no line but those of the attributes and entries that it is asked to", async () => {
    const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const kept = "# note\ncn;lang-de: A\nphoto:< file:///a\ndescription: fol\n ded\n";
    const ana = entry("ana", `CN: A\n na\n${kept}cn: Ann\ntitle: Chief\n`);
    const site = ldif(windows(`${entry("bo")}# Ana\n${ana}${entry("cy").trimEnd()}`));
    await site.write(
      add("di"),
      modify("cy", { sn: ["Wu"] }),
      modify("ana", { cn: ["Ana"], title: [], sn: ["Lee"] }),
      remove("bo"),
    );
    const after = entry("ana", `cn: Ana\n${kept}sn: Lee\n`) + entry("cy", "sn: Wu\n") + entry("di");
    expect(site.text()).toBe(windows(`# Ana\n${after}`));
  });

  it("gives a renamed entry a new anchor only if its DN was its anchor", async () => {
    const site = ldif(entry("ana", "uid: alias\n") + entry("bo", "entryUUID: 1-2\ncn: Bo\n"));
    const outcomes = await site.write(
      rename("ana", dnOf("Al")),
      rename("bo", `cn=Bo,${PEOPLE}`, "1-2"),
    );
    expect(outcomes.map(({ anchor }) => anchor)).toEqual([dnOf("al"), "1-2"]);
    expect((await site.read()).entries).toMatchObject([
      { dn: dnOf("Al"), attributes: { uid: ["alias", "Al"] } },
      { dn: `cn=Bo,${PEOPLE}`, attributes: { uid: ["bo"], cn: ["Bo"] } },
    ]);
  });

  it("says when a name belongs to an entry that no read will show", async () => {
    const site = ldif(entry("Ana").replace("inetOrgPerson", "account") + entry("bo"));
    const taken = { ...refused(/already has an entry named/), nameTakenOutOfScope: true };
    expect(await site.write(add("ana"), rename("bo", dnOf("ana")))).toEqual([taken, taken]);
  });

  it("refuses alone what would break the tree or lose an entry", async () => {
    const child = record(`cn=phone,${dnOf("bo")}`, { objectClass: "device" });
    const before = entry("ana") + entry("ANA") + entry("bo") + child + entry("cy");
    const site = ldif(before);
    const outcomes = await site.write(
      remove("ana"),
      remove("bo"),
      modify("cy", { uid: ["other"] }),
      { ...add("di"), dn: "uid=di,dc=elsewhere" },
      { ...add("ed"), dn: `uid=ed,,${PEOPLE}` },
      add("flo"),
      add("FLO"),
    );
    expect(outcomes).toEqual([
      refused(/on lines 1 and 5/),
      refused(/has entries under it/),
      refused(/only a rename can change it/),
      refused(/would not be/),
      refused(/not a valid DN/),
      { status: "done", anchor: dnOf("flo") },
      refused(/already has an entry named/),
    ]);
    expect(site.text()).toBe(before + entry("flo"));
  });

  it("refuses an entry whose `anchor` attribute is missing or taken", async () => {
    const site = ldif(entry("ana", "mail: a@x\n"), { anchor: "mail" });
    const adds = ["a@x", "b@x", "b@x"].map((mail, index) => add(`p${index}`, { mail: [mail] }));
    expect(await site.write(add("bo"), ...adds)).toEqual([
      refused(/exactly one mail/),
      refused(/anchor a@x/),
      { status: "done", anchor: "b@x" },
      refused(/anchor b@x/),
    ]);
  });

  it("gives an emptied group the empty DN as member, and reads that as none", async () => {
    const dn = `cn=staff,${GROUPS}`;
    const site = ldif(`dn: ${dn}\nobjectClass: groupOfNames\nmember: ${dnOf("ana")}\ncn: staff\n`);
    await site.connector.write("group", [{ type: "modify", anchor: dn, set: { member: [] } }]);
    expect(site.text()).toContain("\nmember:\n");
    expect((await site.read("group")).entries[0].attributes).toEqual({ cn: ["staff"] });
  });

  it("reads back any text and any bytes, from short ASCII lines", async () => {
    const unit = fc.oneof(
      fc.constantFrom(..." :<#\r\n\0a"),
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    const options = { minLength: 1, maxLength: 200, size: "max" };
    const text = fc.oneof(fc.string({ unit, ...options }), fc.string(options)).filter(Boolean);
    const readsBack = async (title, photo) => {
      const site = ldif(undefined, WITH_PHOTO);
      const set = { uid: ["ana"], title, jpegphoto: [bytes(photo)] };
      const [outcome] = await site.write(add("ana", set));
      expect(outcome).toEqual({ status: "done", anchor: dnOf("ana") });
      expect((await site.read()).entries[0].attributes).toEqual(set);
      expect(site.text()).toMatch(/^([ -~]{0,76}\n)+$/);
    };
    const titles = fc.uniqueArray(text.map(fromText), { minLength: 1 });
    await fc.assert(fc.asyncProperty(titles, fc.uint8Array(options), readsBack));
  });

  it.skipIf(!hasSlapd)("writes a file that ldapadd loads with every value intact", async () => {
    const directory = await startDirectory();
    onTestFinished(() => directory.destroy());
    const site = ldif();
    const title = [" Zoë: <chief> ", "two\nlines", "long words ".repeat(40).trim()];
    const names = { cn: ["Ana"], sn: ["Lee"] };
    await site.write(add("bo", names), add("ana", { ...names, title }), add("cy", names));
    await site.write(remove("bo"), rename("cy", dnOf("Zoë\\, Wu")));
    await site.connector.write("group", [{ type: "add", dn: `cn=staff,${GROUPS}`, set: {} }]);
    await directory.write(site.text());
    expect(await directory.entries("(uid=ana)")).toMatchObject([{ title }]);
    expect(await directory.entries("(uid=Zoë, Wu)")).toHaveLength(1);
    expect(await directory.entries("(cn=staff)")).toMatchObject([{ member: [""] }]);
  });
});
