import { spawn } from "node:child_process";
import { once } from "node:events";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { issueCertificate } from "../certificates.js";
import { execute } from "../server-process.js";
import { freePort } from "../slapd.js";

export const [USER, DATABASE] = ["rejoin", "company"];
export const PASSWORD = "s3cr@t/#%word";

/** As root, the ids of this account to run a server under. */
export async function accountNamed(name) {
  if (process.getuid() !== 0) return {};
  const idBy = async (flag) => Number((await execute("id", [flag, name])).stdout);
  return { uid: await idBy("-u"), gid: await idBy("-g"), cwd: tmpdir() };
}

/** Runs a database server in a folder of its own. Its `run` gives rows as arrays of text. */
export async function serve({ scheme, account, signal, connect, emptying, commandFor, setUp }) {
  const folder = await mkdtemp(join(tmpdir(), "rejoin-sql-"));
  const files = { ...(await issueCertificate(folder)), passwordFile: join(folder, "password") };
  await writeFile(files.passwordFile, PASSWORD);
  for (const path of account?.uid ? [folder, ...Object.values(files)] : []) {
    await chown(path, account.uid, account.gid);
  }
  const port = await freePort();
  const [program, ...flags] = await commandFor({ folder, port, ...files });
  const server = spawn(program, flags, { ...account, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  const kill = () => server.kill(signal);
  process.once("exit", kill);
  await whenUp(server, () => setUp(port));

  const client = await connect(port);
  return {
    url: `${scheme}://${USER}@127.0.0.1:${port}/${DATABASE}`,
    password: PASSWORD,
    caFile: files.certificateFile,
    run: client.run,
    /** Another connection, as for a transaction that stays open. */
    connect: () => connect(port),
    empty: () => client.run(emptying),
    async destroy() {
      process.off("exit", kill);
      kill();
      await exited;
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

async function whenUp(server, attempt) {
  let log = "";
  server.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-10_000);
  });
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (cause) {
      const hasEnded = server.exitCode !== null || server.signalCode !== null;
      if (hasEnded || tries === 1000) throw new Error(`It did not start:\n${log}`, { cause });
      await sleep(50);
    }
  }
}
