// A run after a few changes in a large directory, by each mechanism that OpenLDAP has.
import { setTimeout as sleep } from "node:timers/promises";
import { type Benchmark, expectCount } from "./benchmark.ts";
import { edit, openDirectory, SYNCREPL } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { dnAt, entryAt, listOf } from "./lab/people.ts";
import { openSite } from "./lab/site.ts";
import { inSeconds, printHead, printRow } from "./lab/table.ts";
import { copyOfPeople } from "./lab/topologies.ts";
import { bestOf } from "./lab/trials.ts";

const CHANGES = 100;
const TIMESTAMP_INDEX = "index modifyTimestamp,createTimestamp eq";
/** Longer than either log is read back, so that a search sees only the round's own changes. */
const SETTLE_MS = 12_000;

export const benchmark: Benchmark = {
  sizes: [20_000, 200_000],
  async run({ sizes }) {
    printHead(["Entries", "Mechanism"], [`${CHANGES} changes`, "No change"]);
    for (const size of sizes) await inLab((lab) => timeAt(lab, size));
  },
};

async function timeAt(lab: Lab, size: number): Promise<void> {
  const source = await openDirectory(lab, {
    ...SYNCREPL,
    accessLog: true,
    database: [TIMESTAMP_INDEX],
  });
  const target = await openDirectory(lab);
  const site = await openSite(lab, {});
  await source.write(listOf(size, entryAt).join(""));
  const settled = sleep(SETTLE_MS);
  const dns = listOf(CHANGES, (index) => dnAt(Math.floor((index * size) / CHANGES)));

  async function round(title: string) {
    await source.write(dns.map((dn) => edit(dn, "replace", "title", title)).join(""));
    const measurement = await site.time("run");
    expectCount("changed entries", await target.count(`(title=${title})`), CHANGES);
    return measurement;
  }

  for (const mechanism of ["syncrepl", "accesslog", "timestamp"]) {
    await site.configure(copyOfPeople(source, target, mechanism));
    await Promise.all([site.time("run"), settled]);
    // These move the checkpoints past the load.
    for (const title of ["first", "second"]) await round(`${mechanism} ${title}`);
    const busy = await bestOf((number) => round(`${mechanism} ${number}`));
    const idle = await bestOf(() => site.time("run"));
    printRow(size, `\`${mechanism}\``, inSeconds(busy.seconds), inSeconds(idle.seconds));
  }
}
