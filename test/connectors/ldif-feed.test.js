import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openDirectory, scratchFolder } from "../kit/site.js";
import { account, GROUPS, hasSlapd, PEOPLE, record } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";
import { copies, fileSite } from "./file-site.js";
import { searched } from "./spaces.js";

const PERSON = {
  base: PEOPLE,
  objectClass: "inetOrgPerson",
  project: true,
  import: copies("uid", "title", "mail", "uidNumber"),
};
const SALES = `ou=sales,${PEOPLE}`;
const dnOf = (uid, parent = PEOPLE) => `uid=${uid},${parent}`;
const ANA = dnOf("ana");
const SNAPSHOT =
  account("ana", { title: "Chief", mail: ["a@x", "b@x"], uidNumber: "7" }) +
  account("bo", {}, SALES) +
  account("cy");

const change = (dn, ...lines) => `dn: ${dn}\n${lines.join("\n")}\n\n`;
const edit = (...lines) => change(ANA, "changetype: modify", ...lines);
const move = (dn, rdn, parent) =>
  change(dn, "changetype: moddn", `newrdn: ${rdn}`, "deleteoldrdn: 0", `newsuperior: ${parent}`);

function feed(log, { snapshot = SNAPSHOT, ...rules } = {}) {
  const objects = { person: { ...PERSON, ...rules } };
  const site = fileSite({ kind: "ldif", feed: true, snapshot: "export", objects }, log);
  writeFileSync(join(site.folder, "export"), snapshot);
  const byAnchor = async () =>
    Object.fromEntries((await site.read()).entries.map((entry) => [entry.anchor, entry]));
  async function after(more) {
    const checkpoint = await site.connector.changes.checkpoint();
    appendFileSync(site.path, more);
    return searched(site, checkpoint);
  }
  return { ...site, byAnchor, after };
}

