import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { execute } from "../server-process.js";
import { DATABASE, PASSWORD, serve, USER } from "./server.js";

/** The programs that these tests run, by the Debian package that has them. */
export const PROGRAMS = {
  "mariadb-server-core": "/usr/sbin/mariadbd",
  "mariadb-client-core": "/usr/bin/mariadb",
  openssl: "/usr/bin/openssl",
};
export const hasMariaDb = Object.values(PROGRAMS).every(existsSync);

const CREATE = `create database ${DATABASE} character set utf8mb4 collate utf8mb4_unicode_ci`;

/** A real MariaDB with one empty database. It is not strict, and its time zone is far from ours. */
export async function startMariaDb({ settings = [] } = {}) {
  const { createConnection } = await import("mysql2/promise");

  async function connect(port) {
    const login = { host: "127.0.0.1", port, user: USER, password: PASSWORD, database: DATABASE };
    const options = { multipleStatements: true, rowsAsArray: true };
    const client = await createConnection({
      ...login,
      ...options,
      typeCast: (cell) => cell.string(),
    });
    client.on("error", () => {});
    await client.query("set sql_mode = 'ANSI_QUOTES'");
    return { run: async (text) => (await client.query(text))[0], close: () => client.end() };
  }

  return serve({
    scheme: "mariadb",
    signal: "SIGKILL",
    connect,
    emptying: `drop database ${DATABASE}; ${CREATE}; use ${DATABASE}`,
    async commandFor({ folder, port, certificateFile, keyFile }) {
      const [data, script] = [join(folder, "data"), join(folder, "set-up.sql")];
      const storage = [
        ...["--no-defaults", `--datadir=${data}`, `--user=${userInfo().username}`],
        ...["--debug-no-sync", "--innodb-flush-method=nosync", "--innodb-file-per-table=0"],
        ...["--innodb-log-file-size=32M", `--tmpdir=${folder}`],
      ];
      await mkdir(data);
      await execute("mariadb-install-db", [...storage, "--skip-test-db", "--skip-name-resolve"]);
      const user = `${USER}@'127.0.0.1' identified by '${PASSWORD}'`;
      await writeFile(script, `${CREATE};\ngrant all on ${DATABASE}.* to ${user};\n`);
      return [
        ...[PROGRAMS["mariadb-server-core"], ...storage, `--init-file=${script}`],
        ...["--bind-address=127.0.0.1", `--port=${port}`, `--socket=${join(folder, "socket")}`],
        ...[`--ssl-cert=${certificateFile}`, `--ssl-key=${keyFile}`, "--skip-name-resolve"],
        ...["--sql-mode=", "--default-time-zone=+13:00", "--auto-increment-increment=3"],
        ...settings.map((one) => `--${one}`),
      ];
    },
    setUp: async (port) => (await connect(port)).close(),
  });
}
