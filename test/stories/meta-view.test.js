import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { ldap } from "../kit/company.js";
import { dnOf, edit, group, groupDn, holdings } from "../kit/peers.js";
import { openDirectory, openSite } from "../kit/site.js";
import { account, GROUPS, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";

const [ANN, BO, CY, DI] = ["ann", "bo", "cy", "di"].map(dnOf);
const PERSON = { base: PEOPLE, objectClass: "inetOrgPerson" };
const FLOWS = { uid: "uid", cn: "cn", sn: "sn", title: "title", mail: "mail", manager: "manager" };
const STAFF =
  account("ann", { title: "Clerk", mail: "ann@x", manager: BO }) +
  account("bo", { title: "Chief" });

/** A directory that accepts every change, and a view of it. Nothing has run. */
async function viewOf(settings, existing) {
  const [source, view] = await Promise.all([openDirectory(STAFF), openDirectory(existing)]);
  const accounts = {
    ...PERSON,
    project: true,
    join: [{ uid: "uid" }],
    provision: { rdn: "uid" },
    deprovision: "delete",
    import: FLOWS,
    export: FLOWS,
  };
  const site = await openSite({
    name: "view",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: {
      view: ldap(view, { person: { ...PERSON, view: { rdn: "uid", ...settings } } }),
      source: ldap(source, { person: accounts }),
    },
  });
  async function expectInBoth(attribute, expected) {
    expect(await holdings(source, attribute), "source").toEqual(expected);
    expect(await holdings(view, attribute), "view").toEqual(expected);
  }
  return { site, source, view, accounts, expectInBoth };
}

describe.skipIf(!hasSlapd)("a meta view", () => {
  it("that only shows adopts an entry, undoes edits and deletes, and leaves strangers", async () => {
    const { site, source, view } = await viewOf(
      { omit: ["mail"] },
      account("bo", { title: "Old" }),
    );
    await runToRest(site);
    const before = await source.stamps();
    await view.write(modify(ANN, { title: "Usurper" }) + remove(BO) + account("cy"));
    await runToRest(site);
    expect(await holdings(view, "title")).toEqual({ ann: "Clerk", bo: "Chief", cy: "" });
    expect(await holdings(view, "manager")).toEqual({ ann: "bo", bo: "", cy: "" });
    expect(await holdings(view, "mail")).toEqual({ ann: "", bo: "", cy: "" });
    expect(await source.stamps()).toBe(before);
  });

  it("sends back edits, clears and renames of what is editable, and the source may edit again", async () => {
    const { site, source, view, expectInBoth } = await viewOf({
      edit: ["uid", "title", "manager"],
    });
    await site.run();
    await view.write(
      modify(ANN, { title: "", mail: "usurper@x", manager: "" }) +
        modify(BO, { title: "Cook", manager: dnOf("anna") }) +
        rename(ANN, "uid=anna"),
    );
    await runToRest(site);
    await expectInBoth("title", { anna: "", bo: "Cook" });
    await expectInBoth("mail", { anna: "ann@x", bo: "" });
    await expectInBoth("manager", { anna: "", bo: "anna" });

    await source.write(modify(BO, { title: "Chief" }));
    await runToRest(site);
    await expectInBoth("title", { anna: "", bo: "Chief" });
  });

  it("does not take the stale values of an entry that it adopts for edits", async () => {
    const stale = account("ann", { title: "Old", mail: "old@x" });
    const { site, expectInBoth } = await viewOf({ edit: ["title"], create: true }, stale);
    const { source, view } = site.file.connectors;
    site.file.connectors = { source, view };
    await runToRest(site);
    await expectInBoth("title", { ann: "Clerk", bo: "Chief" });
    await expectInBoth("mail", { ann: "ann@x", bo: "" });
  });

  it("creates people, who are its own: it alone deletes them, and it cannot delete others", async () => {
    const { site, source, view, expectInBoth } = await viewOf({ create: true });
    await site.run();
    await view.write(account("cy", { title: "Temp", manager: ANN }) + account("di"));
    await runToRest(site);
    await expectInBoth("manager", { ann: "bo", bo: "", cy: "ann", di: "" });

    await view.write(modify(ANN, { title: "Usurper" }) + modify(CY, { title: "Cook" }));
    await view.write(remove(BO) + remove(DI));
    await source.write(remove(CY));
    await runToRest(site);
    await expectInBoth("title", { ann: "Clerk", bo: "Chief", cy: "Cook" });

    await source.write(modify(CY, { title: "Chef" }));
    await runToRest(site);
    await expectInBoth("title", { ann: "Clerk", bo: "Chief", cy: "Chef" });
  });

  it("deletes people where their owner allows it, and else gets them back", async () => {
    const { site, view, accounts, expectInBoth } = await viewOf({ delete: true });
    accounts.deprovision = "keep";
    await site.run();
    await view.write(remove(BO));
    await runToRest(site);
    await expectInBoth("manager", { ann: "bo", bo: "" });

    accounts.deprovision = "delete";
    await view.write(remove(BO));
    await runToRest(site);
    await expectInBoth("manager", { ann: "" });
  });

  it("shows groups, and sends back changes of members", async () => {
    const { site, source, view, expectInBoth } = await viewOf({});
    const groups = { base: GROUPS, objectClass: "groupOfNames" };
    const { metaverse, connectors } = site.file;
    metaverse.group = { attributes: { member: { ref: "person" } } };
    connectors.view.objects.group = { ...groups, view: { rdn: "cn", edit: ["member"] } };
    connectors.source.objects.group = {
      ...groups,
      project: true,
      import: { cn: "cn", member: "member" },
      export: { member: "member" },
    };
    await source.write(group("staff", "ann"));
    await site.run();
    await view.write(edit(groupDn("staff"), "add", "member", BO));
    await runToRest(site);
    await expectInBoth("member", { staff: "ann bo" });
  });

  it("holds a wipe at the brake, although its deletes spread", async () => {
    const { site, source, view } = await viewOf({ delete: true });
    await site.run();
    await view.write(remove(ANN) + remove(BO));
    await site.run();
    expect(await site.inbox()).toMatchObject([{ kind: "held", connector: "view" }]);
    expect(await source.accounts()).toHaveLength(2);
  });
});
