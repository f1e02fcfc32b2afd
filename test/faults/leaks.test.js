import { once } from "node:events";
import { readdir, readFile, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DIGESTS } from "../../functions/connectors/secret-key.ts";
import { compressed } from "../../functions/store/compression.ts";
import { openEmbeddedHome } from "../../functions/store/embedded/home.ts";
import { startCommand } from "../kit/command.js";
import { isThorough } from "../kit/extent.js";
import { scratchFolder } from "../kit/site.js";
import { hasSlapd, PEOPLE } from "../kit/slapd.js";
import { sharedServer } from "../kit/sql/database.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";
import { tourConsole } from "./console-tour.js";
import { expectNone, PERSONAL, SECRET, sightings, storedText } from "./planted.js";
import {
  expectEveryFailureIn,
  idOf,
  quotingDirectory,
  ROWS,
  talkativeSystems,
} from "./talkative-systems.js";

/** Under this umask, a file is everyone's unless its maker says otherwise. */
const UNMASKED = ["sh", "-c", 'umask 0 && exec "$@"', "sh", process.execPath];
const HEALTHY = "--connector hr old new payroll app";
const FAILS = [1];

test("the search sees through base64 inside a compressed page", async () => {
  const page = await compressed(JSON.stringify([btoa(`user:${SECRET.toUpperCase()}`)]));
  expect(page).not.toMatch(new RegExp(SECRET, "i"));
  expect(sightings(SECRET, JSON.stringify({ page }))).toEqual(["user:HUSHHUSH"]);
});

describe.skipIf(!hasSlapd || !hasPostgres)("the command", { timeout: 300_000 }, () => {
  const emptyDatabase = sharedServer(startPostgres);

  test("logs no planted value or secret, keeps no secret, and hides its files", async () => {
    const systems = await talkativeSystems(await emptyDatabase());
    const desk = await deskOf(systems);
    const { rejoin, kept } = desk;
    await systems.site.csv(ROWS);
    await rejoin(`plan --out ${kept}/plan ${HEALTHY}`);
    await rejoin(`run --plan ${kept}/plan`);
    if (isThorough) await tryOtherCommands(systems, desk);
    await systems.changeAndSpoil();
    const errors = await errorsOfBadLogins(systems, desk);
    const { log, tour } = await serveAndTour(desk);
    await rejoin(`backup ${kept}/backup`);
    if (isThorough) {
      await rejoin(`restore ${kept}/backup --replace`);
      const commands = (await rejoin("--help")).stdout.match(/(?<=^ {2})(?!help)[a-z]+/gm);
      expect([...desk.tried]).toEqual(expect.arrayContaining(commands));
    }

    const home = openEmbeddedHome(`${kept}/state`);
    onTestFinished(() => home.close());
    const announcements = systems.app.announcements.join();
    const logs = { log, errors, announcements, "the console's errors": tour.errors };
    const stores = {
      state: await storedText(home),
      "its file, with the freed pages": await readFile(`${kept}/state/state.mdb`, "latin1"),
      backup: `${gunzipSync(await readFile(`${kept}/backup`))}`,
      plan: await readFile(`${kept}/plan`, "utf8"),
      printed: desk.printed.join("\n"),
      "the console's answers": tour.answered,
    };
    expectNone(PERSONAL, logs);
    expectNone(SECRET, { ...logs, ...stores });

    expectEveryFailureIn(log);
    expect(log).not.toContain("Warning");
    for (const text of [errors, tour.errors]) {
      expect(text).toMatch(/invalidCredentials.*invalidCredentials.*password authentication/s);
    }
    expect(tour.answered).toContain("(secret)");
    expect(tour.answered.match(DIGESTS)).toBeNull();
    for (const text of Object.values(stores)) expect(sightings(PERSONAL, text)).not.toEqual([]);
    expect(sightings(SECRET, JSON.stringify(await systems.fresh.accounts()))).not.toEqual([]);
    for (const name of await readdir(kept, { recursive: true })) {
      expect((await stat(join(kept, name))).mode & 0o077, name).toBe(0);
    }
  });
});

