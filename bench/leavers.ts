// One person in a hundred leaves. Each is in three groups: a department, a site, and everyone's.
import { hrToDirectory } from "../test/kit/company.js";
import { type Benchmark, expectCount } from "./benchmark.ts";
import { type Directory, FOR_GROUPS, openDirectory } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { listOf, personAt } from "./lab/people.ts";
import { openSite } from "./lab/site.ts";
import { inMegabytes, inSeconds, printHead, printRow } from "./lab/table.ts";
import { GROUP_TARGET, GROUP_TYPE } from "./lab/topologies.ts";

const GROUPS_OF_A_PERSON = 3;

export const benchmark: Benchmark = {
  sizes: [50_000],
  async run({ sizes }) {
    printHead(["People", "Case"], ["Time", "CPU", "Memory"]);
    for (const size of sizes) await inLab((lab) => timeAt(lab, size));
  },
};

async function timeAt(lab: Lab, size: number): Promise<void> {
  const rows = listOf(size, (index) =>
    personAt(index, { Department: `Department ${index % 499}`, Site: `Site ${index % 13}` }),
  );
  const stayers = rows.filter((_, index) => index % 100 !== 0);
  const directory = await openDirectory(lab, FOR_GROUPS);
  const site = await openSite(lab, withComputedGroups(directory));

  async function timeRun(name: string, people: number): Promise<void> {
    const { seconds, cpuSeconds, megabytes } = await site.time("run");
    expectCount("memberships", await directory.memberships(), people * GROUPS_OF_A_PERSON);
    printRow(size, name, inSeconds(seconds), inSeconds(cpuSeconds), inMegabytes(megabytes));
  }

  await site.save(rows);
  await timeRun("first sync", size);
  await site.save(stayers);
  await site.time("run");
  const [hold] = (await site.ask("inbox")).items;
  await site.time("approve", hold.id);
  await timeRun("the run after the approval", stayers.length);
}

function withComputedGroups(directory: Directory) {
  const file = hrToDirectory(directory, {
    hr: { import: { department: "Department", site: "Site" } },
  });
  const teams = {
    of: "person",
    by: { expr: '[department, site, "Everyone"]' },
    import: { cn: "name", members: "members" },
  };
  // However few the leavers are, they wait for approval.
  Object.assign(file.connectors.hr, { brake: { gone: 0 } });
  Object.assign(file.metaverse, { group: { ...GROUP_TYPE, computed: { teams } } });
  file.connectors.directory.objects.group = GROUP_TARGET;
  return file;
}
