import type { QueryCompiler, RawBuilder } from "kysely";
import type { DatabaseUrl } from "../../config/kinds/sql-url.ts";
import type { Session } from "./session.ts";

export type Sql = RawBuilder<unknown>;

/**
 * Every value travels as text, so that no driver rounds a number or moves a date. Bytes are in hex,
 * and a time is `YYYY-MM-DD HH:MM:SS.fraction`, in UTC if it is an instant.
 */
export type Cell = string | null;
export type Row = readonly Cell[];

/** A `timestamp` has no time zone. Whatever is `other` reads as its server spells it. */
export type ColumnType =
  | "text"
  | "integer"
  | "decimal"
  | "boolean"
  | "date"
  | "timestamp"
  | "instant"
  | "bytes"
  | "uuid"
  | "other";

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  /** The dialect's own name for the type. */
  readonly native: string;
  /** It is NOT NULL and has a default. */
  readonly defaultsNotNull?: boolean;
  readonly autoIncrements?: boolean;
}

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

export interface Result {
  readonly rows: readonly Row[];
  /** How many rows a write matched. */
  readonly count: number;
  /** MySQL's first generated key. */
  readonly insertId?: string;
}

export interface Login extends Pick<DatabaseUrl, "host" | "port" | "user" | "database"> {
  readonly password: string;
  /** Present where TLS is a must. The certificate is always verified. */
  readonly tls?: { readonly ca?: Buffer };
  readonly timeoutMs: number;
}

/** One connection of a driver. It throws the driver's own errors. */
export interface Wire {
  /** Waited for before anything else. */
  readonly connected: Promise<unknown>;
  command(text: string): Promise<unknown>;
  run(statement: Statement): Promise<Result>;
  /** Ending without an error is the promise that every row came. */
  stream(statement: Statement): AsyncIterator<readonly Row[]>;
  /** The columns of a query that gives no rows. */
  columnsOf(statement: Statement): Promise<Column[]>;
  /** Takes effect at once, whatever is under way. */
  close(): void;
}

/** Rows of cells for some columns of a table. */
export interface Block {
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
}

export interface Insertion extends Block {
  readonly table: Sql;
  /** What to return of each new row: its key, and more only if the dialect `returnsValues`. */
  readonly returning: readonly Column[];
}

/** Each row has its key first, and then a cell for each of `columns`. */
export interface Update extends Block {
  readonly table: Sql;
  readonly key: readonly Column[];
}

export interface Catalogue {
  /** Schema, name, and 1 or 0 for `hasTransactions` and `isPlain`: of those so named in any case. */
  tables(schema: string | undefined, name: string): Sql;
  /** Name, and 1 or 0 for `defaultsNotNull` and `autoIncrements`. */
  columns(schema: string, table: string): Sql;
  /** Index, column and 1 or 0 for the primary key: for each column of a unique key, in order. */
  keys(schema: string, table: string): Sql;
}

/** How to learn of changes that are made and not yet committed. */
type Uncommitted =
  /** Gives an id for each transaction that is open. */
  | { readonly transactions: Sql }
  /** An aggregate that differs between a `dirty` read and a snapshot if any of the cells does. */
  | { checksum(columns: readonly Sql[]): Sql };

/** All that differs between products. */
export interface Dialect {
  connect(login: Login): Wire;
  /** `change`: the server refused these values, and may well take others. */
  blame(error: unknown): "change" | "password" | "system";
  readonly compiler: QueryCompiler;
  readonly mostParameters: number;
  /** The commands that start each kind of transaction. */
  readonly begin: {
    readonly read: readonly string[];
    readonly write: readonly string[];
    readonly dirty?: readonly string[];
  };
  readonly catalogue: Catalogue;
  readonly uncommitted: Uncommitted;

  cell(column: Column, expression: Sql): Sql;
  /** An aggregate that gives the cells as a JSON array. */
  cells(column: Column, expression: Sql): Sql;
  parameter(column: Column, cell: Cell): Sql;
  /** The condition that these columns of `t` hold one of the rows. */
  among(block: Block): Sql;
  /** How many rows one `among` or `update` should hold at most. */
  readonly mostRows: number;
  update(update: Update): Sql;
  delete(table: Sql, condition: Sql): Sql;
  /** Gives the new rows in order, unless nothing is asked for. */
  insert(session: Session, insertion: Insertion): Promise<readonly Row[]>;
  readonly returnsValues: boolean;
}
