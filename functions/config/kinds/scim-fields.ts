import type { ScimObject } from "./scim.ts";
import {
  ENTERPRISE_SCHEMA,
  parseScimPath,
  type ResourceType,
  type ScimPath,
} from "./scim-paths.ts";

/** What an attribute name in the rules stands for. */
export interface Field extends ScimPath {
  readonly spelling: string;
  /** As it is written in the table below, or under `paths`. */
  readonly path: string;
  readonly type: "text" | "boolean" | "number";
  /** The attribute is a list in the resource. With `where`, the field is still one value. */
  readonly inList: boolean;
}

/** Paths hold dots, colons and brackets, which an expression cannot have in a name. */
const SHORT_NAMES: Record<ResourceType, Readonly<Record<string, string>>> = {
  User: {
    ...under("", "id", "externalId", "userName", "active", "displayName", "nickName", "title"),
    ...under("", "userType", "preferredLanguage", "locale", "timezone", "profileUrl"),
    ...under("name.", "givenName", "familyName", "middleName"),
    ...under("name.", "honorificPrefix", "honorificSuffix"),
    formattedName: "name.formatted",
    email: 'emails[type eq "work"].value',
    homeEmail: 'emails[type eq "home"].value',
    phone: 'phoneNumbers[type eq "work"].value',
    mobile: 'phoneNumbers[type eq "mobile"].value',
    fax: 'phoneNumbers[type eq "fax"].value',
    ...under('addresses[type eq "work"].', "streetAddress", "locality", "region"),
    ...under('addresses[type eq "work"].', "postalCode", "country"),
    emails: "emails.value",
    phoneNumbers: "phoneNumbers.value",
    roles: "roles.value",
    entitlements: "entitlements.value",
    groups: "groups.value",
    ...under(`${ENTERPRISE_SCHEMA}:`, "employeeNumber", "costCenter", "organization"),
    ...under(`${ENTERPRISE_SCHEMA}:`, "division", "department"),
    manager: `${ENTERPRISE_SCHEMA}:manager.value`,
  },
  Group: { ...under("", "id", "externalId", "displayName"), members: "members.value" },
};

const CORE_LISTS =
  /^(emails|phoneNumbers|ims|photos|addresses|groups|entitlements|roles|x509Certificates|members)$/i;

/** The attribute that every resource of a type must have, and by which people know it. */
export const NAMED_BY = { User: "userName", Group: "displayName" } as const;

export function resourceOf(objectType: string, { resource }: ScimObject): ResourceType {
  return resource ?? (/^groups?$/i.test(objectType) ? "Group" : "User");
}

/** Every name that the rules of an object may use, in lower case. */
export function fieldsOf(objectType: string, object: ScimObject): Map<string, Field> {
  const fields = new Map<string, Field>();
  const named = { ...SHORT_NAMES[resourceOf(objectType, object)], ...object.paths };
  for (const [spelling, stated] of Object.entries(named)) {
    const { path, type, list } = typeof stated === "string" ? { path: stated } : stated;
    const place = parseScimPath(path);
    if (!place) continue;
    const core = place.schema ? "" : place.attribute;
    fields.set(spelling.toLowerCase(), {
      ...place,
      spelling,
      path,
      type: type ?? (core.toLowerCase() === "active" ? "boolean" : "text"),
      inList: list ?? (place.where !== undefined || CORE_LISTS.test(core)),
    });
  }
  return fields;
}

/** Whether the field lies in this attribute of the core schema. */
export function isIn(field: Field, attribute: string): boolean {
  return !field.schema && field.attribute.toLowerCase() === attribute.toLowerCase();
}

function under(prefix: string, ...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, prefix + name]));
}
