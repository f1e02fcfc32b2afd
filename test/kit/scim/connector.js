import { onTestFinished } from "vitest";
import { scimSettings } from "../../../functions/config/kinds/scim.ts";
import { scimConnector } from "../../../functions/connectors/scim/index.ts";
import { TOKEN } from "./front.js";

const NAMES = {
  person: [
    ...["userName", "externalId", "displayName", "active", "title", "givenName", "familyName"],
    ...["email", "mobile", "locality", "postalCode", "department", "manager"],
  ],
  group: ["displayName", "externalId", "members"],
};

/** A connector whose rules name these `names` by type. The rest of `more` are settings. */
export function onScim({ url }, { names = NAMES, paths, timed, ...more } = {}) {
  const objects = Object.fromEntries(Object.keys(names).map((type) => [type, { paths }]));
  const settings = scimSettings.parse({ kind: "scim", url, token: TOKEN, objects, ...more });
  const spaces = Object.entries(names).map(([objectType, spellings]) => ({
    objectType,
    timed,
    attributes: new Map(spellings.map((name) => [name.toLowerCase(), name])),
  }));
  const connector = scimConnector({ name: "app", settings, spaces });
  onTestFinished(() => connector.close());

  async function read(type = "person") {
    const entries = [];
    for await (const page of connector.read())
      if (page.type === type) entries.push(...page.entries);
    return entries;
  }
  const one = async (type, change) => (await connector.write(type, [change]))[0];
  return {
    connector,
    read,
    add: (set, type = "person") => one(type, { type: "add", set: valuesOf(set) }),
    modify: ({ id }, set, type = "person") =>
      one(type, { type: "modify", anchor: id, set: valuesOf(set) }),
    editMembers: ({ id }, edit, set = {}) =>
      one("group", {
        type: "modify",
        anchor: id,
        set: valuesOf(set),
        edits: { members: { add: [], remove: [], ...edit } },
      }),
    remove: ({ id }, type = "person") => one(type, { type: "delete", anchor: id }),
  };
}

export function valuesOf(set) {
  return Object.fromEntries(
    Object.entries(set).map(([name, values]) => [name.toLowerCase(), [values].flat()]),
  );
}

export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));
