import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as chromium from "./chromium.js";
import * as ds389 from "./ds389.js";
import * as samba from "./samba.js";
import { AS_ROOT, mayBeRoot } from "./server-process.js";
import * as slapd from "./slapd.js";
import * as mariadb from "./sql/mariadb.js";
import * as postgres from "./sql/postgres.js";

const TESTS = fileURLToPath(new URL("..", import.meta.url));

/** Each server's packages, and the condition on which suites that need it are skipped. */
const SERVERS = [
  { files: slapd.PROGRAMS, skippedOn: "!hasSlapd" },
  { files: { ...slapd.PROGRAMS, ...ds389.PROGRAMS }, skippedOn: "!has389" },
  { files: { ...slapd.PROGRAMS, ...samba.PROGRAMS }, skippedOn: "!hasSamba", isBarred: !mayBeRoot },
  { files: postgres.PROGRAMS, skippedOn: "!hasPostgres" },
  { files: mariadb.PROGRAMS, skippedOn: "!hasMariaDb" },
  { files: chromium.PROGRAMS, skippedOn: "!hasChromium" },
];

/**
 * Debian starts no service while this policy stands, but would at the next boot, so the units that
 * the installation enabled are disabled again. A policy of the machine's own is left as it is.
 */
const INSTALL = `
policy=/usr/sbin/policy-rc.d
units() { find /etc/systemd/system -path '*.wants/*' -printf '%f\\n' 2>/dev/null | sort -u; }
if [ ! -e $policy ]; then
  trap 'rm -f $policy' EXIT
  trap 'exit 1' INT TERM HUP
  printf '#!/bin/sh\\nexit 101\\n' > $policy && chmod +x $policy || exit 1
fi
before=$(units)
echo 'slapd slapd/no_configuration boolean true' | debconf-set-selections
apt-get update -qq
apt-get install -qq --no-install-recommends "$@"
for unit in $(units | grep -vxF "$before" | grep -E '^(slapd|dirsrv|smbd|nmbd|samba|winbind|postgresql|mariadb)'); do
  find /etc/systemd/system -path "*.wants/$unit" -delete
done
`;

/** Vitest's global set-up: installs the servers that are missing, or says what goes untested. */
export default function installServers() {
  const wanted = missingPackages();
  if (wanted.length > 0 && asRoot(["apt-get", "--version"], { stdio: "ignore" })) {
    console.warn(
      `Installing ${wanted.join(", ")} with apt-get, for the tests. No service is started.`,
    );
    asRoot(["sh", "-c", INSTALL, "install", ...wanted]);
  }

  const absent = SERVERS.filter((server) => server.isBarred || missingFor(server).length > 0);
  if (absent.length === 0) return;
  const message = [
    ...reasons(),
    "These files have suites that are left out:",
    ...suitesThatNeed(absent).map((file) => `  test/${file}`),
  ].join("\n");
  if (process.env.CI) throw new Error(message);
  console.warn(message);
}

function missingFor({ files }) {
  return Object.keys(files).filter((name) => !existsSync(files[name]));
}

function missingPackages() {
  return [...new Set(SERVERS.filter(({ isBarred }) => !isBarred).flatMap(missingFor))];
}

function* reasons() {
  const missing = missingPackages().join(", ");
  if (missing)
    yield `Could not install ${missing}: that takes apt-get, and root or passwordless sudo.`;
  if (!mayBeRoot)
    yield "Samba listens on fixed ports below 1024, so its tests need root or passwordless sudo.";
}

function asRoot(command, options) {
  const [program, ...flags] = [...AS_ROOT, "DEBIAN_FRONTEND=noninteractive", ...command];
  const stdio = ["ignore", "ignore", "inherit"];
  return spawnSync(program, flags, { stdio, ...options }).status === 0;
}

function suitesThatNeed(servers) {
  return readdirSync(TESTS, { recursive: true })
    .filter((file) => file.endsWith(".test.js"))
    .filter((file) => {
      const source = readFileSync(join(TESTS, file), "utf8");
      return servers.some(({ skippedOn }) => source.includes(skippedOn));
    });
}
