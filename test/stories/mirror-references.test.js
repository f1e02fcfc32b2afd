import { describe, expect, it } from "vitest";
import { expectAtRest } from "../kit/at-rest.js";
import { openSite } from "../kit/site.js";
import { hasSlapd } from "../kit/slapd.js";
import { entry, INTO, mirrored, move, NEW, OLD, team, under, user } from "../kit/trees.js";

describe.skipIf(!hasSlapd)("DNs in a mirror", () => {
  it("follow an entry that is renamed on the side that does not own their group", async () => {
    const { source, target, site, rules } = await mirrored(
      user("uid=ann,~", { employeeType: "new" }) + team("cn=all,~", "uid=ann,~"),
    );
    Object.assign(rules.source, INTO);
    rules.target.project = true;
    const owner = [{ when: 'employeeType == "new"', connector: "target" }, "source"];
    site.file.metaverse = { entry: { owner, authority: "owner" } };
    await site.run();

    await target.write(move("uid=ann,~", "uid=anna"));
    await site.run();

    for (const tree of [source, target]) {
      expect((await tree.read())["cn=all,~"]).toContain("member: uid=anna,~");
    }
    await expectAtRest(site);
  });

  it("are rebased in front of a unique identifier", async () => {
    const { target, site } = await mirrored(
      entry("cn=all,~", {
        objectClass: "groupOfUniqueNames",
        uniqueMember: `uid=ann,${OLD}#'01'B`,
      }),
    );

    await site.run();

    expect((await target.read())["cn=all,~"]).toContain(`uniquemember: uid=ann,${NEW}#'01'B`);
  });
});

it("a mirror leaves out whatever is named like a password or a private key", async () => {
  const names = ["ipaNTHash", "sambaPasswordHistory", "ms-Mcs-AdmPwd", "oathSecret", "userPKCS12"];
  const planted = Object.fromEntries(names.map((name) => [name, "planted"]));
  const file = (path, rules) => ({
    kind: "ldif",
    path,
    objects: { entry: { base: OLD, mirror: true, ...rules } },
  });
  const connectors = { old: file("old.ldif", { project: true }), new: file("new.ldif", INTO) };
  const site = await openSite({ name: "trees", connectors });
  await site.write("old.ldif", under(OLD, user("uid=ann,~", { ...planted, secretary: "cn=bo" })));

  await site.run();

  const copies = (await site.read("new.ldif")) + JSON.stringify(await site.dump());
  expect(copies).toContain("secretary: cn=bo");
  expect(copies).not.toContain("planted");
});
