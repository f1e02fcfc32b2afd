import { describe, expect, it } from "vitest";
import { runToRest } from "../kit/at-rest.js";
import { exampleSiteWith } from "../kit/example-site.js";
import { TOKEN } from "../kit/scim/front.js";
import { identityCenterForFile } from "../kit/scim/identity-center.js";
import { ENTERPRISE } from "../kit/scim/identity-center-rules.js";
import { hasSlapd, SUFFIX } from "../kit/slapd.js";
import { modify, remove, rename } from "../kit/story.js";

const center = identityCenterForFile();
const user = (uid) => center.named(`${uid}@example.test`);
const plant = (uid) =>
  center.addUser({
    userName: `${uid}@example.test`,
    displayName: uid,
    name: { givenName: uid, familyName: uid },
    active: true,
  });

describe.skipIf(!hasSlapd)("the example of a directory and Identity Center", () => {
  it("adopts who is there, keeps groups' ids, and leaves the rest alone", async () => {
    const [ann, admin] = [plant("ann"), plant("admin")];
    const engineering = center.addGroup({ displayName: "Engineering" });
    const byHand = center.addGroup({ displayName: "Break glass", members: [ann.id, admin.id] });
    const untouched = structuredClone([admin, byHand]);
    const env = { SCIM_URL: center.url, SCIM_TOKEN: TOKEN };
    const { site, directory } = await exampleSiteWith(
      env,
      "directory-to-identity-center",
      "directory",
    );

    await runToRest(site);
    expect(center.users.size).toBe(4);
    expect(user("ann")).toMatchObject({ id: ann.id, displayName: "Ann Lee", active: true });
    expect(user("bo")[ENTERPRISE].manager).toEqual({ value: ann.id });
    expect(user("cy").active).toBe(false);
    expect(center.membersOf("Engineering")).toEqual(["ann@example.test", "bo@example.test"]);

    await directory.write(
      rename(`cn=Engineering,ou=groups,${SUFFIX}`, "cn=Builders") +
        modify(`uid=cy,ou=people,${SUFFIX}`, { employeeType: "" }) +
        remove(`uid=bo,ou=people,${SUFFIX}`),
    );
    await runToRest(site);
    expect(center.named("Builders").id).toBe(engineering.id);
    expect(center.membersOf("Builders")).toEqual(["ann@example.test"]);
    expect([user("bo").active, user("cy").active]).toEqual([false, true]);
    expect([user("admin"), center.named("Break glass")]).toEqual(untouched);
    expect(center.refused).toEqual([]);
  });
});