/** The command, with its state in `kept`, and a note of all that it has `tried` and `printed`. */
async function deskOf({ site, addresses, secrets }) {
  const program = [...UNMASKED, resolve("dist/rejoin.js")];
  const [kept, printed, tried] = [await scratchFolder(), [], new Set()];
  function start(line, variables) {
    const words = [...line.split(" "), "--state", `${kept}/state`];
    const env = { ...addresses, ...secrets, HR_FILE: "hr.csv", ...variables };
    const command = startCommand(site.folder, words, { program, env });
    onTestFinished(() => command.child.kill("SIGKILL"));
    tried.add(words[0]);
    command.ended.then(({ stdout, stderr }) => printed.push(stdout, stderr));
    return command;
  }
  async function rejoin(line, statuses = [0, 2], variables = {}) {
    const ending = await start(line, variables).ended;
    expect(statuses, `${line}: ${ending.stderr}`).toContain(ending.status);
    return ending;
  }
  return { kept, printed, tried, start, rejoin };
}

async function tryOtherCommands({ site, secrets }, { rejoin }) {
  const json = async (line) => (await rejoin(`${line} --json`)).json();
  const { items } = await json("inbox");
  const [twin, ann] = [`old uid=${PERSONAL}twin2,${PEOPLE}`, `id=${idOf(1)}`];
  await rejoin(`approve ${items.find(({ kind }) => kind === "ambiguous").id} --with 1`);
  await rejoin(`reject ${items.find(({ summary }) => summary.includes("answered 400")).id}`);
  const { run } = await json(`run ${HEALTHY}`);
  const { checkpoint } = await json("changes old");
  await site.csv(ROWS.slice(0, -1));
  const lines = [
    ...[`changes old --since ${checkpoint}`, `undo ${run}`, `explain ${ann}`, `search ${PERSONAL}`],
    ...["journal", "dump", "orphans", "rulings", "runs", "queue old", "pause app", "resume app"],
    ...[
      "check",
      "verify",
      `exclude ${twin}`,
      `init first --from ${secrets.DATABASE_URL} --table pay`,
    ],
  ];
  for (const line of lines) await rejoin(line);
  // Done or refused, these must keep secrets too.
  const wishes = [`include ${twin}`, `link ${twin} ${ann}`, `unlink ${twin}`, `project ${twin}`];
  for (const line of [...wishes, `forget ${ann}`]) await rejoin(line, [0, 1]);
  expectNone(SECRET, { "the first topology": await site.read("first/rejoin.yaml") });
  await site.csv(ROWS);
}

async function serveAndTour({ start }) {
  const { child, ended } = start("serve --verify-every 1s");
  const greeting = once(child.stdout, "data");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await vi.waitFor(() => expect(log).toContain("Not everything could be read"), 60_000);
  const tour = await tourConsole(/http\S+/.exec(await greeting)[0]);
  child.kill("SIGTERM");
  return { log: (await ended).stderr, tour };
}

async function errorsOfBadLogins({ app, secrets }, { rejoin }) {
  app.status = 500;
  const wrong = {
    OLD_URL: await quotingDirectory(),
    NEW_PASSWORD: `${SECRET}-wrong`,
    DATABASE_URL: secrets.DATABASE_URL.replace("-database@", "-wrong@"),
  };
  const malformed = { DATABASE_URL: `postgres:/me:${SECRET}@`, WEBHOOK: `ftp:${SECRET}` };
  const endings = [
    await rejoin("run --json", FAILS, wrong),
    await rejoin("status --json", FAILS),
    await rejoin("check --json", FAILS, malformed),
  ];
  app.status = 400;
  return endings.map(({ stdout }) => stdout).join();
}
