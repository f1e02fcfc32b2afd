// How long a change takes to reach the target under `serve`, while others keep coming.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Attribute, Change, Client } from "ldapts";
import { PEOPLE } from "../test/kit/slapd.js";
import { type Benchmark, expectCount } from "./benchmark.ts";
import { type Directory, openDirectory } from "./lab/directory.ts";
import { inLab, type Lab } from "./lab/lab.ts";
import { COMMAND } from "./lab/measure.ts";
import { dnAt, entryAt, listOf } from "./lab/people.ts";
import { openSite } from "./lab/site.ts";
import { inSeconds, printHead, printRow } from "./lab/table.ts";
import { copyOfPeople } from "./lab/topologies.ts";

const PER_SECOND = 100;
const MOST_CHANGES = 3000;
const WARM_UP_MS = 15_000;
const COOL_DOWN_MS = 5000;
const SHARES = { Median: 0.5, "99th percentile": 0.99, Longest: 1 };

export const benchmark: Benchmark = {
  sizes: [20_000],
  async run({ sizes }) {
    printHead(["Entries"], ["Changes a second", ...Object.keys(SHARES)]);
    for (const size of sizes) {
      const sorted = (await inLab((lab) => trial(lab, size))).sort((a, b) => a - b);
      const at = (share: number) => inSeconds(sorted[Math.ceil(sorted.length * share) - 1] ?? 0);
      printRow(size, PER_SECOND, ...Object.values(SHARES).map(at));
    }
  },
};

async function trial(lab: Lab, size: number): Promise<number[]> {
  const [source, target] = [await openDirectory(lab), await openDirectory(lab)];
  const { folder, time } = await openSite(lab, copyOfPeople(source, target));
  await source.write(listOf(size, entryAt).join(""));
  await time("run");

  const server = spawn(process.execPath, [COMMAND, "serve"], { cwd: folder, stdio: "ignore" });
  const exited = once(server, "exit");
  lab.atEnd(() => server.kill() && exited);
  const count = Math.min(size, MOST_CHANGES);
  await sleep(WARM_UP_MS);
  await makeChanges(source, count);
  await sleep(COOL_DOWN_MS);
  const seconds = await latencies(target);
  expectCount("changed entries", seconds.length, count);
  return seconds;
}

async function signedIn({ url, bindDn, password }: Directory): Promise<Client> {
  const client = new Client({ url });
  await client.bind(bindDn, password);
  return client;
}

/** Each change is to another entry, and its value is the time at which it was made. */
async function makeChanges(source: Directory, count: number): Promise<void> {
  const client = await signedIn(source);
  const start = Date.now();
  for (let index = 0; index < count; index++) {
    await sleep(start + (index * 1000) / PER_SECOND - Date.now());
    const modification = new Attribute({ type: "title", values: [`${Date.now()}`] });
    await client.modify(dnAt(index), new Change({ operation: "replace", modification }));
  }
  await client.unbind();
}

/** The target's own record of when each change arrived is the time in its entryCSN. */
async function latencies(target: Directory): Promise<number[]> {
  const client = await signedIn(target);
  const { searchEntries } = await client.search(PEOPLE, {
    filter: "(&(title=*)(!(title=Title*)))",
    attributes: ["title", "entryCSN"],
  });
  await client.unbind();
  return searchEntries.map(({ title, entryCSN }) => {
    const iso = String(entryCSN).replace(
      /^(....)(..)(..)(..)(..)(..\....).*/,
      "$1-$2-$3T$4:$5:$6Z",
    );
    return (Date.parse(iso) - Number(title)) / 1000;
  });
}
