// One group that holds everyone is copied between two directories. Then one member comes, and one goes.
import type { Home } from "../functions/store/home.ts";
import { startAws } from "../test/kit/aws.js";
import { GROUPS, record } from "../test/kit/slapd.js";
import { type Benchmark, chosenAmong, expectCount } from "./benchmark.ts";
import { countedRun } from "./lab/counted-run.ts";
import { edit, FOR_GROUPS, openDirectory } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { dnAt, entryAt, listOf } from "./lab/people.ts";
import { openSite } from "./lab/site.ts";
import { inSeconds, printHead, printRow } from "./lab/table.ts";
import { copyOfPeopleAndGroups } from "./lab/topologies.ts";

const MEMBERS_IN_A_LOAD = 5000;
const GROUP = `cn=all,${GROUPS}`;

export const benchmark: Benchmark = {
  sizes: [2500, 100_000],
  async run({ sizes, part = "embedded" }) {
    chosenAmong(["embedded", "aws"], part);
    const counts = ["Writes to the target", "Values in them", "Store writes", "Store reads"];
    printHead(["Home", "Members", "Case"], ["Time", ...counts]);
    for (const size of sizes) await inLab((lab) => countAt(lab, part, size));
  },
};

async function countAt(lab: Lab, place: string, size: number): Promise<void> {
  const source = await openDirectory(lab, FOR_GROUPS);
  const target = await openDirectory(lab, FOR_GROUPS);
  const folder = await openSite(lab, copyOfPeopleAndGroups(source, target));
  await source.write(listOf(size + 1, entryAt).join(""));
  // The people are synced on the embedded store, since the stand-in for DynamoDB is far slower.
  await folder.time("run");
  const local = await folder.open();
  lab.atEnd(() => local.home.close());
  await countedRun(local);
  const site = place === "aws" ? { ...local, home: await copyOnAws(lab, local.home) } : local;

  async function report(name: string, ldif: string, members: number): Promise<void> {
    await source.write(ldif);
    const { seconds, store, targets } = await countedRun(site);
    expectCount("members", await target.memberships(), members);
    const counts = [targets.writes, targets.values, store.writes, store.reads];
    printRow(place, size, name, inSeconds(seconds), ...counts);
  }

  await report("it appears", groupOf(listOf(size, dnAt)), size);
  // This reads our own write back.
  await countedRun(site);
  await report("one joins", edit(GROUP, "add", "member", dnAt(size)), size + 1);
  await report("one leaves", edit(GROUP, "delete", "member", dnAt(7)), size);
}

/** The same state, on the stand-ins for DynamoDB and SQS. Their times say nothing about AWS. */
async function copyOnAws(lab: Lab, from: Home): Promise<Home> {
  const aws = await startAws();
  lab.atEnd(() => aws.stop());
  const { home } = await aws.createHome(["source", "target"]);
  lab.atEnd(() => home.close());
  for await (const items of from.table.everything()) await home.table.write(items);
  return home;
}

function groupOf([first, ...others]: readonly string[]): string {
  const records = [record(GROUP, { objectClass: "groupOfNames", cn: "all", member: first })];
  while (others.length > 0)
    records.push(edit(GROUP, "add", "member", ...others.splice(0, MEMBERS_IN_A_LOAD)));
  return records.join("");
}
