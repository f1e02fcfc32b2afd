import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseTopology } from "../functions/config/load.ts";
import type { Topology } from "../functions/config/topology.ts";
import { Connections } from "../functions/connectors/connections.ts";
import type { Change } from "../functions/model/change.ts";
import { localRuntime } from "../functions/operations/run.ts";
import { openEmbeddedHome } from "../functions/store/embedded/home.ts";
import type { Home } from "../functions/store/home.ts";
import { runInProcess } from "../functions/workflow/in-process.ts";
import type { Runtime } from "../functions/workflow/runtime.ts";
import { startAws } from "../test/kit/aws.js";
import { mirror } from "../test/kit/mirror.js";
import { account, GROUPS, PEOPLE, startDirectory } from "../test/kit/slapd.js";
import { secondsFor } from "./measure.ts";

// One group that holds everyone, copied between two directories; then one member comes and goes.
// The people are synced first on the embedded store, since the stand-in for DynamoDB is far slower.

const SIZES = [2500, 25_000, 250_000];
const MEMBERS_IN_A_LOAD = 5000;
/** Without `sortvals`, OpenLDAP compares each new member with every other. */
const SERVER = { global: ["sortvals member"], sessionLog: 1000 };
const GROUP = `cn=all,${GROUPS}`;

/** The same state, on the stand-ins for DynamoDB and SQS. */
async function movedToAws(from: Home, aws: Awaited<ReturnType<typeof startAws>>): Promise<Home> {
  const { home } = await aws.createHome(["source", "target"]);
  for await (const items of from.table.everything()) await home.table.write(items);
  await from.close();
  return home;
}

const memberOf = (index: number) => `uid=u${index},${PEOPLE}`;

function edit(verb: "add" | "delete", members: readonly string[]): string {
  const lines = members.map((member) => `member: ${member}\n`).join("");
  return `dn: ${GROUP}\nchangetype: modify\n${verb}: member\n${lines}\n`;
}

function groupLdif(size: number): string {
  const records = [`dn: ${GROUP}\nobjectClass: groupOfNames\ncn: all\nmember: ${memberOf(0)}\n\n`];
  for (let start = 1; start < size; start += MEMBERS_IN_A_LOAD) {
    const length = Math.min(MEMBERS_IN_A_LOAD, size - start);
    records.push(
      edit(
        "add",
        Array.from({ length }, (_, offset) => memberOf(start + offset)),
      ),
    );
  }
  return records.join("");
}

function withGroups(source: object, target: object): Topology {
  const file = mirror(source, target);
  const groups = { base: GROUPS, objectClass: "groupOfNames", join: [{ cn: "cn" }] };
  Object.assign(file.connectors.source.objects, {
    group: { ...groups, project: true, import: { cn: "cn", members: "member" } },
  });
  Object.assign(file.connectors.target.objects, {
    group: {
      ...groups,
      provision: { rdn: "cn" },
      deprovision: "delete",
      export: { cn: "cn", member: "members" },
    },
  });
  const metaverse = { group: { attributes: { members: { ref: "person" } } } };
  return parseTopology(JSON.stringify({ ...file, metaverse }), { folder: ".", env: {} });
}

/** One run, with every call to the store's back end and every write to a directory counted. */
async function countedRun(topology: Topology, home: Home) {
  const counts = { seconds: 0, read: 0, written: 0, writes: 0, values: 0 };
  const backEnd = home.backEnd ?? home.table;
  const { get, query, write } = backEnd;
  const counting =
    <Item, Result>(name: "read" | "written", call: (items: readonly Item[]) => Result) =>
    (items: readonly Item[]) => {
      counts[name] += items.length;
      return call.call(backEnd, items);
    };
  Object.assign(backEnd, {
    get: counting("read", get),
    query: counting("read", query),
    write: counting("written", write),
  });

  const connections = new Connections();
  const connect: Runtime["connect"] = async (plan) => {
    const connector = await connections.connect(plan);
    const countedWrite = (type: string, changes: readonly Change[]) => {
      counts.writes += changes.length;
      for (const change of changes) counts.values += valuesIn(change);
      return connector.write(type, changes);
    };
    return { ...connector, write: countedWrite };
  };
  counts.seconds = await secondsFor(async () => {
    const report = await runInProcess(localRuntime({ topology, home }, connect), {});
    if (report.status !== "ok") throw new Error(JSON.stringify(report));
  });
  await connections.close();
  Object.assign(backEnd, { get, query, write });
  return counts;
}

function valuesIn(change: Change): number {
  const set = "set" in change ? Object.values(change.set) : [];
  const edits = change.type === "modify" ? Object.values(change.edits ?? {}) : [];
  return [...set, ...edits.flatMap(({ add, remove }) => [add, remove])].flat().length;
}

async function countAt(place: string, size: number): Promise<void> {
  const [source, target] = [await startDirectory(SERVER), await startDirectory(SERVER)];
  const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
  const aws = place === "aws" ? await startAws() : undefined;
  let home = openEmbeddedHome(folder);
  const topology = withGroups(source, target);
  async function report(name: string, members: number) {
    const { seconds, read, written, writes, values } = await countedRun(topology, home);
    const [group] = await target.entries("(cn=all)");
    if (group?.member.length !== members)
      throw new Error(`The group has ${group?.member.length} members`);
    const figures = [size, name, seconds.toFixed(2), writes, values, written, read];
    console.log(
      `| ${place} | ${figures.map((figure) => figure.toLocaleString("en")).join(" | ")} |`,
    );
  }
  try {
    await source.write(
      Array.from({ length: size + 1 }, (_, index) => account(`u${index}`)).join(""),
    );
    // The second run reads the load back.
    for (const _run of [1, 2]) await countedRun(topology, home);
    if (aws) home = await movedToAws(home, aws);
    await source.write(groupLdif(size));
    await report("the group arrives", size);
    await countedRun(topology, home);
    await source.write(edit("add", [memberOf(size)]));
    await report("one joins", size + 1);
    await source.write(edit("delete", [memberOf(7)]));
    await report("one leaves", size);
  } finally {
    await home.close();
    await Promise.all([
      aws?.stop(),
      rm(folder, { recursive: true }),
      source.destroy(),
      target.destroy(),
    ]);
  }
}

const [place, ...chosen] = process.argv.slice(2);
console.log(
  "| Home | Members | Case | Seconds | Target writes | Values | Store writes | Store reads |",
);
console.log("|---|--:|---|--:|--:|--:|--:|--:|");
for (const size of chosen.length > 0 ? chosen.map(Number) : SIZES) {
  await countAt(place === "aws" ? "aws" : "embedded", size);
}
