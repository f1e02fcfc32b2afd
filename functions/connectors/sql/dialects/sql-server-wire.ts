import type { EventEmitter } from "node:events";
import type { Column, ColumnType, Login, Result, Row, Statement, Wire } from "../dialect.ts";
import { optionalDriver } from "./optional-driver.ts";
import { asCells, paged } from "./pages.ts";

type Done = (error?: Error | null, count?: number) => void;

/** The part of `tedious` that is used. */
interface Tedious {
  readonly TYPES: { readonly NVarChar: unknown };
  readonly Request: new (text: string, done: Done) => Request;
  readonly Connection: new (
    config: object,
  ) => EventEmitter & {
    connect(done: Done): void;
    execSql(request: Request): void;
    execSqlBatch(request: Request): void;
    close(): void;
  };
}

interface Request extends EventEmitter {
  addParameter(name: string, type: unknown, value: unknown): void;
  pause(): void;
  resume(): void;
}

const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^n?(char|varchar|text)$/, "text"],
  [/^(tiny|small|big)?int$/, "integer"],
  [/^(decimal|numeric|money|smallmoney)$/, "decimal"],
  [/^bit$/, "boolean"],
  [/^date$/, "date"],
  [/^(smalldatetime|datetime2?)$/, "timestamp"],
  [/^datetimeoffset$/, "instant"],
  // Its `timestamp` is a row version.
  [/^(binary|varbinary|image|timestamp|rowversion)$/, "bytes"],
  [/^uniqueidentifier$/, "uuid"],
];

const DESCRIBE = `select name, system_type_name
  from sys.dm_exec_describe_first_result_set(@1, null, 0) order by column_ordinal`;

export function connectToSqlServer(login: Login): Wire {
  const tedious = optionalDriver<Tedious>("tedious", "SQL Server");
  const connection = new tedious.Connection(configOf(login));
  // The request that is under way, or else the next one, fails with it too.
  connection.on("error", () => {});

  function send({ sql, parameters }: Statement, onRow: (row: Row) => void, done: Done): Request {
    const request = new tedious.Request(sql, done);
    for (const [index, value] of parameters.entries()) {
      request.addParameter(String(index + 1), tedious.TYPES.NVarChar, value);
    }
    request.on("row", (cells: { value: unknown }[]) => {
      onRow(asCells(cells.map(({ value }) => value)));
    });
    // Parameters take a procedure call, in which no transaction may begin or end.
    if (parameters.length > 0) connection.execSql(request);
    else connection.execSqlBatch(request);
    return request;
  }

  const run = (statement: Statement) =>
    new Promise<Result>((resolve, reject) => {
      const rows: Row[] = [];
      const done: Done = (error, count = 0) => (error ? reject(error) : resolve({ rows, count }));
      send(statement, (row) => rows.push(row), done);
    });

  return {
    connected: new Promise<void>((resolve, reject) => {
      connection.connect((error) => (error ? reject(error) : resolve()));
    }),
    command: (sql) => run({ sql, parameters: [] }),
    run,
    stream: (statement) => paged((sink) => send(statement, sink.row, sink.end)),

    async columnsOf(statement) {
      // The description of a faulty query has no error of its own to throw.
      await run(statement);
      return (await run({ sql: DESCRIBE, parameters: [statement.sql] })).rows.map(columnOf);
    },

    close: () => connection.close(),
  };
}

function configOf({ host, port, user, database, password, tls, timeoutMs }: Login): object {
  return {
    server: host,
    authentication: { type: "default", options: { userName: user, password } },
    options: {
      ...{ port, database, appName: "rejoin", connectTimeout: timeoutMs, requestTimeout: 0 },
      encrypt: tls !== undefined,
      trustServerCertificate: false,
      cryptoCredentialsDetails: { ...tls },
    },
  };
}

function columnOf([name, declared]: Row): Column {
  const native = declared?.replace(/\(.*/, "") ?? "";
  return { name: name ?? "", native, type: TYPES.find(([is]) => is.test(native))?.[1] ?? "other" };
}
