import { X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { plan } from "../../functions/operations/plan/plan.ts";
import { scanInbox } from "../../functions/store/records/inbox.ts";
import { expectAtRest, recordedRun, runToRest } from "../kit/at-rest.js";
import { issueCertificate } from "../kit/certificates.js";
import { has389, start389 } from "../kit/ds389.js";
import { all, counts, openSite, scratchFolder } from "../kit/site.js";
import { hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";
import {
  entry,
  INTO,
  mirrored,
  move,
  NEW,
  OLD,
  team,
  treeIn,
  treeOn,
  unit,
  user,
} from "../kit/trees.js";

const [SALES, EAST, LABS] = ["ou=sales,~", "ou=east,ou=sales,~", "ou=labs,~"];
const [ANN, BO, CY] = [`uid=ann,${EAST}`, `uid=bo,${SALES}`, "uid=cy,ou=in,ou=in,~"];
const COMPANY = [
  unit(SALES),
  unit(EAST),
  unit(LABS),
  user(ANN, { manager: BO }),
  user(BO),
  team("cn=all,~", ANN, BO),
].join("");
const CROWD = Array.from({ length: 30 }, (_, index) => `uid=u${index},${EAST}`);
const CROWDED = COMPANY + CROWD.map((dn) => user(dn)).join("");
const REORGANISATION = [
  move(ANN, "uid=anna"),
  move(EAST, "ou=west"),
  move(SALES, "ou=trade"),
  modify("uid=bo,ou=trade,~", { title: "Lead" }),
  user("uid=di,ou=west,ou=trade,~"),
  remove(LABS),
].join("");
const POSIX = { uidNumber: "1", gidNumber: "1", homeDirectory: "/home/cy" };

const exported = (report) => report.connectors.target.exported;
const summaries = async (site) => (await site.inbox()).map(({ summary }) => summary);
const namesIn = async (tree) => Object.keys(await tree.read()).sort();

async function synced(ldif, options) {
  const story = await mirrored(ldif, options);
  expect(await story.site.run()).toMatchObject({ status: "ok" });
  return story;
}

async function planned(site) {
  const found = await plan(site);
  const changes = await all(found.changes());
  await found.close();
  return changes.map(({ type, name, newName }) => `${type} ${newName ?? name}`).sort();
}

/** 22 entries, 12 levels deep. */
async function richTree() {
  const { certificateFile } = await issueCertificate(await scratchFolder());
  return [
    COMPANY,
    ...Array.from({ length: 12 }, (_, depth) => unit(`${"ou=in,".repeat(depth + 1)}~`)),
    user(CY, {
      objectClass: ["inetOrgPerson", "posixAccount"],
      ...POSIX,
      "cn;lang-ja": "サイ",
      jpegPhoto: [Buffer.from([0xff, 0xd8, 0, 0xfe]), Buffer.from("e\u0301")],
      "userCertificate;binary": new X509Certificate(await readFile(certificateFile)).raw,
      seeAlso: ["~", "cn=nobody,~", "cn=elsewhere,o=other"],
      description: [" padded ", "two\nlines", "{base}"],
    }),
    entry("cn=unix,~", { objectClass: "posixGroup", gidNumber: "1", memberUid: ["cy", "Cy"] }),
    entry("cn=unique,~", { objectClass: "groupOfUniqueNames", uniqueMember: [ANN, "cn=all,~"] }),
    "dn: cn=empty,~\nobjectClass: groupOfNames\ncn: empty\nmember:\n\n",
  ].join("");
}

describe.skipIf(!hasSlapd)("a mirror", () => {
  it("copies a deep tree with all its classes and values, and rebases DNs", async () => {
    const { site, expectAlike } = await mirrored(await richTree());
    expect(await planned(site)).toHaveLength(22);
    expect(exported(await runToRest(site))).toEqual(counts({ added: 22 }));
    await expectAlike();
  });

  it("follows attributes, classes and members that come and go", async () => {
    const { source, site, expectAlike } = await synced(await richTree());
    const lost = [...Object.keys(POSIX), "cn;lang-ja", "userCertificate;binary"];
    await source.write(
      modify(CY, {
        objectClass: "inetOrgPerson",
        ...Object.fromEntries(lost.map((name) => [name, ""])),
      }) +
        modify(BO, { "title;lang-de": "Chef" }) +
        modify("cn=all,~", { member: ANN }) +
        modify("cn=empty,~", { member: BO }) +
        modify("cn=unix,~", { memberUid: "Cy" }),
    );
    expect(exported(await runToRest(site))).toEqual(counts({ modified: 5 }));
    await expectAlike();
  });

  it("undoes what is done to the target", async () => {
    const { target, site, expectAlike } = await synced(COMPANY);
    await target.write(
      modify(BO, { title: "Boss" }) + remove(ANN) + remove(EAST) + move(SALES, "ou=mine"),
    );
    await runToRest(site);
    await expectAlike();
  });

  it("adopts entries by their DN below the base, and leaves strangers alone", async () => {
    const own = `uid=own,${SALES}`;
    const existing = unit("ou=SALES,~") + user(BO, { title: "Stale" }) + user(own);
    const { source, target, site } = await mirrored(COMPANY, { existing });
    const report = await runToRest(site);
    expect(report.identities.reverseJoined).toBe(2);
    expect(exported(report)).toEqual(counts({ added: 4, modified: 1, renamed: 1 }));
    expect(await target.read()).toEqual({ ...(await source.read()), [own]: expect.any(Array) });
  });

  it("keeps odd names, and follows their renames", async () => {
    const labs = String.raw`ou=R\+D\, East,~`;
    const odd = [
      unit(labs),
      user(String.raw`cn=Reyes\, Ana,${labs}`, { cn: "Reyes, Ana", seeAlso: labs }),
      user(`cn=Bo+uid=bo,${labs}`, { cn: "Bo" }),
      user(String.raw`cn=\#1 \"x\" \\ (*)\;\<\>=,~`, { cn: '#1 "x" \\ (*);<>=' }),
      user(String.raw`cn=\ two  spaces,~`, { cn: " two  spaces" }),
      user("cn=Zoë Müller,~"),
      user("cn=one,~", { cn: ["one", "another"] }),
      user("uid=di,~"),
    ];
    const { source, site, expectAlike } = await mirrored(odd.join(""));
    await runToRest(site);
    await expectAlike();
    await source.write(
      move(`cn=Bo+uid=bo,${labs}`, "cn=Bo+uid=bob") +
        move(labs, String.raw`ou=R\+D\, West`) +
        move("cn=Zoë Müller,~", "cn=ZOË MÜLLER") +
        move("cn=one,~", "cn=another") +
        move("uid=di,~", "cn=Someone"),
    );
    expect(exported(await runToRest(site))).toEqual(counts({ renamed: 5 }));
    await expectAlike();
  });

  it("holds the emptying of a group, but not the move of its members", async () => {
    const { source, site, expectAlike } = await synced(CROWDED + team("cn=big,~", ...CROWD));
    const moved = CROWD.map((dn) => dn.replace("sales", "trade")).join("\nmember: ");
    await source.write(move(SALES, "ou=trade") + modify("cn=big,~", { member: moved }));
    await runToRest(site);
    await expectAlike();

    await source.write(modify("cn=big,~", { member: BO }));
    await site.run();
    expect(await summaries(site)).toEqual([expect.stringMatching(/^30 members to be removed/)]);
  });
});

describe.skipIf(!hasSlapd)("a mirrored container", () => {
  it.each([
    ["renamed", move(SALES, "ou=trade"), "ou=trade", { sessionLog: 100 }],
    ["moved", move(SALES, "ou=sales", LABS), "ou=sales,ou=labs", { accessLog: true }],
    ["renamed in case", move(SALES, "ou=Sales"), "ou=Sales", {}],
  ])("is %s with its subtree by one write, also in a plan", async (_, change, name, server) => {
    const servers = { source: server, target: server };
    const { source, site, expectAlike } = await synced(CROWDED, { servers });
    await source.write(change);
    expect(await planned(site)).toEqual([`rename ${name},${NEW}`]);
    expect(await recordedRun(site)).toMatchObject({ status: "ok", writes: [{ type: "rename" }] });
    await expectAlike();
    await expectAtRest(site);
  });

  it.each([
    ["changes together with what is in it", [REORGANISATION]],
    [
      "changes places with its child",
      [move(EAST, "ou=east", "~"), move(SALES, "ou=sales", "ou=east,~")],
    ],
    [
      "swaps names with another",
      [move(SALES, "ou=x"), move(LABS, "ou=sales"), move("ou=x,~", "ou=labs")],
    ],
    [
      "leaves its name to a new one",
      [move(SALES, "ou=former"), unit(SALES), user(BO, { title: "Other" })],
    ],
    [
      "moves into a new one with its former name",
      [move(SALES, "ou=x"), unit(SALES), move("ou=x,~", "ou=home", SALES)],
    ],
    ["is emptied and deleted", [move(ANN, "uid=ann", LABS), remove(EAST)]],
  ])("is right after one run when it %s", async (_, changes) => {
    const { source, site, expectAlike } = await synced(COMPANY);
    await source.write(changes.join(""));
    await runToRest(site);
    await expectAlike();
  });

  it("is deleted after its children, with one approval for all", async () => {
    const { source, site, expectAlike } = await synced(CROWDED);
    await source.write([...CROWD, ANN, BO, EAST, SALES].map(remove).join(""));
    expect((await recordedRun(site)).writes).toEqual([]);
    await site.approve((await site.inbox())[0]);
    expect(exported(await runToRest(site))).toEqual(counts({ deleted: 34 }));
    await expectAlike();
  });

  it("stays for as long as it holds a stranger", async () => {
    const { source, target, site, expectAlike } = await synced(COMPANY);
    await target.write(user(`uid=own,${LABS}`));
    await source.write(remove(LABS));
    await site.run();
    expect(await summaries(site)).toEqual([expect.stringMatching(/ou=labs.*entries under it/)]);
    await target.write(remove(`uid=own,${LABS}`));
    await runToRest(site);
    await expectAlike();
  });

  it("keeps back only its own subtree while the target refuses it", async () => {
    const database = ["overlay constraint", "constraint_attribute l regex ^Bonn$"];
    const servers = { target: { global: ["moduleload constraint"], database } };
    const { source, target, site, expectAlike } = await synced(COMPANY, { servers });
    const [bad, within] = ["ou=bad,~", "uid=cy,ou=bad,~"];
    await source.write(
      unit(bad, { l: "Bon" }) + user(within) + move(BO, "uid=bob", bad) + user("uid=di,~"),
    );
    expect(exported(await site.run())).toEqual(counts({ added: 1 }));
    expect((await summaries(site)).sort()).toEqual([
      expect.stringMatching(/uid=bob.*its parent is not in target/),
      expect.stringMatching(/uid=cy.*its parent is not in target/),
      expect.stringMatching(/could not create ou=bad.*constraintViolation/),
    ]);
    expect(await namesIn(target)).toContain(BO);

    // Were any of them due again at once, a server would start one run after another.
    await site.run();
    const rests = (await all(scanInbox(site.home.table)))
      .flat()
      .map(({ retryAt }) => retryAt - site.clock);
    expect(rests).toEqual([60_000, 60_000, 60_000]);

    await source.write(modify(bad, { l: "Bonn" }));
    await runToRest(site);
    await expectAlike();
  });

  it.each([1, 2, 3, 4])(
    "is right after a run that died just after batch %i of its writes",
    async (fatal) => {
      const { source, site, expectAlike } = await synced(COMPANY);
      await source.write(REORGANISATION);
      let batches = 0;
      const wrap = (connector) => ({
        async write(...batch) {
          const outcomes = await connector.write(...batch);
          if (++batches === fatal) throw new Error("The process died");
          return outcomes;
        },
      });
      expect(await site.run({ wrap })).toMatchObject({ status: "failed" });
      await runToRest(site);
      await expectAlike();
    },
  );
});

describe.skipIf(!hasSlapd)("a mirror of a part", () => {
  it.each([
    ["source", "import"],
    ["target", "export"],
  ])("takes entries in and out as they cross the scope of the %s", async (side, direction) => {
    const { source, target, site, rules } = await mirrored(COMPANY);
    rules[side].scope = { [direction]: { exclude: { under: `ou=east,ou=sales,${OLD}` } } };
    await site.run();
    expect(await namesIn(target)).toEqual(["cn=all,~", LABS, SALES, BO]);
    await source.write(move(EAST, "ou=west"));
    expect(exported(await site.run())).toEqual(counts({ added: 2 }));
    await source.write(move("ou=west,ou=sales,~", "ou=east"));
    expect(exported(await runToRest(site))).toEqual(counts({ deleted: 2 }));
  });

  it("leaves alone what it omits, and lets a flow take the place of a copy", async () => {
    const existing = unit(LABS, { l: "Here" });
    const { target, site, rules } = await mirrored(COMPANY, { existing });
    rules.source.mirror = { omit: ["l", "manager"] };
    rules.target.export = { sn: [{ when: { filter: "(sn=*)" }, expr: 'sn + "!"' }] };
    await runToRest(site);
    const tree = await target.read("l", "manager", "sn");
    expect(tree).toMatchObject({ [LABS]: ["l: Here"], [ANN]: ["sn: Someone!"] });
  });

  it("puts entries of one class into the containers that the target has", async () => {
    const { source, target, site, rules } = await mirrored(COMPANY, { existing: unit(SALES) });
    rules.source.objectClass = "inetOrgPerson";
    await site.run();
    expect(await namesIn(target)).toEqual([SALES, BO]);
    expect(await summaries(site)).toEqual([
      expect.stringMatching(/uid=ann.*The parent ou=east.* is missing/),
    ]);

    await target.write(unit(EAST));
    await source.write(move(BO, "uid=bob", EAST));
    expect(exported(await runToRest(site))).toEqual(counts({ added: 1, renamed: 1 }));
  });
});

describe.skipIf(!hasSlapd)("a mirror of another kind", () => {
  const file = (path, rules) => ({
    kind: "ldif",
    path,
    objects: { entry: { base: "o=file", mirror: true, ...rules } },
  });

  it("goes into an LDIF file, and from there on to a server", async () => {
    const { source, site, expectAlike } = await mirrored(await richTree());
    const { connectors } = site.file;
    const path = `${site.folder}/tree.ldif`;
    const onward = await openSite({
      name: "onward",
      connectors: { ...connectors, source: file(path, { project: true }) },
    });
    connectors.target = file(path, INTO);
    for (const changes of ["", REORGANISATION]) {
      await source.write(changes);
      await runToRest(site);
      expect(treeIn(await readFile(path, "utf8"), "o=file")).toEqual(await source.read());
      await runToRest(onward);
      await expectAlike();
    }
  });

  it("keeps hold of a subtree that it moves in a file, where DNs are the anchors", async () => {
    const { source, site } = await mirrored(CROWDED);
    site.file.connectors.target = file("tree.ldif", INTO);
    await site.run();
    for (const [from, to] of [
      ["sales", "trade"],
      ["trade", "shop"],
    ]) {
      await source.write(
        move(`ou=${from},~`, `ou=${to}`) + modify(`uid=bo,ou=${to},~`, { title: to }),
      );
      expect((await planned(site)).join()).not.toMatch(/add|delete/);
      expect(exported(await site.run())).toEqual(counts({ renamed: 1, modified: 1 }));
    }
    expect(treeIn(await site.read("tree.ldif"), "o=file")).toEqual(await source.read());
    await expectAtRest(site);
  });

  it.skipIf(!has389)(
    "comes to rest on 389 Directory Server, which adds classes and hashes",
    async () => {
      const mirror = { secret: ["userPassword"] };
      const ldif = (await richTree()) + modify(BO, { userPassword: "bo-one" });
      const [{ source, site }, server] = await Promise.all([
        mirrored(ldif, { mirror }),
        start389(),
      ]);
      onTestFinished(server.destroy);
      const target = treeOn(server, PEOPLE);
      site.file.connectors.target = target.mirror({ mirror, ...INTO });
      await runToRest(site);
      await source.write(REORGANISATION);
      await runToRest(site);

      const given = (tree) =>
        Object.entries(tree)
          .flatMap(([dn, lines]) => lines.map((line) => `${dn} ${line}`))
          .filter((line) => !/objectclass: (top|\w*(?<!Org)person)$|userpassword/i.test(line))
          .sort();
      expect(given(await target.read())).toEqual(given(await source.read()));
      expect(await target.canBind("uid=bo,ou=trade,~", "bo-one")).toBe(true);
    },
  );
});
