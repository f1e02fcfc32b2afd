import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { queueOf } from "../../functions/operations/connectors.ts";
import { dump } from "../../functions/operations/dump.ts";
import { listInbox } from "../../functions/operations/inbox.ts";
import { readJournal } from "../../functions/operations/journal/journal.ts";
import { listRulings } from "../../functions/operations/manual-joins/rulings.ts";
import { listRuns } from "../../functions/operations/status.ts";

/** When the state of format 1 was left. */
export const LEFT_AT = Date.parse("2027-01-04T10:00:00Z");
const LARGE = 30_000;

/** What a person can see of a state, as lists of plain data. */
export async function viewsOf(site) {
  const views = {
    dump: (await listOf(dump(site))).flat(),
    inbox: await listOf(listInbox(site, true)),
    journal: await listOf(readJournal(site)),
    queues: await Promise.all(site.topology.connectors.map(({ name }) => queueOf(site, name))),
    rulings: await listOf(listRulings(site)),
    runs: await listRuns(site, 100),
  };
  return JSON.parse(JSON.stringify(views));
}

/** As `[partition, sort, value]`, with chunks, queues and the lease as the back end has them. */
export async function itemsOf({ home }) {
  const items = (await listOf(home.backEnd.everything())).flat();
  return items.map(({ partition, sort, value }) => [partition, sort, value]);
}

export const toLines = (list) => list.map((one) => `${JSON.stringify(one)}\n`).join("");
export const fromLines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Texts by name. The large ones are compressed. */
export async function writeFixture(folder, files) {
  await mkdir(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    if (text.length > LARGE) await writeFile(join(folder, `${name}.gz`), gzipSync(text));
    else await writeFile(join(folder, name), text);
  }
}

export async function readFixture(folder) {
  const files = {};
  for (const name of await readdir(folder)) {
    const bytes = await readFile(join(folder, name));
    files[name.replace(/\.gz$/, "")] = String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  }
  return files;
}

async function listOf(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
