import { describe } from "vitest";
import { connectorContract } from "../kit/connector-contract.js";
import { directoryForTest, PERSON } from "../kit/ldap-connector.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { onServer } from "./spaces.js";

describe.skipIf(!hasSlapd)("on OpenLDAP", () => {
  connectorContract("ldap", async () => {
    const directory = await directoryForTest({ accessLog: true });
    return {
      connector: onServer(directory, { person: PERSON }, { changes: "auto" }).connector,
      base: PEOPLE,
      plant: ({ uid, ...attributes }) => directory.write(account(uid, attributes)),
      descriptionOf: async (uid) => (await directory.entries(`(uid=${uid})`))[0]?.description?.[0],
    };
  });
});
