import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";

export interface Measurement {
  readonly seconds: number;
  /** The peak of RssAnon. The mapped state file counts in RSS, though the kernel can drop it. */
  readonly megabytes: number;
}

export const COMMAND = resolve("dist/rejoin.js");

/** Times the built command as a whole process, and fails unless it ends well. */
export async function measure(folder: string, ...words: string[]): Promise<Measurement> {
  const start = performance.now();
  const child = spawn(process.execPath, [COMMAND, ...words], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  let megabytes = 0;
  const sampler = setInterval(() => {
    megabytes = Math.max(megabytes, anonymousMegabytes(child.pid));
  }, 20);
  const [status] = await once(child, "exit");
  clearInterval(sampler);
  if (status !== 0) throw new Error(`rejoin ${words.join(" ")} ended with status ${status}`);
  return { seconds: (performance.now() - start) / 1000, megabytes };
}

/** Gives what the command prints, whatever its exit status. */
export async function outputOf(folder: string, ...words: string[]): Promise<string> {
  const options = { cwd: folder, maxBuffer: Number.POSITIVE_INFINITY };
  const running = promisify(execFile)(process.execPath, [COMMAND, ...words], options);
  return (await running.catch((failure: { stdout: string }) => failure)).stdout;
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
