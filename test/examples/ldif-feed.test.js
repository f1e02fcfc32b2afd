import { describe, expect, it } from "vitest";
import { exampleSite } from "../kit/example-site.js";
import { counts } from "../kit/site.js";

describe("the example of an LDIF feed", () => {
  it("keeps a phone book in step with an export and the changes after it", async () => {
    const { site } = await exampleSite("ldif-feed");
    const rows = async () => (await site.read("phonebook.csv")).trim().split(/\r?\n/).slice(1);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect((await rows()).sort()).toEqual([
      "alee,Ann Lee,101",
      "broy,Bo Roy,102",
      "ckim,Cy Kim,103",
    ]);

    const tonight = await site.read("tonight.ldif");
    await site.write("changes.ldif", (await site.read("changes.ldif")) + tonight);
    expect(await site.run()).toMatchObject({
      status: "ok",
      connectors: { directory: { imported: counts({ renamed: 2, deleted: 1 }) } },
    });
    expect((await rows()).sort()).toEqual(["alee,Ann Wu,101", "broy,Bo Roy,202"]);
    expect((await site.run({ mode: "full" })).connectors.phonebook.exported).toEqual(counts());

    await site.write("changes.ldif", "");
    expect((await site.run()).connectors.directory.error).toMatch(/rotated, cut or edited/);
    expect(await rows()).toHaveLength(2);
  });
});
