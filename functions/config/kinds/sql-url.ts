export type Product = "postgres" | "mysql" | "mariadb" | "sqlserver" | "oracle";

export interface DatabaseUrl {
  readonly product: Product;
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password?: string;
  /** For Oracle, the service name. */
  readonly database: string;
  /** What `sslmode` says, if it insists either way. */
  readonly tls?: boolean;
  /** The URL without its login, for messages. */
  readonly label: string;
}

const SCHEMES = new Map<string, { product: Product; port: number }>([
  ["postgres:", { product: "postgres", port: 5432 }],
  ["postgresql:", { product: "postgres", port: 5432 }],
  ["mysql:", { product: "mysql", port: 3306 }],
  ["mariadb:", { product: "mariadb", port: 3306 }],
  ["sqlserver:", { product: "sqlserver", port: 1433 }],
  ["mssql:", { product: "sqlserver", port: 1433 }],
  ["oracle:", { product: "oracle", port: 1521 }],
]);

const TLS_BY_QUERY = new Map([
  ["", undefined],
  ["?sslmode=prefer", undefined],
  ["?sslmode=disable", false],
  ["?sslmode=require", true],
  ["?sslmode=verify-ca", true],
  ["?sslmode=verify-full", true],
]);

const FORM = "write SCHEME://user@host:port/database";
const ESCAPING = "write @ / ? # and % in a login as %40 %2F %3F %23 and %25, or use `password`";

/** The parts of a URL, or what is wrong with it. That never repeats it, as it may hold a password. */
export function parseDatabaseUrl(text: string): DatabaseUrl | string {
  const scheme = SCHEMES.get(text.slice(0, text.indexOf("//")).toLowerCase());
  if (!scheme) return `${FORM}, with the scheme postgres, mysql, mariadb, sqlserver or oracle`;
  if (!URL.canParse(text)) return `${FORM}; ${ESCAPING}`;
  const url = new URL(text);
  const [user, password, database] = decoded([url.username, url.password, url.pathname.slice(1)]);
  // The rest of a login that was cut short would pass for the database's name, and be shown.
  if (password === undefined || url.hash || url.pathname.includes("@")) return ESCAPING;
  if (!user || !url.hostname || !database) return FORM;
  if (!TLS_BY_QUERY.has(url.search)) {
    return "only `sslmode` may follow the database; use the keys `tls`, `caFile` and `password`";
  }
  return {
    product: scheme.product,
    host: url.hostname.replace(/^\[|\]$/g, "").toLowerCase(),
    port: Number(url.port || scheme.port),
    user,
    password: password || undefined,
    database,
    tls: TLS_BY_QUERY.get(url.search),
    label: `${url.protocol}//${url.host}${url.pathname}`,
  };
}

function decoded(parts: readonly string[]): string[] {
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return [];
  }
}
