import { describe, expect, it } from "vitest";
import { fromBytes } from "../../functions/model/values.ts";
import { directoryForTest, dnOf, GROUP, logins } from "../kit/ldap-connector.js";
import { GROUPS, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { changing, editing, inLdif, statuses } from "./spaces.js";

const MIRROR = { all: { base: PEOPLE, mirror: {} } };
const unit = (name, parent = PEOPLE, more = "") =>
  `dn: ou=${name},${parent}\nobjectClass: organizationalUnit\nou: ${name}\n${more}\n`;
const adding = (dn) => ({ type: "add", dn, set: { objectclass: ["organizationalUnit"] } });
const dnsIn = (site) => site.text().match(/(?<=^dn: ).*(?=,ou=people)/gm);

describe("a mirror in LDIF", () => {
  const KEPT = [
    "entryUUID: 1-2",
    "entryCSN: 20300102030405.678901Z#000000#000#000000",
    "modifyTimestamp: 20300102030405Z",
    "createTimestamp: 20200102030405Z",
    "structuralObjectClass: organizationalUnit",
    `memberOf: cn=staff,${GROUPS}`,
  ];

  it("copies nothing that a server maintains, and reads it when it is named", async () => {
    const content = unit("a", PEOPLE, `${KEPT.join("\n")}\nuserCertificate;binary: x\n`);
    const copied = { objectclass: ["organizationalUnit"], ou: ["a"] };
    const certificate = [fromBytes(Buffer.from("x"))];
    expect((await inLdif(content, MIRROR).read())[0].attributes).toEqual({
      ...copied,
      "usercertificate;binary": certificate,
    });
    const all = { ...MIRROR.all, attributes: ["entryUUID", "memberOf", "userCertificate"] };
    expect((await inLdif(content, { all }).read())[0].attributes).toEqual({
      ...copied,
      ...{ entryuuid: ["1-2"], memberof: [`cn=staff,${GROUPS}`], usercertificate: certificate },
    });
  });

  it.each([
    [KEPT, "2030-01-02T03:04:05.678Z"],
    [KEPT.slice(2), "2030-01-02T03:04:05Z"],
    [KEPT.slice(3), "2020-01-02T03:04:05Z"],
    [["whenChanged: 20300102030405.0+0100"], "2030-01-02T02:04:05Z"],
    [["modifyTimestamp: yesterday"], undefined],
  ])("dates an entry by the finest time in it, if it is timed (%#)", async (lines, time) => {
    const content = unit("a", PEOPLE, `${lines.join("\n")}\n`);
    const [timed] = await inLdif(content, { all: { ...MIRROR.all, timed: true } }).read();
    expect(timed.changedAt).toBe(time && Date.parse(time));
    expect((await inLdif(content, MIRROR).read())[0]).not.toHaveProperty("changedAt");
  });

  it("changes only DNs when a subtree can stay where it is", async () => {
    const tree = (name) =>
      unit(name) + unit("R\\, D", `ou=${name},${PEOPLE}`, "# note\nentryUUID: 7\n") + unit("z");
    const site = inLdif(tree("a"), MIRROR);
    await site.write(changing((await site.read())[0], "rename", { newDn: `ou=b,${PEOPLE}` }));
    expect(site.text()).toBe(tree("b"));
  });

  it("keeps parents before children, so that the file loads", async ({ skip }) => {
    const note = "Description: fol\n ded\n";
    const content = unit("a") + unit("b", `ou=a,${PEOPLE}`, note) + unit("y") + unit("z").trimEnd();
    const site = inLdif(`version: 1\n${content}`, MIRROR);
    const [a, , y] = await site.read();
    const outcomes = await site.write(
      adding(`ou=c,ou=b,ou=a,ou=y,ou=new,${PEOPLE}`),
      changing(a, "rename", { newDn: `ou=a,ou=y,ou=new,${PEOPLE}` }),
      changing(y, "rename", { newDn: `ou=y,ou=new,${PEOPLE}` }),
      adding(`ou=new,${PEOPLE}`),
    );
    expect(new Set(statuses(outcomes))).toEqual(new Set(["done"]));
    const path = ["ou=c", "ou=b", "ou=a", "ou=y", "ou=new"];
    expect(dnsIn(site)).toEqual(["ou=z", ...path.map((_, index) => path.slice(-index - 1).join())]);
    skip(!hasSlapd, "there is no server to load it");
    const directory = await directoryForTest();
    await directory.write(site.text());
    expect(await directory.entries("(ou=b)")).toMatchObject([{ description: ["folded"] }]);
  });

  it("refuses a move under itself, from another DN, or of an entry with no class", async () => {
    const content = unit("a") + unit("b", `ou=a,${PEOPLE}`);
    const site = inLdif(content, MIRROR);
    const [a] = await site.read();
    for (const [change, cause] of [
      [changing(a, "rename", { newDn: `ou=a,ou=b,${a.dn}` }), /under itself/],
      [{ ...changing(a, "rename", { newDn: dnOf("c") }), dn: dnOf("x") }, /entries under it/],
      [{ ...adding(`ou=c,${PEOPLE}`), set: {} }, /no objectClass/],
    ]) {
      expect(statuses(await site.write(change))).toEqual([expect.stringMatching(cause)]);
    }
    expect(site.text()).toBe(content);
  });
});

describe("an LDIF file that holds a part of a tree", () => {
  it.each([
    [true, ["ou=a", "ou=b,ou=a"]],
    [false, ["ou=b,ou=a"]],
  ])("leaves what it lacks to the server (createParents: %s)", async (createsParents, dns) => {
    const units = { base: PEOPLE, objectClass: "organizationalUnit", createsParents };
    const site = inLdif("", { units });
    await site.write(adding(`ou=b,ou=a,${PEOPLE}`));
    expect(dnsIn(site)).toEqual(dns);
    expect(site.text()).not.toContain(`dn: ${PEOPLE}`);
  });
});

describe("a group in LDIF", () => {
  const dn = `cn=staff,${GROUPS}`;

  it("loses and gains its placeholder with its first and last member", async () => {
    const group = (line) => `dn: ${dn}\nobjectClass: groupOfNames\n${line}\ncn: staff\n`;
    const site = inLdif(group("member:"), { group: GROUP });
    const [staff] = await site.read();
    await site.write(editing(staff, "member", { add: [dnOf("ana")] }));
    expect(site.text()).toBe(group(`member: ${dnOf("ana")}`));
    await site.write(editing(staff, "member", { remove: [dnOf("ana")] }));
    expect(site.text()).toBe(group("member:"));
  });

  it("may have 250,000 members", async () => {
    const site = inLdif("", { group: GROUP });
    const member = logins(250_000).map((uid) => dnOf(uid.padEnd(32, "x")));
    const [added] = await site.write({ type: "add", dn, set: { cn: ["staff"], member } });
    const edit = { add: [dnOf("ana")], remove: member.slice(-9999) };
    expect(await site.write(editing(added, "member", edit))).toEqual([added]);
    expect((await site.read())[0].attributes.member.length).toBe(240_002);
  });
});
