import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export interface Measurement {
  readonly seconds: number;
  /** Of all threads. It is steadier than `seconds` on a busy machine. */
  readonly cpuSeconds: number;
  /** The peak of RssAnon. The mapped state file counts in RSS, though the kernel can drop it. */
  readonly megabytes: number;
}

export const COMMAND = resolve("dist/rejoin.js");

/** The command ends with 2 when it is done and the inbox has an open item. */
const DONE = [0, 2];
const SAMPLE_MS = 20;
const TICKS_IN_A_SECOND = 100;
const { PROFILE_DIR } = process.env;
const PROFILING = PROFILE_DIR ? ["--cpu-prof", `--cpu-prof-dir=${resolve(PROFILE_DIR)}`] : [];

/** Times the built command as a whole process, and fails unless it ends well. */
export async function measure(folder: string, words: readonly string[]): Promise<Measurement> {
  const [start, cpuBefore] = [performance.now(), cpuSecondsOfChildren()];
  const child = spawn(process.execPath, [...PROFILING, COMMAND, ...words], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  let megabytes = 0;
  const sampler = setInterval(() => {
    megabytes = Math.max(megabytes, anonymousMegabytes(child.pid));
  }, SAMPLE_MS);
  const [status] = await once(child, "exit");
  const seconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  if (!DONE.includes(status)) throw new Error(`rejoin ${words.join(" ")} ended with ${status}`);
  return { seconds, cpuSeconds: cpuSecondsOfChildren() - cpuBefore, megabytes };
}

export async function secondsFor(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

function anonymousMegabytes(pid: number | undefined): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(/RssAnon:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024;
}

/** Those that have ended: `cutime` and `cstime`, the 14th and 15th fields after the name. */
function cpuSecondsOfChildren(): number {
  const stat = readFileSync("/proc/self/stat", "utf8");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return (Number(fields[13]) + Number(fields[14])) / TICKS_IN_A_SECOND;
}
