import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../server-process.js";
import { accountNamed, DATABASE, PASSWORD, serve, USER } from "./server.js";

const VERSIONS = "/usr/lib/postgresql";
// The client alone makes these folders too.
const newestServer = () =>
  (existsSync(VERSIONS) ? readdirSync(VERSIONS).sort() : [])
    .map((version) => join(VERSIONS, version, "bin"))
    .findLast((folder) => existsSync(join(folder, "initdb"))) ?? join(VERSIONS, "none");

/** The programs that these tests run, by the Debian package that has them. */
export const PROGRAMS = {
  get postgresql() {
    return newestServer();
  },
  openssl: "/usr/bin/openssl",
};
export const hasPostgres = Object.values(PROGRAMS).every(existsSync);

/** A real PostgreSQL with one empty database, whose own time zone and date style are far from ours. */
export async function startPostgres({ settings = [] } = {}) {
  const { default: pg } = await import("pg");
  const bin = PROGRAMS.postgresql;
  // It refuses to run as root.
  const account = await accountNamed("postgres");

  async function connect(port, database = DATABASE, user = USER) {
    const types = { getTypeParser: () => (text) => text };
    const login = { host: "127.0.0.1", port, user, password: PASSWORD, database, ssl: false };
    const client = new pg.Client({ ...login, types }).on("error", () => {});
    await client.connect();
    const run = async (text) => [await client.query({ text, rowMode: "array" })].flat().at(-1).rows;
    return { run, close: () => client.end() };
  }

  return serve({
    scheme: "postgres",
    account,
    signal: "SIGQUIT",
    connect,
    emptying: "drop schema if exists public, hr cascade; create schema public",
    async commandFor({ folder, port, certificateFile, keyFile, passwordFile }) {
      const data = join(folder, "data");
      const flags = ["-U", "postgres", "--pwfile", passwordFile, "-A", "md5", "-E", "UTF8"];
      await execute(join(bin, "initdb"), [...flags, "--no-locale", "--no-sync", data], account);
      const all = [
        ...["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "jit=off"],
        ...["ssl=on", `ssl_cert_file=${certificateFile}`, `ssl_key_file=${keyFile}`],
        ...["timezone=Pacific/Auckland", "datestyle=German", "password_encryption=md5"],
        ...settings,
      ];
      return [join(bin, "postgres"), "-D", data, "-p", port, ...all.map((one) => `--${one}`)];
    },
    async setUp(port) {
      const admin = await connect(port, "postgres", "postgres");
      await admin.run(`create user ${USER} password '${PASSWORD}'`);
      await admin.run(`create database ${DATABASE} owner ${USER}`);
      await admin.close();
    },
  });
}