describe("reading an LDIF feed", () => {
  it.each([
    [edit("add: mail", "mail: c@x", "mail: a@x", "-"), { mail: ["a@x", "b@x", "c@x"] }],
    [edit("delete: MAIL", "Mail: A@X", "-"), { mail: ["b@x"] }],
    [edit("add: mail", "mail: A@x", "-", "delete: mail", "mail: a@x"), { mail: ["A@x", "b@x"] }],
    [edit("delete: mail", "-", "delete: mail", "-", "replace: title"), { mail: [], title: [] }],
    [edit("replace: title", "# why", "title:: Wm/D", " qw==", "-"), { title: ["Zoë"] }],
    [edit("replace: title", "title:", "-"), { title: [] }],
    [edit("replace: title;lang-de", "title;lang-de: Chefin", "-"), {}],
    [edit("delete: cn", "cn: never read", "-", "add: photo", "photo:< file:///a"), {}],
    [edit("increment: uidNumber", "uidNumber: -2"), { uidnumber: ["5"] }],
    [edit(), {}],
    [change(ANA, "control: 1.2.3 false:: AA==", "control: 1.2.4", "changetype: MODIFY"), {}],
    [rename(ANA, "uid=al"), { uid: ["al"] }],
    [move(ANA, "uid=al+title=chief", SALES), { uid: ["ana", "al"] }],
    [
      change(ANA, "changetype: modrdn", `newrdn:: ${btoa("uid=x")}`, "deleteoldrdn: 1"),
      { uid: ["x"] },
    ],
  ])("changes attributes as a directory would (%#)", async (log, changed) => {
    const { entries, rejects } = await feed(`version: 1\n\n${log}`).read();
    const before = { uid: ["ana"], title: ["Chief"], mail: ["a@x", "b@x"], uidnumber: ["7"] };
    const expected = Object.entries({ ...before, ...changed }).filter(([, [value]]) => value);
    const { attributes } = entries.find(({ anchor }) => anchor === ANA);
    expect(attributes).toEqual(Object.fromEntries(expected));
    expect(rejects).toEqual([]);
  });

  it("keeps the objects of a subtree that moves, also where the snapshot lacks its top", async () => {
    const moved = dnOf("bo", `ou=east,ou=europe,${PEOPLE}`);
    const log = move(SALES, "ou=east", `ou=europe,${PEOPLE}`) + modify(moved, { title: "New" });
    expect((await feed(log).byAnchor())[dnOf("bo", SALES)]).toMatchObject({
      dn: moved,
      attributes: { title: ["New"] },
    });
  });

  it("takes a newcomer under a name that was given up for somebody else", async () => {
    const log = rename(ANA, "uid=al") + remove(dnOf("al")) + account("ana");
    const found = await feed(log).byAnchor();
    expect(found[ANA]).toBeUndefined();
    expect(Object.values(found).map(({ dn }) => dn)).toContain(ANA);
  });

  it("deletes a subtree only under the control for that", async () => {
    const log = change(SALES, "control: 1.2.840.113556.1.4.805 true", "changetype: delete");
    expect(Object.keys(await feed(log).byAnchor())).toEqual([ANA, dnOf("cy")]);
  });

  it.each([
    [remove(dnOf("di")), /no such entry/],
    [modify(dnOf("di"), { title: "A" }), /no such entry/],
    [move(`uid=di,${GROUPS}`, "uid=di", PEOPLE), /no such entry/],
    [account("cy"), /exists already/],
    [remove(SALES), /entries under it/],
    [rename(ANA, "uid=CY"), /name is taken/],
    [rename(ANA, "uid=a,ou=b"), /not one RDN/],
    [move(SALES, "ou=a", SALES), /under itself/],
    [remove("Reyes, Ana"), /not a valid DN/],
    [change(ANA, "control: 1.2.3 true", "changetype: delete"), /critical control 1.2.3/],
    [edit("delete: mail", "mail: c@x"), /a part of .* mail lacks the value on line 6/],
    [edit("increment: title", "title: 1"), /needs a number in title/],
  ])("reports a record that cannot apply with its line, and goes on (%#)", async (log, cause) => {
    const { entries, rejects } = await feed(`# log\n\n${log}${account("ed")}`).read();
    expect(entries).toHaveLength(4);
    expect(rejects).toEqual([expect.stringMatching(cause)]);
    expect(rejects[0]).toContain("people, line 3: ");
  });

  it("says nothing of records about parts of the directory that are not read", async () => {
    expect((await feed(remove(`cn=staff,${GROUPS}`)).read()).rejects).toEqual([]);
  });

  it("rejects an entry for as long as a value that is read is a URL", async () => {
    const log = edit("replace: title", "title:< file:///title.txt");
    expect((await feed(log).read()).rejects).toEqual([
      expect.stringMatching(/people, line 1: title is a URL, which is never followed/),
    ]);
    expect((await feed(log + modify(ANA, { title: "A" })).read()).rejects).toEqual([]);
  });

  it.each([
    [change(ANA, "changetype: rename"), /line 2: expected add, delete/],
    [change(ANA, "changetype: delete", "cn: a"), /line 3: a blank line must follow/],
    [change(ANA, "control: yes", "changetype: delete"), /line 2: a control is an OID/],
    [change(ANA, "changetype: modrdn", "newrdn: uid=a"), /line 1: a rename consists of/],
    [edit("title: A"), /line 3: expected "add:"/],
    [edit("add: title", "title: A", "add: mail"), /line 5: expected a value of title, or "-"/],
    [edit("delete: title", "-", "", "delete: mail"), /line 6: expected "dn:"/],
    [edit("delete: title", remove(ANA)), /line 4: a blank line/],
  ])("fails with line and cause on a malformed record (%#)", async (log, message) => {
    await expect(feed(log).read()).rejects.toThrow(message);
  });

  it("applies no part of a record, wherever it is cut", async () => {
    const log = edit("delete: mail", "-", "add: mail", "mail: c@x", "-");
    for (let length = 1; length < log.length; length += 3) {
      const { entries, rejects } = await feed(log.slice(0, length)).read();
      expect(entries[0].attributes.mail).toEqual(["a@x", "b@x"]);
      expect(rejects).toEqual([expect.stringMatching(/line 1: no blank line follows/)]);
    }
  });

  it("needs no snapshot, and refuses to be a target", async () => {
    const settings = { kind: "ldif", feed: true, objects: { person: PERSON } };
    const site = fileSite(settings, account("ana") + account("bo") + remove(ANA));
    expect(await site.connector.check()).toMatch(/^1 object in/);
    expect(() => feed("", { export: copies("cn") })).toThrow(/a feed is only read/);
    expect(() => fileSite({ ...settings, feed: false, snapshot: "a" })).toThrow(/feed: true/);
  });
});

