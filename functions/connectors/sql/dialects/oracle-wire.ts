import { isIPv6 } from "node:net";
import { RejoinError } from "../../../model/errors.ts";
import type { Column, ColumnType, Login, Row, Statement, Wire } from "../dialect.ts";
import { optionalDriver } from "./optional-driver.ts";
import { asCells, PAGE_SIZE } from "./pages.ts";

/** The part of `oracledb` that is used. */
interface OracleDb {
  readonly OUT_FORMAT_ARRAY: number;
  readonly BIND_OUT: number;
  readonly STRING: unknown;
  readonly BUFFER: unknown;
  getConnection(attributes: object): Promise<Connection>;
}

interface Connection {
  execute(text: string, binds: readonly unknown[], options: object): Promise<Executed>;
  break(): Promise<void>;
  close(): Promise<void>;
}

interface Executed {
  readonly rows?: unknown[][];
  readonly rowsAffected?: number;
  readonly outBinds?: unknown[];
  readonly metaData?: Metadata[];
  readonly resultSet?: { getRows(count: number): Promise<unknown[][]>; close(): Promise<void> };
}

interface Metadata {
  readonly name: string;
  readonly dbTypeName: string;
}

/** As a parameter, it takes a cell that the statement gives back. Those make one row. */
export const RETURNED = Symbol("returned");

const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^N?(CHAR|VARCHAR2|CLOB)$/, "text"],
  [/^NUMBER$/, "decimal"],
  [/^BOOLEAN$/, "boolean"],
  [/^(DATE|TIMESTAMP)$/, "timestamp"],
  [/^TIMESTAMP WITH/, "instant"],
  [/^(RAW|BLOB)$/, "bytes"],
];

export function connectToOracle(login: Login): Wire {
  const oracledb = optionalDriver<OracleDb>("oracledb", "Oracle");
  const opened = oracledb.getConnection(attributesOf(login));
  const lobs = new Map([
    ["CLOB", { type: oracledb.STRING }],
    ["NCLOB", { type: oracledb.STRING }],
    ["BLOB", { type: oracledb.BUFFER }],
  ]);
  const returned = { dir: oracledb.BIND_OUT, type: oracledb.STRING, maxSize: 4000 };

  async function execute({ sql, parameters }: Statement, options = {}): Promise<Executed> {
    const binds = parameters.map((value) => (value === RETURNED ? returned : value));
    return (await opened).execute(sql, binds, {
      ...{ outFormat: oracledb.OUT_FORMAT_ARRAY, autoCommit: false, maxRows: 0, ...options },
      fetchArraySize: PAGE_SIZE,
      fetchTypeHandler: ({ dbTypeName }: Metadata) => lobs.get(dbTypeName),
    });
  }
  const command = (sql: string) => execute({ sql, parameters: [] });

  return {
    connected: command("alter session set nls_numeric_characters = '.,' nls_calendar = gregorian"),
    command,

    async run(statement) {
      const { rows = [], rowsAffected = 0, outBinds } = await execute(statement);
      return { rows: (outBinds ? [outBinds.flat()] : rows).map(asCells), count: rowsAffected };
    },

    async *stream(statement): AsyncGenerator<Row[]> {
      const { resultSet } = await execute(statement, { resultSet: true });
      if (!resultSet) throw new Error("the query gave no result");
      for (;;) {
        const rows = await resultSet.getRows(PAGE_SIZE);
        if (rows.length === 0) return resultSet.close();
        yield rows.map(asCells);
      }
    },

    columnsOf: async (statement) => ((await execute(statement)).metaData ?? []).map(columnOf),

    close() {
      const closing = opened.then((open) => open.break().finally(() => open.close()));
      closing.catch(() => {});
    },
  };
}

function attributesOf({ host, port, user, database, password, tls, timeoutMs }: Login): object {
  // The driver takes certificates only in a wallet, together with a client's key.
  if (tls?.ca) {
    throw new RejoinError("Oracle takes no `caFile`. Name that file in NODE_EXTRA_CA_CERTS.");
  }
  const address = `${isIPv6(host) ? `[${host}]` : host}:${port}/${database}`;
  return {
    ...{ user, password, connectString: `${tls ? "tcps" : "tcp"}://${address}` },
    sslServerDNMatch: true,
    connectTimeout: Math.ceil(timeoutMs / 1000),
  };
}

function columnOf({ name, dbTypeName: native }: Metadata): Column {
  return { name, native, type: TYPES.find(([is]) => is.test(native))?.[1] ?? "other" };
}
