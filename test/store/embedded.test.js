import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { hasEmbeddedState, openEmbeddedHome } from "../../functions/store/embedded/home.ts";

const homeModule = new URL("../../functions/store/embedded/home.ts", import.meta.url);

let root;
let folder;
let cleanups;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "rejoin-embedded-"));
  folder = join(root, ".rejoin");
  cleanups = [];
});
afterEach(async () => {
  for (const cleanup of cleanups) await cleanup();
  rmSync(root, { recursive: true });
});

function open() {
  const home = openEmbeddedHome(folder);
  cleanups.push(() => home.close());
  return home;
}

/** Node's arguments to run `script` with a `home` of its own on the folder. */
function argumentsFor(script) {
  const source = `import { openEmbeddedHome } from ${JSON.stringify(homeModule)};
    const home = openEmbeddedHome(${JSON.stringify(folder)});
    ${script}`;
  return ["--import", "tsx", "--input-type=module", "--eval", source];
}

function runChild(script) {
  return spawnSync(process.execPath, argumentsFor(script), { encoding: "utf8" }).stdout.trim();
}

/** Starts a child that stays until it is killed, and waits for the first line that it prints. */
async function startChild(script) {
  const child = spawn(process.execPath, argumentsFor(`process.stdin.resume(); ${script}`), {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const kill = () => {
    child.kill("SIGKILL");
    return closed;
  };
  cleanups.push(kill);
  const lines = [];
  const reader = createInterface(child.stdout).on("line", (line) => lines.push(line));
  await once(reader, "line");
  return { pid: child.pid, lines, kill };
}

const item = (sort, value) => ({ partition: "people", sort, value });
const permissionsOf = (path) => statSync(path).mode & 0o777;

describe("the folder", () => {
  test("is made only by opening it", () => {
    expect(hasEmbeddedState(folder)).toBe(false);
    expect(readdirSync(root)).toEqual([]);
    open();
    expect(hasEmbeddedState(folder)).toBe(true);
  });

  test("is hidden from other users and from git", () => {
    const { presence } = open();
    expect(presence.isAlive(presence.id)).toBe(true);
    expect(permissionsOf(folder)).toBe(0o700);
    const files = readdirSync(folder).map((name) => permissionsOf(join(folder, name)));
    expect(new Set(files)).toEqual(new Set([0o600]));
    expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
  });

  test("keeps its permissions and its .gitignore if it already held other things", () => {
    mkdirSync(folder);
    const before = permissionsOf(folder);
    writeFileSync(join(folder, ".gitignore"), "mine\n");
    open();
    expect(permissionsOf(folder)).toBe(before);
    expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("mine\n");
  });

  test("is named in the error when it cannot be made", () => {
    writeFileSync(folder, "a file is in the way");
    expect(open).toThrow(`Cannot open the state in ${folder}`);
  });
});

describe("the table", () => {
  test("shows another process's writes at once, even when they grew the file", async () => {
    const { table } = open();
    expect(await table.get([item("99")])).toEqual([undefined]);
    runChild(`await home.table.write(Array.from({ length: 100 }, (_, n) =>
      ({ partition: "people", sort: String(n), value: "x".repeat(100_000) })));`);
    expect(await table.get([item("99")])).toEqual(["x".repeat(100_000)]);
    expect(await table.putIf(item("99", "mine"), undefined)).toBe(false);
  });

  test("keeps every acknowledged write of a process that is killed while writing", async () => {
    const { lines, kill } = await startChild(`for (let n = 0; ; n++) {
      await home.table.write([{ partition: "people", sort: String(n), value: "kept" }]);
      if (n >= 50) console.log(n);
    }`);
    await kill();
    const { table } = open();
    const keys = Array.from({ length: Number(lines.at(-1)) + 1 }, (_, n) => item(String(n)));
    expect(new Set(await table.get(keys))).toEqual(new Set(["kept"]));
    expect(await table.putIf(item("next", "1"), undefined)).toBe(true);
  });

  test("loses no update when two processes race on one item", async () => {
    const count = `for (let done = 0; done < 100; ) {
      const key = { partition: "people", sort: "count" };
      const [old] = await home.table.get([key]);
      if (await home.table.putIf({ ...key, value: String(Number(old ?? 0) + 1) }, old)) done++;
    }
    console.log("done");`;
    await Promise.all([startChild(count), startChild(count)]);
    expect(await open().table.get([item("count")])).toEqual(["200"]);
  });

  test("takes more writes than one commit holds", async () => {
    const { table } = open();
    const items = Array.from({ length: 25_000 }, (_, n) => item(String(n), String(n)));
    await table.write(items);
    expect(await table.get(items)).toEqual(items.map(({ value }) => value));
  });

  test("says so when the file cannot grow, keeps what it had, and still closes", async () => {
    const script = `const put = (sort, value) => home.backEnd.write([{ partition: "people", sort, value }]);
      await put("first", "kept");
      try {
        for (let n = 0; n < 100; n++) await put(String(n), "x".repeat(300_000));
      } catch (error) {
        console.log(error.message);
      }
      await home.close();`;
    const limited = ["-c", 'ulimit -f 8000 && exec "$@"', "sh", process.execPath];
    const { status, stdout } = spawnSync("sh", [...limited, ...argumentsFor(script)]);
    expect(String(stdout)).toContain("Cannot write the state");
    expect(status).toBe(0);
    expect(await open().table.get([item("first")])).toEqual(["kept"]);
  });

  test("serves two homes of one process, whichever closes first", async () => {
    const first = open();
    const writing = first.table.putIf(item("a", "1"), undefined);
    const second = open();
    await writing;
    await first.close();
    await first.close();
    expect(await second.table.putIf(item("a", "2"), "1")).toBe(true);
  });
});

describe("presence", () => {
  test("shows another process as alive until it is killed, and then clears its files", async () => {
    const { presence } = open();
    const before = readdirSync(folder);
    const { lines, kill } = await startChild("console.log(home.presence.id);");
    expect([presence.isAlive(lines[0]), presence.isAlive(lines[0])]).toEqual([true, true]);
    await kill();
    expect(presence.isAlive(lines[0])).toBe(false);
    expect(readdirSync(folder)).toEqual(before);
  });

  test("clears away the old markers of the dead that nobody asked about, and no others", async () => {
    const script = "console.log(home.presence.id);";
    const [living, dead] = [await startChild(script), await startChild(script)];
    await dead.kill();
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
    const { presence } = open();
    expect(presence.isAlive(presence.id)).toBe(true);
    expect(readdirSync(folder).join()).not.toContain(dead.lines[0]);
    expect(presence.isAlive(living.lines[0])).toBe(true);
  });

  test.runIf(process.platform === "linux")("shows an unreaped zombie as dead", async () => {
    const { presence } = open();
    const { pid, lines } = await startChild("console.log(home.presence.id);");
    process.kill(pid, "SIGKILL");
    // Node reaps a child only from its event loop, which this loop keeps waiting.
    const zombie = /State:\s+Z.*Threads:\s+1\n/s;
    while (!zombie.test(readFileSync(`/proc/${pid}/status`, "utf8")));
    expect(presence.isAlive(lines[0])).toBe(false);
  });

  test("shows a holder as dead even when its pid is now this process's", () => {
    const { presence } = open();
    // A copy has the holder's reader entry, with our pid, but not its lock: what a kill leaves.
    for (const suffix of ["", "-lock"]) {
      const marker = readFileSync(join(folder, `presence-${presence.id}${suffix}`));
      writeFileSync(join(folder, `presence-earlier${suffix}`), marker);
    }
    expect(presence.isAlive("earlier")).toBe(false);
  });

  test("shows two homes of one process to each other and to others until they close", async () => {
    const [first, second] = [open(), open()];
    const ids = [first.presence.id, second.presence.id];
    const seenHere = () => ids.map(second.presence.isAlive);
    const seenOutside = () =>
      JSON.parse(
        runChild(`console.log(JSON.stringify(${JSON.stringify(ids)}.map(home.presence.isAlive)))`),
      );
    expect([seenHere(), seenOutside()]).toEqual([
      [true, true],
      [true, true],
    ]);
    await first.close();
    expect([seenHere(), seenOutside()]).toEqual([
      [false, true],
      [false, true],
    ]);
  });

  test("shows an id that it never saw as dead", () => {
    expect(open().presence.isAlive("unknown")).toBe(false);
  });
});
