import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { accountRules, hrFile, hrToDirectory, ldap } from "../../test/kit/company.js";
import { type Directory, openDirectory, SYNCREPL } from "../lab/directory.ts";
import type { Lab } from "../lab/lab.ts";
import { listOf, oldAccountsOf, personAt, type Row, withPromotions } from "../lab/people.ts";
import { openSite } from "../lab/site.ts";
import { behindSlowLink } from "../lab/slow-link.ts";
import { sameNames } from "../lab/topologies.ts";
import { asTarget, type Scene, type Shape } from "./shape.ts";

const LONG_VALUE_BYTES = 3000;
const EXTRA_ATTRIBUTES = listOf(100, (index) => `extra${index}`);
/** RFC 5612 sets this arc aside for examples. */
const EXAMPLE_OID = "1.3.6.1.4.1.32473";
const ROUND_TRIP_MS = 20;

/** An HR file feeds each of these. They differ from `plain` in one way each. */
export const FROM_FILE: Record<string, Shape> = {
  async plain(lab, size) {
    const directory = await openDirectory(lab);
    return feeding(lab, listOf(size, personAt), hrToDirectory(directory), [directory]);
  },

  async "long-values"(lab, size) {
    const directory = await openDirectory(lab);
    const rows = listOf(size, (index) => personAt(index, { description: noiseAt(index) }));
    return feeding(lab, rows, withFlows(directory, ["description"]), [directory]);
  },

  async "many-attributes"(lab, size) {
    const directory = await openDirectory(lab, {
      ...SYNCREPL,
      global: EXTRA_ATTRIBUTES.map(typeOf),
    });
    const extrasAt = (index: number) =>
      Object.fromEntries(EXTRA_ATTRIBUTES.map((name) => [name, `${name} of ${index}`]));
    const rows = listOf(size, (index) => personAt(index, extrasAt(index)));
    const objectClass = ["inetOrgPerson", "extensibleObject"];
    return feeding(lab, rows, withFlows(directory, EXTRA_ATTRIBUTES, { objectClass }), [directory]);
  },

  async "five-targets"(lab, size) {
    const directories = await Promise.all(listOf(5, () => openDirectory(lab)));
    const targets = directories.map((one, index) => [
      `directory${index}`,
      ldap(one, { person: accountRules() }),
    ]);
    return feeding(lab, listOf(size, personAt), hrTo(Object.fromEntries(targets)), directories);
  },

  async namesakes(lab, size) {
    const directory = await openDirectory(lab);
    const rows = listOf(size, (index) => personAt(index, { LastName: "Lee" }));
    return feeding(lab, rows, hrToDirectory(directory), [directory]);
  },

  async adoptions(lab, size) {
    const directory = await openDirectory(lab);
    const rows = listOf(size, personAt);
    await directory.write(oldAccountsOf(rows.filter((_, index) => index % 10 !== 0)));
    return feeding(lab, rows, hrToDirectory(directory), [directory]);
  },

  async "far-target"(lab, size) {
    const directory = await openDirectory(lab);
    const url = await behindSlowLink(lab, directory.url, ROUND_TRIP_MS);
    return feeding(lab, listOf(size, personAt), hrToDirectory({ ...directory, url }), [directory]);
  },

  "csv-target": (lab, size) =>
    intoFile(lab, size, "csv", {
      anchor: "employeeNumber",
      provision: true,
      base: undefined,
      objectClass: undefined,
    }),

  "ldif-target": (lab, size) => intoFile(lab, size, "ldif"),
};

async function feeding(
  lab: Lab,
  rows: Row[],
  topology: object,
  directories: readonly Directory[],
): Promise<Scene> {
  const site = await openSite(lab, topology);
  await site.save(rows);
  return {
    site,
    targets: directories.map(asTarget),
    change: () => site.save(withPromotions(rows)),
  };
}

async function intoFile(lab: Lab, size: number, kind: string, rules?: object): Promise<Scene> {
  const file = { kind, path: "accounts", objects: { person: accountRules(rules) } };
  const scene = await feeding(lab, listOf(size, personAt), hrTo({ file }), []);
  const text = () => readFile(join(scene.site.folder, file.path), "utf8");
  const titled = async (start: string) => (await text()).split(start).length - 1;
  return { ...scene, targets: [{ titled }] };
}

function hrTo(targets: object) {
  const metaverse = { person: { attributes: { manager: { ref: "person" } } } };
  return { name: "bench", metaverse, connectors: { hr: hrFile(), ...targets } };
}

function withFlows(directory: Directory, names: readonly string[], rules?: object) {
  const flows = sameNames(names);
  return hrToDirectory(directory, { hr: { import: flows }, accounts: { ...rules, export: flows } });
}

/** 4,000 characters that hardly compress, as of a key or a small photo. */
function noiseAt(index: number): string {
  const hash = createHash("shake128", { outputLength: LONG_VALUE_BYTES });
  return hash.update(`${index}`).digest("base64");
}

function typeOf(name: string, index: number): string {
  const text = "EQUALITY caseIgnoreMatch SYNTAX 1.3.6.1.4.1.1466.115.121.1.15";
  return `attributetype ( ${EXAMPLE_OID}.${index} NAME '${name}' ${text} )`;
}
