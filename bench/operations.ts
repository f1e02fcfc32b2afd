import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { employee, hrToDirectory } from "../test/kit/company.js";
import { account, PEOPLE, startDirectory } from "../test/kit/slapd.js";
import { measure, outputOf } from "./measure.ts";

// What a person waits for at a terminal. One in a hundred has two accounts, and so an inbox item.

const [SIZE = 200_000] = process.argv.slice(2).map(Number);
const GOAL_SECONDS = 1;
const TRIALS = 5;

const rows = Array.from({ length: SIZE }, (_, index) =>
  employee(100_000 + index, `Given${index % 997}`, `Family${index}`, {
    Title: `Title ${index % 50}`,
    ManagerID: index > 0 ? `${100_000 + Math.floor((index - 1) / 8)}` : "",
  }),
);
const doubles = rows
  .filter((_, index) => index % 100 === 50)
  .flatMap(({ EmployeeID, Email }) =>
    ["a", "b"].map((one) => account(one + EmployeeID, { mail: Email })),
  );
const { Email, LastName } = employee(100_000 + SIZE - 1, "", `Family${SIZE - 1}`);
const login = `g${LastName.toLowerCase()}`;

const folder = await mkdtemp(join(tmpdir(), "rejoin-bench-"));
const directory = await startDirectory();

async function time(name: string, wordsFor: (trial: number) => string[]) {
  const trials = [];
  for (let trial = 0; trial < TRIALS; trial++)
    trials.push(await measure(folder, ...wordsFor(trial)));
  const seconds = trials.map((one) => one.seconds).sort((a, b) => a - b)[(TRIALS - 1) / 2] ?? 0;
  const megabytes = Math.max(...trials.map((one) => one.megabytes));
  if (seconds >= GOAL_SECONDS) process.exitCode = 1;
  console.log(`| ${name} | ${seconds.toFixed(2)} | ${megabytes.toFixed(0)} |`);
}

try {
  await directory.write(doubles.join(""));
  await writeFile(join(folder, "rejoin.yaml"), JSON.stringify(hrToDirectory(directory)));
  await writeFile(join(folder, "hr.csv"), stringify(rows, { header: true }));
  await outputOf(folder, "run");
  const { items } = JSON.parse(await outputOf(folder, "inbox", "--json"));

  console.log(`| ${SIZE} identities | Median seconds | Peak MB |\n|---|--:|--:|`);
  await time("`explain` by a join key", () => ["explain", `mail=${Email}`]);
  await time("`explain` by another attribute", () => ["explain", `sn=${LastName}`]);
  await time("`explain` by DN", () => ["explain", `uid=${login},${PEOPLE}`]);
  await time("`search`", () => ["search", LastName.slice(1)]);
  await time("`inbox`", () => ["inbox"]);
  await time("`approve`", (trial) => ["approve", items[trial].id, "--with", "1"]);
} finally {
  await directory.destroy();
  await rm(folder, { recursive: true });
}
