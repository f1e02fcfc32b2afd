// npx tsx test/faults/format-1/make.js
// It made site/ and recorded/. Once format 1 is released they must not change: if a later
// release fails to open them, that release is at fault.
import { once } from "node:events";
import { mkdtemp, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseTopology } from "../../../functions/config/load.ts";
import { Connections } from "../../../functions/connectors/connections.ts";
import { DAY_MS } from "../../../functions/model/calendar.ts";
import { pause } from "../../../functions/operations/connectors.ts";
import { forget } from "../../../functions/operations/forget/forget.ts";
import { decide } from "../../../functions/operations/inbox/decide.ts";
import { direct } from "../../../functions/operations/manual-joins/direct.ts";
import { applyPlan } from "../../../functions/operations/plan/apply.ts";
import { plan } from "../../../functions/operations/plan/plan.ts";
import { savePlan } from "../../../functions/operations/plan/save.ts";
import { localRuntime, run } from "../../../functions/operations/run.ts";
import { Verification } from "../../../functions/operations/verify/verify.ts";
import { openEmbeddedHome } from "../../../functions/store/embedded/home.ts";
import { MAX_DELIVERIES } from "../../../functions/store/queue.ts";
import { FORMAT } from "../../../functions/store/records/manifest.ts";
import { begin } from "../../../functions/workflow/begin/begin.ts";
import { runInProcess } from "../../../functions/workflow/in-process.ts";
import { watch } from "../../../functions/workflow/poll/watch.ts";
import { newRunId } from "../../../functions/workflow/run/run-id.ts";
import { work } from "../../../functions/workflow/work.ts";
import { itemsOf, LEFT_AT, toLines, viewsOf, writeFixture } from "../stored-state.js";
import { ALL_CHANGES, FILES, FIRST_CHANGES, hrFile, IVY, JO } from "./people.js";

/** A planned change to it is stored in parts. */
const LONG_TITLE = "Lead ".repeat(5000).trim();

if (FORMAT !== 1) throw new Error("Only a release that writes format 1 can make this state.");
const here = fileURLToPath(new URL(".", import.meta.url));
const folder = await mkdtemp(join(tmpdir(), "rejoin-format-"));
const hook = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
await once(hook, "listening");
const env = { WEBHOOK: `http://127.0.0.1:${hook.address().port}/` };
let clock = LEFT_AT - 32 * DAY_MS;
Date.now = () => clock;
for (const [name, text] of Object.entries(FILES)) await write(name, text);
const topology = parseTopology(await readFile(join(here, "rejoin.yaml"), "utf8"), { folder, env });
const site = { topology, home: openEmbeddedHome(join(folder, ".rejoin")) };
const connections = new Connections();

try {
  await forgetALeaver();
  await liveAWhile();
  await leaveWorkUndone();
} finally {
  await Promise.all([connections.close(), site.home.close(), hook.close()]);
  await rm(folder, { recursive: true });
}

/** It comes first, since to forget erases memos and findings. */
async function forgetALeaver() {
  const without = ["Eve", "Flo"];
  await sync({ without, more: [JO] });
  await new Verification(site).count();
  await sync({ without });
  clock = LEFT_AT - 60 * 60_000;
  await sync();
  await forget(site, `id=${JO[0]}`, "operator");
}

async function liveAWhile() {
  await sync({});
  await decide(site, [await itemAbout("Eve")], { answer: "reject", by: "operator" });
  await exclude("printer");
  await sync({ without: ["Cy"] });
  await new Verification(site).count();

  const mistake = await sync({ without: ["Cy"], titles: { Al: "Mistake" } });
  await sync(undefined, { undo: { run: mistake.run, created: "keep", by: "operator" } });

  await queueChanges(FIRST_CHANGES, MAX_DELIVERIES + 1);
  await sync();
}

