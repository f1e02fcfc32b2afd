import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { exampleSite } from "../kit/example-site.js";
import { edit, holdings } from "../kit/peers.js";
import { hasSlapd, SUFFIX } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const at = (uid, unit, company) => `uid=${uid},ou=${unit},o=${company},${SUFFIX}`;

describe.skipIf(!hasSlapd)("the example of an address book", () => {
  it("shows each company the other's people, with no echo, and keeps local addresses", async () => {
    const { site, acme, globex } = await exampleSite("address-book", "acme", "globex");
    const first = await runToRest(site);
    expect(first.identities).toMatchObject({ projected: 4, reverseJoined: 1 });
    expect((await acme.accounts()).map(({ dn }) => dn).sort()).toEqual([
      at("alee", "people", "acme"),
      at("broy", "people", "acme"),
      at("ckim", "contacts", "acme"),
      at("ddiaz", "contacts", "acme"),
      at("printer", "contacts", "acme"),
    ]);
    expect(await globex.accounts()).toHaveLength(4);
    expect((await holdings(acme, "mail")).ckim).toBe("cy@globex.test cy@home.test");

    const contact = at("alee", "contacts", "globex");
    await globex.write(
      edit(contact, "add", "mail", "ann@home.test") + modify(contact, { sn: "Li" }),
    );
    await acme.write(modify(at("alee", "people", "acme"), { mail: "ann.lee@acme.test" }));
    await acme.write(
      remove(at("broy", "people", "acme")) + remove(at("ddiaz", "contacts", "acme")),
    );
    await runToRest(site);
    expect(await holdings(globex, "mail")).toEqual({
      alee: "ann.lee@acme.test ann@home.test",
      ckim: "cy@globex.test",
      ddiaz: "di@globex.test",
    });
    expect(await holdings(acme, "mail")).toEqual({
      alee: "ann.lee@acme.test",
      ckim: "cy@globex.test cy@home.test",
      ddiaz: "di@globex.test",
      printer: "pat@print.test",
    });
    expect((await holdings(globex, "sn")).alee).toBe("Lee");
    expect(await site.dump()).toHaveLength(3);
  });
});
