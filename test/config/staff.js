import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { parseTopology } from "../../functions/config/load.ts";

export const BASE = "ou=people,dc=test";
export const SECRET_KEY = "a key of enough length";

const SERVER = { kind: "ldap", url: "ldap://127.0.0.1:3890", bindDn: "cn=admin", password: "x" };
const HR = {
  anchor: "ID",
  project: true,
  import: { id: "ID", sn: "Surname", mail: "Email", unit: "Unit", manager: "Boss" },
};
const DIRECTORY = {
  base: BASE,
  objectClass: "inetOrgPerson",
  join: [{ id: "employeeNumber" }],
  provision: { rdn: "uid" },
  deprovision: "keep",
  export: { uid: "id", sn: "sn" },
};

/** HR and a directory, with keys added to each part. Plain `import` and `export` keys are merged. */
export function staff({ hr, directory, person, objects, connectors, types, ...top } = {}) {
  const attributes = { manager: { ref: "person" }, ...person?.attributes };
  return {
    name: "acme",
    ...top,
    metaverse: { person: { ...person, attributes }, ...types },
    connectors: {
      hr: { kind: "csv", path: "hr.csv", objects: { person: extended(HR, hr) } },
      directory: server({ person: extended(DIRECTORY, directory), ...objects }),
      ...connectors,
    },
  };
}

/** A tree that is mirrored from `old` to `new`, with keys added likewise. */
export function migration({ source, target, entry, ...top } = {}) {
  const provisions = { provision: true, deprovision: "delete" };
  return {
    name: "move",
    ...top,
    metaverse: { entry: entry ?? {} },
    connectors: {
      old: server({ entry: { base: "dc=old", mirror: true, project: true, ...source } }),
      new: server({ entry: { base: "dc=new", mirror: true, ...provisions, ...target } }),
    },
  };
}

/** The parts for `staff` that publish people in a third connector, `portal`. */
export function viewed(view, keys) {
  const person = { base: "dc=view", objectClass: "person", view: { rdn: "id", ...view }, ...keys };
  return { connectors: { portal: server({ person }) } };
}

/** The parts for `staff` that make a group for each unit. */
export function grouped(keys, name = "units") {
  const units = { of: "person", by: "unit", import: { cn: "name", members: "members" }, ...keys };
  const attributes = { members: { ref: ["person", "group"] } };
  return { types: { group: { attributes, computed: { [name]: units } } } };
}

export function server(objects) {
  return { ...SERVER, objects };
}

export function textOf(file) {
  return stringify(file, { aliasDuplicateObjects: false, lineWidth: 0 });
}

export function compiled(file, moduleSource) {
  if (!moduleSource) return parseTopology(textOf(file), { folder: "/site", env: {} });
  const folder = mkdtempSync(join(tmpdir(), "rejoin-config-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "rules.ts"), moduleSource);
  return parseTopology(textOf({ ...file, module: "./rules.ts" }), { folder, env: {} });
}

export function flowTo({ flows }, name) {
  return flows.find(({ to }) => to === name);
}

function extended(object, keys = {}) {
  const merged = { ...object, ...keys };
  for (const way of ["import", "export"]) {
    if (keys[way] && !Array.isArray(keys[way])) merged[way] = { ...object[way], ...keys[way] };
  }
  return merged;
}
