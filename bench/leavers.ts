import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { employee, hrToDirectory } from "../test/kit/company.js";
import { GROUPS, startDirectory } from "../test/kit/slapd.js";
import { type Measurement, measure, outputOf } from "./measure.ts";

// One person in a hundred leaves. Each is in three groups: a department, a site, and everyone's.

const [SIZE = 200_000] = process.argv.slice(2).map(Number);
const SERVER = { global: ["sortvals member"], sessionLog: 100_000 };
const GROUPS_OF_A_PERSON = 3;

const rows = Array.from({ length: SIZE }, (_, index) =>
  employee(100_000 + index, `Given${index % 997}`, `Family${index % 50_021}`, {
    Department: `Department ${index % 499}`,
    Site: `Site ${index % 13}`,
  }),
);
const stayers = rows.filter((_, index) => index % 100 !== 0);

const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
const directory = await startDirectory(SERVER);
const save = (people: object[]) =>
  writeFile(join(folder, "hr.csv"), stringify(people, { header: true }));

function topology() {
  const file = hrToDirectory(directory, {
    hr: { import: { department: "Department", site: "Site" } },
  });
  const teams = {
    of: "person",
    by: { expr: '[department, site, "Everyone"]' },
    import: { cn: "name", members: "members" },
  };
  const group = {
    base: GROUPS,
    objectClass: "groupOfNames",
    join: [{ cn: "cn" }],
    provision: { rdn: "cn" },
    deprovision: "delete",
    export: { cn: "cn", member: "members" },
  };
  // The run follows the save at once, and must not be timed waiting for the file to rest.
  Object.assign(file.connectors.hr, { settle: "0s" });
  Object.assign(file.metaverse, {
    group: { attributes: { members: { ref: "person" } }, computed: { teams } },
  });
  Object.assign(file.connectors.directory.objects, { group });
  return file;
}

async function print(name: string, { seconds, megabytes }: Measurement, people: number) {
  const groups = await directory.entries("(objectClass=groupOfNames)");
  const memberships = groups.reduce(
    (sum: number, { member }: { member: string[] }) => sum + member.length,
    0,
  );
  if (memberships !== people * GROUPS_OF_A_PERSON)
    throw new Error(`There are ${memberships} memberships`);
  console.log(`| ${name} | ${seconds.toFixed(1)} | ${megabytes.toFixed(0)} |`);
}

try {
  console.log("| Case | Seconds | Peak MB |\n|---|--:|--:|");
  await writeFile(join(folder, "rejoin.yaml"), JSON.stringify(topology()));
  await save(rows);
  await print("first sync", await measure(folder, "run"), rows.length);
  await save(stayers);
  await outputOf(folder, "run");
  const [hold] = JSON.parse(await outputOf(folder, "inbox", "--json")).items;
  await outputOf(folder, "approve", hold.id);
  await print("the run after approval", await measure(folder, "run"), stayers.length);
} finally {
  await directory.destroy();
  await rm(folder, { recursive: true });
}
