import { Socket } from "node:net";
import pg from "pg";
import Cursor from "pg-cursor";
import type { Column, ColumnType, Login, Row, Statement, Wire } from "../dialect.ts";
import { sizeOfPageAfter } from "./pages.ts";

/** Room for an object of 50 MB, even in hex. */
const ROW_MB = 128;

const AS_TEXT = { getTypeParser: () => (text: string) => text };

const TYPES = new Map<string, ColumnType>([
  ["text", "text"],
  ["character varying", "text"],
  ["bpchar", "text"],
  ["citext", "text"],
  ["name", "text"],
  ["smallint", "integer"],
  ["integer", "integer"],
  ["bigint", "integer"],
  ["numeric", "decimal"],
  ["boolean", "boolean"],
  ["date", "date"],
  ["timestamp without time zone", "timestamp"],
  ["timestamp with time zone", "instant"],
  ["bytea", "bytes"],
  ["uuid", "uuid"],
]);

// A type is named without its length, since a cast to that would cut text short without a word.
const TYPE_NAMES = `select format_type(id, -1)
  from unnest($1::oid[]) with ordinality types (id, place) order by place`;

/** The driver gathers a row whole, and one of 512 MB would end the process from inside its parser. */
function limitRows(connection: pg.Connection): void {
  const { stream } = connection;
  let bytes = 0;
  const startAfresh = () => {
    bytes = 0;
  };
  connection.on("dataRow", startAfresh).on("readyForQuery", startAfresh);
  stream.on("data", ({ length }: Buffer) => {
    bytes += length;
    if (bytes <= ROW_MB * 1e6) return;
    stream.destroy(new Error(`a row takes more than ${ROW_MB} MB; shorten it, or leave it out`));
  });
}

export function connectToPostgres(login: Login): Wire {
  const { host, port, user, database, password, tls, timeoutMs } = login;
  const socket = new Socket();
  const client = new pg.Client({
    ...{ host, port, user, database },
    // As a function, so that an empty one is not sought in the environment or in a file.
    password: () => password,
    ssl: tls ? { ...tls, rejectUnauthorized: true } : false,
    application_name: "rejoin",
    connectionTimeoutMillis: timeoutMs,
    types: AS_TEXT,
    stream: () => socket,
  });
  // The query that is under way, or else the next one, fails with it too.
  client.on("error", () => {});

  // The extended protocol takes one statement only, whatever a user's query holds.
  const query = ({ sql, parameters }: Statement) => {
    const config = { text: sql, values: [...parameters], queryMode: "extended" };
    return client.query<(string | null)[]>({ ...config, rowMode: "array" });
  };

  return {
    connected: client.connect().then(() => limitRows(client.connection)),
    command: (text) => client.query(text),

    async run(statement) {
      const { rows, rowCount } = await query(statement);
      return { rows, count: rowCount ?? 0 };
    },

    async *stream({ sql, parameters }) {
      const options = { rowMode: "array", types: AS_TEXT } as const;
      const cursor = client.query(new Cursor<Row>(sql, [...parameters], options));
      let rows = await cursor.read(sizeOfPageAfter());
      while (rows.length > 0) {
        // The server works on the next page meanwhile. A failure is met when its turn comes.
        const next = cursor.read(sizeOfPageAfter(rows));
        next.catch(() => {});
        yield rows;
        rows = await next;
      }
    },

    async columnsOf(statement) {
      const { fields } = await query(statement);
      const ids = fields.map(({ dataTypeID }) => dataTypeID);
      const { rows } = await query({ sql: TYPE_NAMES, parameters: [ids] });
      return fields.map(({ name }, index): Column => {
        const native = rows[index]?.[0] ?? "text";
        return { name, native, type: TYPES.get(native) ?? "other" };
      });
    },

    close() {
      client.end().catch(() => {});
      setImmediate(() => socket.destroy());
    },
  };
}
