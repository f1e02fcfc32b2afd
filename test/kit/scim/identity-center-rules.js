// What IAM Identity Center's SCIM guide says that it takes, and nothing more.

export const ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User";

const MOST_MEMBERS = 100;
const ONE_EACH = ["emails", "phoneNumbers", "addresses"];
const NOT_KEPT = ["ims", "photos", "x509Certificates", "entitlements", "password", "groups"];
const CHANGEABLE =
  /^(userName|active|externalId|displayName|nickName|profileUrl|title|userType|preferredLanguage|locale|timezone|name(\.\w+)?|emails|addresses|phoneNumbers)$/;

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export function demand(condition, detail, status = 400) {
  if (!condition) throw new Refusal(status, detail);
}

export function checkUser(user) {
  const { userName, displayName, name, emails, active } = user;
  demand(userName && displayName && name?.givenName && name?.familyName, "A name is missing");
  demand(active === undefined || typeof active === "boolean", "active is no boolean");
  for (const key of NOT_KEPT) demand(!(key in user), `${key} is not supported`);
  for (const key of ONE_EACH)
    demand((user[key]?.length ?? 0) <= 1, `${key} exceeds the limit of 1`);
  demand(!emails?.length || emails[0].primary === true, "The email must be primary");
}

/** Gives the ids of a list of members. */
export function checkMembers(members, users) {
  demand(Array.isArray(members) && members.length > 0, "Members must be named one by one");
  demand(members.length <= MOST_MEMBERS, "Too many membership changes");
  for (const { value } of members) demand(users.has(value), "A member is no user", 404);
  return members.map(({ value }) => value);
}

export function checkOperations(operations) {
  const paths = operations.map(({ path }) => path);
  demand(paths.length > 0 && paths.every(Boolean), "Each operation needs a path");
  demand(new Set(paths).size === paths.length, "More than one operation on an attribute");
  for (const { op, value } of operations) {
    demand(op === "remove" || (/^(add|replace)$/.test(op) && value !== undefined), "Bad operation");
  }
}

export function patchedUser(user, operations) {
  const copy = structuredClone(user);
  for (const { op, path, value } of operations) {
    const isEnterprise = path.startsWith(`${ENTERPRISE}:`);
    demand(isEnterprise || CHANGEABLE.test(path), `${path} cannot be changed`);
    demand(op !== "remove" || !/^(userName|active)$/.test(path), `${path} cannot be removed`);
    const keys = isEnterprise ? [ENTERPRISE, path.slice(ENTERPRISE.length + 1)] : path.split(".");
    if (keys.length > 1) copy[keys[0]] ??= {};
    const holder = keys.length > 1 ? copy[keys[0]] : copy;
    if (op === "remove") delete holder[keys.at(-1)];
    else holder[keys.at(-1)] = value;
  }
  return copy;
}

export function patchedGroup(group, operations, users) {
  const copy = structuredClone(group);
  for (const { op, path, value } of operations) {
    if (path === "members") {
      demand(op !== "replace", "Members cannot be replaced");
      for (const id of checkMembers(value, users))
        copy.members[op === "add" ? "add" : "delete"](id);
    } else {
      demand(/^(displayName|externalId)$/.test(path), `${path} cannot be changed`);
      copy[path] = value;
    }
  }
  return copy;
}
