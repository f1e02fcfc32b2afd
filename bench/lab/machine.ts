import { spawnSync } from "node:child_process";
import { availableParallelism, loadavg, machine, release, totalmem, type } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import { PROGRAMS } from "../../test/kit/slapd.js";

/** The hardware and versions that a figure needs beside it. The load shows whether it was quiet. */
export function describeMachine(): string {
  const processor = foundIn(["lscpu"], /Model name:\s*(.+)/);
  const gigabytes = (totalmem() / 2 ** 30).toFixed(0);
  const commit = foundIn(["git", "describe", "--always", "--dirty"], /(.+)/);
  const openLdap = foundIn([PROGRAMS.slapd, "-VV"], /slapd ([\d.]+)/);
  return [
    `- ${availableParallelism()} ${machine()} cores (${processor}), ${gigabytes} GB, load ${loadavg()[0]?.toFixed(1)}`,
    `- ${type()} ${release()}, Node ${process.versions.node}, OpenLDAP ${openLdap}`,
    `- Rejoin ${manifest.version} (${commit})`,
  ].join("\n");
}

function foundIn([program = "", ...flags]: readonly string[], pattern: RegExp): string {
  const { stdout, stderr } = spawnSync(program, flags, { env: { ...process.env, LC_ALL: "C" } });
  return pattern.exec(`${stdout ?? ""}${stderr ?? ""}`)?.[1] ?? "unknown";
}