async function leaveWorkUndone() {
  const titles = { Al: "Mistake", Ann: "Chief", Bo: "Chief" };
  const today = { without: ["Cy", "Gus", "Hal"], titles };
  await sync(today);
  // The plan is out of date when it is applied, and nobody reads what it refused.
  await planFor({ ...today, titles: { ...titles, Di: "Cook" } });
  await applyPlan(site, join(folder, "plan"), "operator", (request) => sync(today, request));
  // Ivy gets her account and her badge, and the run ends before it hears of the badge.
  await write("hr.csv", hrFile({ ...today, more: [IVY] }));
  await runInProcess(localRuntime(site, losingBadges), {});
  // Her key for the doors is lost twice. The first loss is counted, and the second is in doubt.
  for (let tries = 0; tries < 2; tries++) await run(site, { connectors: ["doors"] });
  await pause(site, "doors", true, "operator");

  const withDiAs = (Di) => ({ ...today, titles: { ...titles, Di }, more: [IVY] });
  await planFor(withDiAs(LONG_TITLE));
  await write("hr.csv", hrFile(withDiAs("Lead")));
  await dieAfterPolling();
  await queueChanges(ALL_CHANGES, 1);
  await decide(site, [await itemAbout("Ann")], { answer: "approve", by: "dana" });
  await exclude("scanner");
  await pause(site, "canteen", true, "operator");
  // A plan is stored, and its command dies before any run takes it up.
  await applyPlan(site, join(folder, "plan"), "operator", record);
}

async function planFor(people) {
  await write("hr.csv", hrFile(people));
  const planned = await plan(site);
  await savePlan(topology, planned, {}, join(folder, "plan"));
  await planned.close();
}

/** The polls are slow enough to note their headway. */
async function dieAfterPolling() {
  const home = openEmbeddedHome(join(folder, ".rejoin"));
  const runtime = {
    ...localRuntime({ topology, home }, connections.connect),
    now: () => (clock += 1000),
  };
  const progress = await begin(runtime, { execution: newRunId(clock), input: {} });
  for (const job of progress.jobs) await work(runtime, { run: progress.run, job });
  await home.close();
}

/** Each delivery is to a run that dies before it has staged anything. */
async function queueChanges(log, deliveries) {
  await write("changes.ldif", log);
  await watch(localRuntime(site, connections.connect), "teams");
  for (let count = 0; count < deliveries; count++) await site.home.queue("teams").receive();
}

async function record() {
  clock = LEFT_AT;
  const read = async (name) => [name, await readFile(join(folder, name), "utf8")];
  const files = Object.fromEntries(await Promise.all(Object.keys(FILES).map(read)));
  const lists = Object.entries({ state: await itemsOf(site), ...(await viewsOf(site)) });
  // The message about the unusable row names its file.
  const textOf = (list) => toLines(list).replaceAll(folder, "/srv/rejoin");
  const recorded = lists.map(([name, list]) => [`${name}.jsonl`, textOf(list)]);
  for (const [name, texts] of Object.entries({
    site: files,
    recorded: Object.fromEntries(recorded),
  })) {
    await rm(join(here, name), { recursive: true, force: true });
    await writeFixture(join(here, name), texts);
  }
}

async function losingBadges(settings) {
  const connector = await connections.connect(settings);
  if (settings.name !== "badges") return connector;
  return {
    changes: connector.changes,
    read: (note) => connector.read(note),
    async write(...batch) {
      await connector.write(...batch);
      throw new Error("The answer was lost");
    },
  };
}

async function sync(people, request) {
  if (people) await write("hr.csv", hrFile(people));
  clock += 60_000;
  const report = await run(site, request);
  if (report.status === "failed") throw new Error(JSON.stringify(report));
  return report;
}

async function write(name, text) {
  await writeFile(join(folder, name), text);
  await utimes(join(folder, name), 0, 0);
  clock += 60_000;
}

function exclude(uid) {
  const name = `uid=${uid},ou=people,dc=example`;
  return direct(site, { action: "exclude", connector: "directory", name }, "operator");
}

async function itemAbout(name) {
  return (await viewsOf(site)).inbox.find(({ summary }) => summary.startsWith(name)).id;
}
