import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { issueCertificate } from "./certificates.js";

const SLAPD = "/usr/sbin/slapd";
/** The programs that these tests run, by the Debian package that has them. */
export const PROGRAMS = {
  slapd: SLAPD,
  "ldap-utils": "/usr/bin/ldapsearch",
  openssl: "/usr/bin/openssl",
};
export const hasSlapd = Object.values(PROGRAMS).every(existsSync);

export const SUFFIX = "dc=example,dc=test";
export const PEOPLE = `ou=people,${SUFFIX}`;
export const GROUPS = `ou=groups,${SUFFIX}`;
export const ACCESS_LOG = "cn=accesslog";
const adminOf = (suffix) => `cn=admin,${suffix}`;
const PASSWORD = "correct-horse";

/** One LDIF record. An attribute is a text, a Buffer or a list of them. */
export function record(dn, attributes) {
  const lines = Object.entries({ dn, ...attributes }).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name}:: ${Buffer.from(value).toString("base64")}\n`),
  );
  return `${lines.join("")}\n`;
}

/** The LDIF of an `inetOrgPerson`. The uid must need no escaping. */
export function account(uid, attributes = {}, parent = PEOPLE) {
  const defaults = { objectClass: "inetOrgPerson", uid, cn: uid, sn: uid };
  return record(`uid=${uid},${parent}`, { ...defaults, ...attributes });
}

const SKELETON =
  record(SUFFIX, { objectClass: "domain", dc: "example" }) +
  record(PEOPLE, { objectClass: "organizationalUnit", ou: "people" }) +
  record(GROUPS, { objectClass: "organizationalUnit", ou: "groups" });

/**
 * A throwaway OpenLDAP on loopback, inspected through ldap-utils.
 *
 * @param {object} [options]
 * @param {string[]} [options.global] slapd.conf lines before the database: schema, modules, limits
 * @param {string[]} [options.database] lines in the database: overlays, ACLs, limits
 * @param {boolean | {names: string}} [options.tls] adds StartTLS, `secureUrl` and `caFile`
 * @param {boolean} [options.syncprov] offers syncrepl
 * @param {number} [options.sessionLog] implies `syncprov`, which then remembers so many writes
 * @param {boolean} [options.accessLog] logs writes under cn=accesslog
 * @param {number} [options.port]
 * @param {boolean} [options.empty] leaves out the suffix and its units, as a replica must
 * @param {string} [options.suffix] takes the place of the usual one, and needs `empty`
 */
export async function startDirectory(options = {}) {
  const { suffix = SUFFIX } = options;
  const folder = await mkdtemp(join(tmpdir(), "rejoin-slapd-"));
  const certificate = options.tls && (await issueCertificate(folder, options.tls.names));
  const url = `ldap://127.0.0.1:${options.port ?? (await freePort())}`;
  const secureUrl = certificate ? `ldaps://127.0.0.1:${await freePort()}` : undefined;
  await mkdir(join(folder, "data", "log"), { recursive: true });
  await writeFile(join(folder, "slapd.conf"), configuration(folder, certificate, options));
  // Ubuntu's AppArmor profile confines slapd by its path, and would keep it out of this folder.
  await copyFile(SLAPD, join(folder, "slapd"));

  const login = { url, bindDn: adminOf(suffix), password: PASSWORD };
  let server;
  const stop = async () => server?.stop();
  const directory = {
    ...login,
    secureUrl,
    caFile: certificate?.certificateFile,
    /** Records without a changetype are added. */
    write: (ldif) => client("ldapadd", login, ["-M"], ldif),
    /** Values are text, and names are as the server spells them. */
    entries: (filter = "(objectClass=*)") =>
      search(login, suffix, filter, "*", "entryUUID").then(parseLdif),
    /** A text that differs after any write. */
    stamps: () => search(login, suffix, "(objectClass=*)", "entryCSN"),
    async start() {
      server = await launch(folder, login, secureUrl);
    },
    stop,
    signal: (name) => server.signal(name),
    /** Copies the databases, and gives the function that puts the copy back. Each restarts it. */
    async backUp() {
      const copy = async (from, to) => {
        await stop();
        await cp(join(folder, from), join(folder, to), { recursive: true });
        await directory.start();
      };
      await copy("data", "backup");
      return () => copy("backup", "data");
    },
    search: (base, ...query) => search(login, base, ...query).then(parseLdif),
    async destroy() {
      await stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
  try {
    await directory.start();
    if (!options.empty) await directory.write(SKELETON);
  } catch (error) {
    await directory.destroy();
    throw error;
  }
  return directory;
}

function configuration(folder, certificate, options) {
  const { global = [], database = [], sessionLog, syncprov = sessionLog, accessLog } = options;
  const { suffix = SUFFIX } = options;
  const schemas = ["core", "cosine", "inetorgperson", "nis"];
  return [
    ...schemas.map((name) => `include /etc/ldap/schema/${name}.schema`),
    "modulepath /usr/lib/ldap",
    "moduleload back_mdb",
    "loglevel 0",
    "sizelimit unlimited",
    certificate ? `TLSCertificateFile "${certificate.certificateFile}"` : "",
    certificate ? `TLSCertificateKeyFile "${certificate.keyFile}"` : "",
    syncprov ? "moduleload syncprov" : "",
    accessLog ? "moduleload accesslog" : "",
    ...global,
    ...(accessLog ? logDatabase(folder, suffix) : []),
    "database mdb",
    `suffix ${suffix}`,
    `rootdn ${adminOf(suffix)}`,
    `rootpw ${PASSWORD}`,
    `directory "${join(folder, "data")}"`,
    "maxsize 2147483648",
    "dbnosync",
    "index objectClass,uid,entryUUID,entryCSN eq",
    ...database,
    syncprov ? "overlay syncprov" : "",
    sessionLog ? `syncprov-sessionlog ${sessionLog}` : "",
    ...(accessLog ? ["overlay accesslog", `logdb ${ACCESS_LOG}`, "logops writes"] : []),
    "",
  ].join("\n");
}

function logDatabase(folder, suffix) {
  return [
    "database mdb",
    `suffix ${ACCESS_LOG}`,
    `rootdn ${adminOf(suffix)}`,
    `directory "${join(folder, "data", "log")}"`,
    "maxsize 2147483648",
    "dbnosync",
    "index objectClass,reqEnd,reqResult eq",
  ];
}

/** Waits until the server answers, and gives the means to stop it and to signal it. */
async function launch(folder, login, secureUrl = "") {
  const { url } = login;
  const flags = ["-f", join(folder, "slapd.conf"), "-h", `${url} ${secureUrl}`, "-d", "none"];
  const server = spawn(join(folder, "slapd"), flags, { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const closed = once(server, "close");
  // One that was suspended must wake to end.
  const kill = () => server.kill() && server.kill("SIGCONT");
  process.once("exit", kill);

  while (!(await answers(login))) {
    if (server.exitCode !== null) throw new Error(`slapd did not start:\n${log}`);
    await sleep(20);
  }
  return {
    signal: (name) => server.kill(name),
    async stop() {
      process.off("exit", kill);
      kill();
      await closed;
    },
  };
}

function answers(login) {
  return client("ldapwhoami", login, []).then(
    () => true,
    (error) => {
      if (error.stderr?.includes("Can't contact LDAP server")) return false;
      throw error;
    },
  );
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function client(program, { url, bindDn, password }, flags, input) {
  const login = ["-x", "-H", url, "-D", bindDn, "-w", password];
  const running = promisify(execFile)(program, [...login, ...flags], {
    env: { ...process.env, LDAPNOINIT: "1" },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  // A client that stops reading early says why in its exit status.
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}

function search(login, base, ...query) {
  return client("ldapsearch", login, ["-LLL", "-o", "ldif-wrap=no", "-b", base, ...query]);
}

export function parseLdif(ldif) {
  const records = ldif.split("\n\n").filter((text) => text.startsWith("dn:"));
  return records.map((text) => {
    const entry = {};
    for (const [, name, inBase64, value] of text.matchAll(/^([^:\n]+):(:?) ?(.*)$/gm)) {
      entry[name] ??= [];
      entry[name].push(inBase64 ? Buffer.from(value, "base64").toString() : value);
    }
    return { ...entry, dn: entry.dn[0] };
  });
}
