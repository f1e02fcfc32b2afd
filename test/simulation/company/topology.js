export const PEOPLE = "ou=people,dc=test";
export const GROUPS = "ou=groups,dc=test";

export function directory(objects, more) {
  const server = { url: "ldap://127.0.0.1:1", bindDn: "cn=rejoin", password: "unused" };
  return { kind: "ldap", ...server, objects, ...more };
}

export function optionsBy({ happens, pick }) {
  const hr = pick(["table", "directory", "directory with groups"]);
  return {
    hr,
    hasPhones: happens(0.4),
    hasApp: happens(0.3),
    // Without a join rule, only an intent can tell that a lost write took place.
    joins: happens(0.75),
    reverseJoin: pick(["auxiliary", "transient", "two runs"]),
    deprovision: pick(["delete", "disable"]),
    movesAccounts: happens(0.3),
    needsApproval: happens(0.2),
    brakesEarly: happens(0.15),
    // These two change during a history.
    shoutsTitles: false,
    phonesRankFirst: false,
  };
}

/** HR, and perhaps a phone book, feed a directory, whose logins perhaps feed an application. */
export function topologyFor(options) {
  const hasGroups = options.hr === "directory with groups";
  const title = options.phonesRankFirst ? { precedence: ["phones", "hr"] } : undefined;
  return {
    name: "company",
    metaverse: {
      person: { attributes: { manager: { ref: "person" }, title } },
      group: hasGroups ? { attributes: { members: { ref: ["person", "group"] } } } : undefined,
    },
    connectors: {
      hr: hr(options, hasGroups),
      phones: options.hasPhones ? phones() : undefined,
      directory: accounts(options, hasGroups),
      app: options.hasApp ? app() : undefined,
    },
  };
}

function hr(options, hasGroups) {
  const copied = ["key", "first", "last", "title", "unit", "manager", "room"];
  const flows = Object.fromEntries(copied.map((name) => [name, name]));
  const rules = { project: true, join: [{ key: "key" }], import: flows };
  const brake = options.brakesEarly ? { gone: 1 } : undefined;
  if (options.hr === "table") {
    return { kind: "csv", path: "hr.csv", objects: { person: { anchor: "id", ...rules } }, brake };
  }
  const group = { base: GROUPS, objectClass: "groupOfNames", project: true };
  return directory(
    {
      person: { base: PEOPLE, objectClass: "person", ...rules },
      group: hasGroups ? { ...group, import: { name: "cn", members: "member" } } : undefined,
    },
    { brake },
  );
}

function phones() {
  const flows = { phone: "phone", title: "title" };
  const person = { base: PEOPLE, objectClass: "person", join: [{ key: "key" }], import: flows };
  return directory({ person });
}

function accounts(options, hasGroups) {
  const { joins, deprovision, movesAccounts, needsApproval, shoutsTitles, hasPhones } = options;
  const parent = movesAccounts ? { expr: `"ou=" + unit + ",${PEOPLE}"` } : undefined;
  const when = 'event() != "add" && changed("title")';
  const approval = { by: ["boss"], attributes: ["title"] };
  const person = {
    base: PEOPLE,
    objectClass: "person",
    join: joins ? [{ key: "key" }] : undefined,
    provision: { rdn: "uid", parent },
    deprovision,
    disabled: deprovision === "disable" ? { locked: "yes" } : undefined,
    // A room that HR clears would come back from here, but for the echo guard.
    import: { login: "uid", room: "room" },
    export: {
      uid: { expr: "last.lowerAscii()", unique: true },
      key: "key",
      cn: { expr: 'first + " " + last' },
      title: shoutsTitles ? { expr: "title.upperAscii()" } : "title",
      phone: hasPhones ? "phone" : undefined,
      room: "room",
      manager: "manager",
    },
    rules: needsApproval ? [{ on: "export", when, approval }] : undefined,
  };
  const group = {
    base: GROUPS,
    objectClass: "groupOfNames",
    join: [{ name: "cn" }],
    provision: { rdn: "cn" },
    deprovision: "delete",
    export: { cn: "name", member: "members" },
  };
  return directory(
    { person, group: hasGroups ? group : undefined },
    {
      reverseJoin: options.reverseJoin === "transient" ? "transient" : undefined,
      brake: options.brakesEarly ? { cleared: 1, removed: 1 } : undefined,
    },
  );
}

/** It picks its own keys and has no join rule, so a lost create is known only by its values. */
function app() {
  const person = {
    table: "users",
    anchor: "id",
    provision: true,
    deprovision: "delete",
    export: { key: "key", login: "login" },
  };
  return { kind: "sql", url: "postgres://rejoin@127.0.0.1:1/app", objects: { person } };
}
