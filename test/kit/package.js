import { existsSync } from "node:fs";
import { mkdtemp, rename } from "node:fs/promises";
import { join } from "node:path";
import { inject } from "vitest";
import { execute } from "./server-process.js";

/** Installs the packed package, as a user would, in a folder that has a package.json. */
export async function installPackageIn(cwd) {
  await execute("npm", ["install", "--prefer-offline", "--no-audit", await tarball()], { cwd });
}

/** Packed by the first test that needs it. The others never see it half written. */
async function tarball() {
  const packed = join(inject("scratch"), "rejoin.tgz");
  if (existsSync(packed)) return packed;
  const folder = await mkdtemp(join(inject("scratch"), "pack-"));
  // The other tests are using dist/, so it must not be built again.
  const flags = ["--ignore-scripts", "--silent", "--pack-destination", folder];
  const { stdout } = await execute("npm", ["pack", ...flags]);
  await rename(join(folder, stdout.trim()), packed);
  return packed;
}
