import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { exampleSite } from "../kit/example-site.js";
import { dnOf } from "../kit/peers.js";
import { hasSlapd, SUFFIX } from "../kit/slapd.js";
import { modify, remove } from "../kit/story.js";

const shown = (number) => `employeeNumber=${number},ou=view,${SUFFIX}`;

describe.skipIf(!hasSlapd)("the example of a meta view", () => {
  it("joins three sources, and sends edits back to those that accept them", async () => {
    const { site, directory, view } = await exampleSite("meta-view", "directory", "view");
    await runToRest(site);
    expect(await view.accounts()).toHaveLength(3);
    expect((await view.by("employeeNumber"))[1002]).toMatchObject({
      cn: ["Bo Roy"],
      manager: [shown(1001)],
      mail: ["bo.roy@example.test"],
      telephoneNumber: ["+1 555 0102"],
      roomNumber: ["2.17"],
    });

    const edits = { telephoneNumber: "+1 555 0199", roomNumber: "3.05", title: "Emperor" };
    await view.write(modify(shown(1002), edits) + remove(shown(1001)));
    await runToRest(site);
    expect((await directory.by("uid")).broy.telephoneNumber).toEqual(["+1 555 0199"]);
    expect(await site.read("rooms.csv")).toContain("bo.roy@example.test,3.05,Standing");
    expect(await view.by("employeeNumber")).toMatchObject({
      1001: { roomNumber: ["4.01"] },
      1002: { title: ["Engineer"] },
    });

    await directory.write(modify(dnOf("broy"), { telephoneNumber: "" }));
    await site.write("hr.csv", (await site.read("hr.csv")).replace(/1003.*\n/, ""));
    await runToRest(site);
    const entries = await view.by("employeeNumber");
    expect(Object.keys(entries)).toEqual(["1001", "1002"]);
    expect(entries[1002].telephoneNumber).toBeUndefined();
  });
});
