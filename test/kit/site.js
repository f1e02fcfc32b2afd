import { existsSync, statfsSync } from "node:fs";
import { mkdtemp, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { onTestFinished } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { Connections } from "../../functions/connectors/connections.ts";
import { pause } from "../../functions/operations/connectors.ts";
import { dump } from "../../functions/operations/dump.ts";
import { decide } from "../../functions/operations/inbox/decide.ts";
import { listInbox } from "../../functions/operations/inbox.ts";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import { runInProcess } from "../../functions/workflow/in-process.ts";
import { watch } from "../../functions/workflow/poll/watch.ts";
import { startDirectory } from "./slapd.js";

const TUNING = { shards: 1, batchSize: 5000, reserveMs: 0, historyLimit: 20_000 };

/** A run waits for the disk at each commit, so a site lies in memory where the machine has room. */
const IN_MEMORY = freeBytesIn("/dev/shm") > 2 ** 31 ? "/dev/shm" : tmpdir();

function freeBytesIn(folder) {
  if (!existsSync(folder)) return 0;
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

export async function scratchFolder(parent = tmpdir()) {
  const folder = await mkdtemp(join(parent, "rejoin-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A real OpenLDAP for one test, with its accounts at hand by the value of an attribute. */
export async function openDirectory(ldif = "", options = {}) {
  const directory = await startDirectory(options);
  onTestFinished(() => directory.destroy());
  if (ldif) await directory.write(ldif);
  const accounts = () => directory.entries("(objectClass=inetOrgPerson)");
  async function by(attribute) {
    const holders = (await accounts()).filter((entry) => entry[attribute]);
    const index = Object.fromEntries(holders.map((entry) => [entry[attribute][0], entry]));
    if (Object.keys(index).length < holders.length) throw new Error(`Duplicate ${attribute}`);
    return index;
  }
  return { ...directory, accounts, by };
}

/** A folder with a topology, files and state. A test may edit `site.file` and `site.clock` at will. */
export async function openSite(file, { home, tuning } = {}) {
  const folder = await scratchFolder(IN_MEMORY);
  const parse = topologyParser(folder);
  const site = {
    file,
    folder,
    clock: Date.now(),
    home: home ?? openEmbeddedHome(join(folder, ".rejoin")),
    get topology() {
      return parse(JSON.stringify(site.file));
    },
    /** As if saved a while ago, so that no run waits to see whether more is coming. */
    async write(name, text) {
      const earlier = new Date(Date.now() - 60_000);
      await writeFile(join(folder, name), text);
      await utimes(join(folder, name), earlier, earlier);
    },
    read: (name) => readFile(join(folder, name), "utf8"),
    csv: (rows, name = "hr.csv") => site.write(name, stringify(rows, { header: true })),

    /** `wrap(connector, name)` may give methods that take the place of a connector's own. */
    run: ({ wrap, runtime, ...request } = {}) =>
      withRuntime({ wrap, runtime }, (complete) => runInProcess(complete, request)),
    /** A scheduled poll. */
    watch: (name, options = {}) => withRuntime(options, (complete) => watch(complete, name)),
    withRuntime,
    dump: async () => (await all(dump(site))).flat(),
    inbox: (everything) => all(listInbox(site, everything)),
    pause: (name) => pause(site, name, true, "operator"),
    resume: (name) => pause(site, name, false, "operator"),
    approve: (item, choice) => site.answer(item, { answer: "approve", choice }),
    reject: (item) => site.answer(item, { answer: "reject" }),
    answer: async ({ id }, given) => (await decide(site, [id], { by: "operator", ...given }))[0],
  };

  async function withRuntime({ wrap, runtime }, action) {
    const connections = new Connections();
    async function connect(plan) {
      const connector = await connections.connect(plan);
      return {
        changes: connector.changes,
        check: () => connector.check(),
        read: (last) => connector.read(last),
        write: (...batch) => connector.write(...batch),
        fetch: connector.fetch?.bind(connector),
        lookUp: connector.lookUp?.bind(connector),
        ...(connector.reveal && { reveal: connector.reveal.bind(connector) }),
        ...(await wrap?.(connector, plan.name)),
      };
    }
    try {
      return await action({
        topology: site.topology,
        home: site.home,
        connect,
        now: () => site.clock,
        deadline: () => site.clock + 60_000,
        tuning: { ...TUNING, ...tuning },
        ...runtime,
      });
    } finally {
      await connections.close();
    }
  }

  onTestFinished(() => site.home.close());
  return site;
}

/** Keeps a topology until its text changes, as `serve` does. A module's files may change at any time. */
function topologyParser(folder) {
  let last;
  return (text) => {
    if (last?.text !== text || text.includes('"module"')) {
      last = { text, topology: parseTopology(text, { folder, env: {} }) };
    }
    return last.topology;
  };
}

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Counts as a report gives them. */
export function counts(some = {}) {
  return { added: 0, modified: 0, renamed: 0, deleted: 0, ...some };
}
