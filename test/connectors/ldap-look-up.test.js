import { describe, expect, test } from "vitest";
import {
  connectorTo,
  directoryForTest,
  GROUP,
  logins,
  PERSON,
  readAll,
  SERVICE,
} from "../kit/ldap-connector.js";
import { account, GROUPS, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";

const ARCHIVE = `ou=archive,${SUFFIX}`;
const unit = (dn) => record(dn, { objectClass: "organizationalUnit" });
const STAFF = { ...PERSON, filter: "(!(title=guest))" };
const FILLER = logins(600).map((uid) => ({ uid: `nobody-${uid}` }));
const STRANGERS = [
  unit(ARCHIVE),
  account("ana"),
  account("bo", { mail: "Bo@example.test" }, ARCHIVE),
  account("cy", { title: "guest" }),
  record(`uid=di,${PEOPLE}`, { objectClass: "account" }),
  record(`cn=ed,${GROUPS}`, { objectClass: "groupOfNames", member: SUFFIX }),
  record(`ou=far,${SUFFIX}`, {
    objectClass: ["referral", "extensibleObject"],
    ref: "ldap://far.invalid/ou=far",
  }),
].join("");

async function standings(connector, probes) {
  const sightings = await connector.lookUp("person", probes);
  return Object.fromEntries(sightings.map(({ dn, standing }) => [dn, standing]));
}

describe.runIf(hasSlapd).each([
  ["a few probes", []],
  ["many probes", FILLER],
])("a look-up with %s", (_, filler) => {
  test("finds what no read shows, and tells accounts from other entries", async () => {
    const directory = await directoryForTest();
    await directory.write(STRANGERS);
    const connector = connectorTo(directory, { objects: { person: STAFF, group: GROUP } });
    const probes = [{ uid: "ana" }, { uid: "CY" }, { uid: "di" }, { cn: "ed" }, { uid: "*)(" }];
    const byTwo = { mail: "bo@EXAMPLE.test", sn: " bo " };
    expect(await standings(connector, [...filler, ...probes, byTwo])).toEqual({
      [`uid=bo,${ARCHIVE}`]: "outside",
      [`uid=cy,${PEOPLE}`]: "outside",
      [`uid=di,${PEOPLE}`]: "other",
      [`cn=ed,${GROUPS}`]: "other",
    });
    const withArchive = { person: STAFF, group: { ...PERSON, base: ARCHIVE } };
    expect(
      await standings(connectorTo(directory, { objects: withArchive }), [...filler, byTwo]),
    ).toEqual({ [`uid=bo,${ARCHIVE}`]: "other" });
    expect(await standings(connector, [...filler, { uid: "bo", sn: "cy" }])).toEqual({});

    await directory.write(account("fay", {}, ARCHIVE));
    await readAll(connector);
    const [fay] = await connector.lookUp("person", [...filler, { uid: "fay" }]);
    expect(fay.attributes).toEqual({ uid: ["fay"], cn: ["fay"], sn: ["fay"] });

    const narrow = connectorTo(directory, { objects: { person: { ...STAFF, lookUnder: PEOPLE } } });
    expect(await standings(narrow, [...filler, { uid: "bo" }, { uid: "cy" }])).toEqual({
      [`uid=cy,${PEOPLE}`]: "outside",
    });
  });

  test("copes with a crowd beside the base, and fails where it cannot see all", async () => {
    const directory = await directoryForTest({ database: ["sizelimit 2"] });
    const crowd = logins(250).map((uid) => account(uid, { sn: "Many" }, SUFFIX));
    await directory.write(crowd.join("") + account("ana"));
    expect(
      await standings(connectorTo(directory), [...filler, { uid: "u249" }, { uid: "ana" }]),
    ).toEqual({ [`uid=u249,${SUFFIX}`]: "outside" });

    const probes = [...filler, { sn: "Many" }];
    await expect(standings(connectorTo(directory, SERVICE), probes)).rejects.toThrow(
      /sizeLimitExceeded.*`lookUnder`/,
    );
    const astray = { objects: { person: { ...PERSON, lookUnder: ARCHIVE } } };
    await expect(standings(connectorTo(directory, astray), probes)).rejects.toThrow(
      `does not show ${ARCHIVE}`,
    );
  });
});
