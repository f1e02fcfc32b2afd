import { describe, expect, it } from "vitest";
import { record } from "../kit/slapd.js";
import { changing, editing, onServer, searched, statuses } from "./spaces.js";

/** Part of samba.test.js, since only one Samba can run on a machine. */
export function sambaTrees({ open, user, setting, renaming, REPLICATOR }) {
  describe.each(["dirsync", "usn"])("as a mirror, by %s", (changes) => {
    it("copies and follows what is not the controller's own, and says when it changed", async () => {
      const { root, write, settings } = await open(REPLICATOR);
      const [ana, bo] = ["ana", "bo"].map((cn) => `CN=${cn}-${changes},${root}`);
      await write(user(`ana-${changes}`, root) + user(`bo-${changes}`, root));
      await write(record(`CN=staff,${root}`, { objectClass: "group", member: bo }));
      const all = { base: root, mirror: {}, timed: true };
      const site = onServer(settings, { all }, { changes });
      const checkpoint = await site.connector.changes.checkpoint();
      await write(setting(ana, "title", "Chief") + setting(root, "description", "Base"));
      await write(renaming(bo, "CN=bob"));
      const found = (await searched(site, checkpoint)).entries("all");
      const now = await site.read();
      expect(new Set(found.map(({ net, ...entry }) => entry))).toEqual(new Set(now));
      expect(now).toHaveLength(3);
      const { attributes, changedAt } = await site.at(ana);
      expect(Object.keys(attributes).sort()).toEqual([
        ...["accountexpires", "cn", "codepage", "countrycode", "objectclass"],
        ...["samaccountname", "title", "useraccountcontrol"],
      ]);
      expect(Math.abs(changedAt - Date.now())).toBeLessThan(60_000);
    });
  });

  it("takes edits that are partly done, and makes missing parents", async () => {
    const { root, write, settings } = await open();
    const [ana, bo, cy] = ["ana", "bo", "cy"].map((cn) => `CN=${cn},${root}`);
    await write(user("ana", root) + user("bo", root) + user("cy", root));
    const group = {
      base: root,
      objectClass: "group",
      attributes: ["member"],
      createsParents: true,
    };
    const site = onServer(settings, { group });
    await site.write({ type: "add", dn: `CN=staff,CN=x,OU=a,${root}`, set: { member: [ana] } });
    const [staff] = await site.read();
    const newDn = `CN=staff,OU=b,${root}`;
    for (const change of [
      editing(staff, "member", { add: [ana, bo] }),
      editing(staff, "member", { remove: [ana, cy] }),
      changing(staff, "rename", { newDn }),
    ]) {
      expect(statuses(await site.write(change))).toEqual(["done"]);
    }
    expect(await site.read()).toMatchObject([{ dn: newDn, attributes: { member: [bo] } }]);
  });
}
