import { isLoopback } from "../../config/addresses.ts";
import type { SqlSettings } from "../../config/kinds/sql.ts";
import { type DatabaseUrl, type Product, parseDatabaseUrl } from "../../config/kinds/sql-url.ts";
import { RejoinError } from "../../model/errors.ts";
import { readAuthorities } from "../authorities.ts";
import { passwordOf } from "../password.ts";
import type { Dialect } from "./dialect.ts";
import { Session, SqlError } from "./session.ts";

export type ServerSettings = Pick<SqlSettings, "url" | "password" | "tls" | "caFile" | "timeout">;

const DIALECTS: Record<Product, () => Promise<Dialect>> = {
  postgres: async () => (await import("./dialects/postgres.ts")).postgres,
  mysql: async () => (await import("./dialects/mysql.ts")).mysql,
  mariadb: async () => (await import("./dialects/mysql.ts")).mariadb,
  sqlserver: async () => (await import("./dialects/sql-server.ts")).sqlServer,
  oracle: async () => (await import("./dialects/oracle.ts")).oracle,
};

const ABOUT_TLS = /certificate|ssl|tls|secure/i;
const TLS_ADVICE =
  "Its certificate must name the host in `url`, and come from a public authority or one in `caFile`. " +
  "`tls` says whether TLS is used at all.";

export async function signIn(settings: ServerSettings): Promise<Session> {
  const url = await urlOf(settings, { afresh: false });
  return connect(url, settings)
    .catch(async (error) => {
      if (!(error instanceof SqlError) || error.blame !== "password") throw error;
      // It may have been rotated. Trying the same one again would only bring a lockout nearer.
      const latest = await urlOf(settings, { afresh: true });
      if (latest.password === url.password) throw error;
      return connect(latest, settings);
    })
    .catch((error) => {
      if (!(error instanceof SqlError)) throw error;
      throw new RejoinError(`Cannot sign in to ${error.message} ${adviceOn(error)}`);
    });
}

async function urlOf(settings: ServerSettings, options: { afresh: boolean }): Promise<DatabaseUrl> {
  const url = parseDatabaseUrl(await passwordOf(settings.url, options));
  if (typeof url === "string") throw new RejoinError(`The database's \`url\` is wrong: ${url}.`);
  if (settings.password === undefined) return url;
  return { ...url, password: await passwordOf(settings.password, options) };
}

async function connect(url: DatabaseUrl, settings: ServerSettings): Promise<Session> {
  const { caFile, timeout } = settings;
  const usesTls = settings.tls ?? url.tls ?? (caFile !== undefined || !isLoopback(url.host));
  const tls = usesTls ? { ca: await readAuthorities(caFile) } : undefined;
  const dialect = await DIALECTS[url.product]();
  const login = { ...url, password: url.password ?? "", tls, timeoutMs: timeout * 1000 };
  const session = new Session(dialect, dialect.connect(login), url.label, timeout);
  await session.connected().catch((error) => {
    session.close();
    throw error;
  });
  return session;
}

function adviceOn({ blame, reason }: SqlError): string {
  if (blame === "password") return "Check the user and the password.";
  return ABOUT_TLS.test(reason) ? TLS_ADVICE : "Check `url`, and that the server is running.";
}
