import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { tokenAccess } from "../console/access/token.ts";
import { localDesk } from "../console/api/local-desk.ts";
import { consoleApp } from "../console/server.ts";
import { parseTopology } from "../functions/config/load.ts";
import { WORK_PHASES } from "../functions/model/run.ts";
import { Background } from "../functions/operations/background.ts";
import { run } from "../functions/operations/run.ts";
import { openEmbeddedHome } from "../functions/store/embedded/home.ts";
import { employee, hrToDirectory } from "../test/kit/company.js";
import { account, PEOPLE, startDirectory } from "../test/kit/slapd.js";

// What each page of the console waits for. One in ten has two accounts, and so an inbox item.
// A list that is cut into looks is followed to its end, and its slowest request counts.

const [SIZE = 200_000] = process.argv.slice(2).map(Number);
const GOAL_MS = 300;
const TRIALS = 5;
const DRIFTED = Math.min(6000, SIZE / 10);
const ORIGIN = "http://localhost";

const rows = Array.from({ length: SIZE }, (_, index) =>
  employee(100_000 + index, `Given${index % 997}`, `Family${index}`, {
    Title: `Title ${index % 50}`,
    ManagerID: index > 0 ? `${100_000 + Math.floor((index - 1) / 8)}` : "",
  }),
);
const doubles = rows
  .filter((_, index) => index % 10 === 5)
  .flatMap(({ EmployeeID, Email }) =>
    ["a", "b"].map((one) => account(one + EmployeeID, { mail: Email })),
  );
const edits = Array.from(
  { length: DRIFTED },
  (_, index) =>
    `dn: uid=gfamily${index * 10},${PEOPLE}\nchangetype: modify\nreplace: title\ntitle: Emperor\n\n`,
);

const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
const directory = await startDirectory();
const site = {
  topology: parseTopology(JSON.stringify(hrToDirectory(directory)), { folder, env: {} }),
  home: openEmbeddedHome(join(folder, ".rejoin")),
};
const background = new Background({
  site: () => site,
  signal: new AbortController().signal,
  onRun() {},
  onFault: console.error,
});
const access = tokenAccess(ORIGIN, "bench");
const app = consoleApp({
  desk: localDesk(() => site, background),
  access,
  assets: folder,
  log: console.error,
});
const headers = {
  authorization: `Bearer ${new URL(access.address).searchParams.get("token")}`,
  "content-type": "application/json",
};

async function ask(path: string, body?: object) {
  const init = body && { method: "POST", body: JSON.stringify(body) };
  const start = performance.now();
  const response = await app.request(`${ORIGIN}/api${path}`, { headers, ...init });
  const text = await response.text();
  const ms = performance.now() - start;
  if (!response.ok) throw new Error(`${path}: ${text}`);
  return { ms, answer: path.endsWith("=csv") ? {} : JSON.parse(text) };
}

function record(name: string, ms: number, requests = 1): void {
  if (ms >= GOAL_MS) process.exitCode = 1;
  console.log(`| ${name} | ${ms.toFixed(0)} | ${requests} |`);
}

/** The median, and the last answer. */
async function time(name: string, path: string, body?: object) {
  const trials = [];
  for (let trial = 0; trial < TRIALS; trial++) trials.push(await ask(path, body));
  record(name, trials.map(({ ms }) => ms).sort((a, b) => a - b)[(TRIALS - 1) / 2] ?? 0);
  return trials.at(-1)?.answer;
}

async function timeToTheEnd(name: string, path: string): Promise<void> {
  const times = [];
  for (let after = ""; after !== undefined; ) {
    const { ms, answer } = await ask(`${path}&${new URLSearchParams({ after })}`);
    times.push(ms);
    after = answer.next;
  }
  record(name, Math.max(...times), times.length);
}

async function timeRuns(id: string): Promise<void> {
  await time("overview", "/overview");
  await time("runs", "/runs");
  await time("one run", `/runs/${id}`);
  await time("its writes, first page", `/runs/${id}/changes?kind=write`);
  await timeToTheEnd("its writes, every page of 200", `/runs/${id}/changes?kind=write&limit=200`);
  await timeToTheEnd("its entries of a kind that it lacks", `/runs/${id}/changes?kind=returned`);
}

async function timeIdentities(): Promise<void> {
  await time("identities, first page", "/identities");
  const { items } = await time("search by a join key", "/identities?text=e100001@example.test");
  await timeToTheEnd("search by part of a name", `/identities?text=amily${SIZE - 1}`);
  await time("one identity", `/identities/${items[0].id}`);
  await time("its timeline", `/identities/${items[0].id}/timeline`);
  await time("a space, first page", "/objects?space=directory/person");
  await timeToTheEnd(
    "unlinked objects, where there are none",
    "/objects?space=hr/person&unlinked=true",
  );
  await time("rules", "/rules");
  await time("an expression", "/rules/try", {
    expression: "sn.login()",
    on: { identity: items[0].id },
  });
}

async function timeInbox(): Promise<void> {
  const { items } = await time("inbox, first page", "/inbox");
  await timeToTheEnd("inbox, by text that no item has", "/inbox?text=nobody");
  const [{ id, seen, joins }] = items;
  const { space, anchor } = joins[0].wish;
  await time("an unlinked account", `/object?${new URLSearchParams({ space, anchor })}`);
  await time("the outlook of a manual join", "/joins/preview", joins[0].wish);
  await time("an answer", `/inbox/${id}/answer`, { answer: "approve", choice: 1, seen });
  const wish = { answer: "reject", filter: {} };
  const {
    ids,
    count,
    seen: lot,
  } = await time("the outlook of a bulk answer", "/inbox/bulk/preview", wish);
  record(
    "a bulk answer",
    (await ask("/inbox/bulk", { answer: "reject", ids, count, seen: lot })).ms,
  );
}

async function timeReports(): Promise<void> {
  await directory.write(edits.join(""));
  const drift = await ask("/drift", {});
  record("asking for a verification", drift.ms);
  await background.ended();
  await time("drift reports", "/drift");
  await time("one's rows", `/drift/${drift.answer.id}/rows`);
  await time("its CSV", `/drift/${drift.answer.id}/download?format=csv`);
  const preview = await ask("/previews", {});
  record("asking for a preview", preview.ms);
  await background.ended();
  await time("its changes", `/previews/${preview.answer.id}/changes`);
}

try {
  await directory.write(doubles.join(""));
  await writeFile(join(folder, "hr.csv"), stringify(rows, { header: true }));
  console.log(`| ${SIZE} identities, ${SIZE / 10} inbox items | ms | Requests |\n|---|--:|--:|`);
  await run(site, { phases: WORK_PHASES.filter((phase) => phase !== "Export") });
  await time("overview, with every export pending", "/overview");
  await timeRuns((await run(site)).run);
  await timeIdentities();
  await timeReports();
  await timeInbox();
} finally {
  await background.ended();
  await site.home.close();
  await directory.destroy();
  await rm(folder, { recursive: true });
}
