import { connect } from "node:net";
import { createConnection, type FieldPacket, type QueryResult } from "mysql2";
import type { Column, ColumnType, Login, Statement, Wire } from "../dialect.ts";
import { asCells, paged } from "./pages.ts";

const BINARY = 63;
/** Room for the type and length that go with each parameter. */
const BYTES_BESIDE_PARAMETER = 12;

/** By the protocol's numbers. */
const TYPES = new Map<number | undefined, ColumnType>([
  ...[1, 2, 3, 8, 9, 13, 16].map((number) => [number, "integer"] as const),
  ...[0, 246].map((number) => [number, "decimal"] as const),
  ...[15, 249, 250, 251, 252, 253, 254].map((number) => [number, "text"] as const),
  [7, "instant"],
  [10, "date"],
  [12, "timestamp"],
  [255, "bytes"],
]);
const [TINYINT, BIT] = [1, 16];

// Only a strict session refuses what does not fit, and only a padded one would show CHAR's padding.
const SET_UP = `set session
  sql_mode = concat(replace(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), ',STRICT_ALL_TABLES'),
  group_concat_max_len = 1073741824, net_write_timeout = 3600,
  sql_select_limit = 18446744073709551615, sql_safe_updates = 0, completion_type = 0`;

export function connectToMysql(login: Login): Wire {
  const { host, port, user, database, password, tls, timeoutMs } = login;
  // The driver does not tell TLS an IP address, which then checks the certificate against `_host`.
  const socket = Object.assign(connect({ host, port, noDelay: true }), { _host: host });
  const connection = createConnection({
    ...{ host, port, user, database, password, stream: socket },
    ssl: tls && { ...tls, rejectUnauthorized: true, verifyIdentity: true },
    connectTimeout: timeoutMs,
    charset: "utf8mb4",
    flags: ["-LOCAL_FILES"],
    maxPreparedStatements: 32,
    ...{ rowsAsArray: true, jsonStrings: true, supportBigNumbers: true, bigNumberStrings: true },
  });
  // The query that is under way, or else the next one, fails with it too.
  connection.on("error", () => {});
  const client = connection.promise();
  let packetBytes = Number.POSITIVE_INFINITY;

  async function run(statement: Statement) {
    requireFit(statement, packetBytes);
    const [result] = await client.execute({
      sql: statement.sql,
      values: [...statement.parameters],
    });
    return resultOf(result);
  }

  async function setUp(): Promise<void> {
    await client.connect();
    await client.query(SET_UP);
    const { rows } = await run({ sql: "select @@max_allowed_packet", parameters: [] });
    packetBytes = Number(rows[0]?.[0]);
  }

  return {
    connected: setUp(),
    command: (text) => client.query(text),
    run,

    stream: ({ sql, parameters }) =>
      paged((sink) => {
        connection.once("error", sink.end);
        connection
          .execute({ sql, values: [...parameters] })
          .on("result", (row) => Array.isArray(row) && sink.row(asCells(row)))
          .on("error", sink.end)
          .on("end", () => {
            connection.off("error", sink.end);
            sink.end();
          });
        return connection;
      }),

    columnsOf: async ({ sql }) => (await client.execute(sql))[1].map(columnOf),

    close() {
      connection.end(() => {});
      setImmediate(() => socket.destroy());
    },
  };
}

function resultOf(result: QueryResult) {
  if (!Array.isArray(result)) {
    return { rows: [], count: result.affectedRows, insertId: String(result.insertId) };
  }
  const rows: unknown[] = result;
  return { rows: rows.filter(Array.isArray).map(asCells), count: rows.length };
}

function columnOf({ name, columnType, columnLength, characterSet, decimals }: FieldPacket): Column {
  const type = TYPES.get(columnType) ?? "other";
  if (columnType === BIT)
    return { name, type: columnLength === 1 ? "boolean" : type, native: "bit" };
  if (columnType === TINYINT && columnLength === 1) {
    return { name, type: "boolean", native: "tinyint" };
  }
  if (type === "text" && characterSet === BINARY) return { name, type: "bytes", native: "binary" };
  return { name, type, native: type === "decimal" ? `decimal(65, ${decimals})` : type };
}

/** The server answers a larger packet by hanging up, which would stop every other change too. */
function requireFit({ parameters }: Statement, packetBytes: number): void {
  let bytes = 0;
  for (const parameter of parameters) {
    const isSized = typeof parameter === "string" || Buffer.isBuffer(parameter);
    bytes += BYTES_BESIDE_PARAMETER + (isSized ? Buffer.byteLength(parameter) : 0);
  }
  if (bytes < packetBytes) return;
  const error = new Error("the values take more than the server's max_allowed_packet");
  throw Object.assign(error, { sqlState: "22001" });
}