describe("following an LDIF feed", () => {
  it("gives the net change of each object since the checkpoint, and nothing else", async () => {
    const site = feed(account("di") + account("ed"), { filter: "(!(title=Former))" });
    const found = await site.after(
      modify(ANA, { title: "A" }) +
        modify(ANA, { title: "B" }) +
        modify(dnOf("cy"), { description: "not read" }) +
        modify(dnOf("di"), { title: "Former" }) +
        rename(SALES, "ou=east") +
        account("flo") +
        account("gus") +
        remove(dnOf("gus")),
    );
    expect(found.entries("person")).toMatchObject([
      { net: "modify", anchor: ANA, attributes: { title: ["B"] } },
      { net: "rename", anchor: dnOf("bo", SALES), dn: dnOf("bo", `ou=east,${PEOPLE}`) },
      { net: "add", anchor: dnOf("flo") },
    ]);
    expect(found.gone("person")).toEqual([{ anchor: dnOf("di"), dn: dnOf("di") }]);
    expect((await searched(site, found.checkpoint)).entries("person")).toEqual([]);
  });

  it.each([
    ["cannot apply", remove(dnOf("di"))],
    ["is unfinished", remove(ANA).trim()],
    ["repeats an anchor", account("cy", {}, SALES)],
  ])("asks for a full read, which reports it, when a record %s", async (_, more) => {
    expect((await feed("", { anchor: "uid" }).after(more)).checkpoint).toBeUndefined();
  });

  it("reads what its checkpoint stands for, though the log has grown since", async () => {
    const site = feed("");
    const checkpoint = await site.connector.changes.checkpoint();
    appendFileSync(site.path, remove(ANA));
    expect(await site.byAnchor()).toHaveProperty([ANA]);
    expect((await searched(site, checkpoint)).gone("person")).toMatchObject([{ anchor: ANA }]);
  });

  it.skipIf(!hasSlapd)(
    "comes to what OpenLDAP holds, from its export and its audit log",
    async () => {
      const log = join(await scratchFolder(), "audit.ldif");
      const unit = record(SALES, { objectClass: "organizationalUnit", ou: "sales" });
      const directory = await openDirectory(unit + account("ana") + account("bo", {}, SALES), {
        global: ["moduleload auditlog"],
        database: ["overlay auditlog", `auditlog ${log}`],
      });
      const exported = async () =>
        (await directory.entries())
          .map(({ dn, ...values }) => record([dn].flat()[0], values))
          .join("");
      const snapshot = await exported();
      writeFileSync(log, "");
      await directory.write(
        account("Zoë", { title: "long ".repeat(40).trim() }, SALES) +
          edit("add: mail", "mail: a@x", "mail: b@x", "-", "delete: mail", "mail: A@X") +
          move(ANA, "uid=al", SALES) +
          rename(SALES, "ou=east") +
          remove(dnOf("bo", `ou=east,${PEOPLE}`)),
      );
      const shown = async (site) => {
        const { entries, rejects } = await site.read();
        return [
          rejects,
          Object.fromEntries(entries.map(({ line, ...rest }) => [rest.anchor, rest])),
        ];
      };
      const followed = await shown(feed(readFileSync(log), { snapshot }));
      expect(followed).toEqual(await shown(feed("", { snapshot: await exported() })));
      expect(Object.keys(followed[1])).toHaveLength(2);
    },
  );
});
