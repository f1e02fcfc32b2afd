import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const CHROMIUM = onPath.find(existsSync) ?? "/usr/bin/chromium";

/** The programs that these tests run, by the Debian package that has them. */
export const PROGRAMS = { chromium: CHROMIUM };
export const hasChromium = existsSync(CHROMIUM);

/** Without these it calls other hosts at every start. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: CHROMIUM, args: QUIET });
}
