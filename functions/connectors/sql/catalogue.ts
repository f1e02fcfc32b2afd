import { sql } from "kysely";
import { oneOf, suggestion } from "../../config/nearest.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Column, Row, Sql } from "./dialect.ts";
import type { Session } from "./session.ts";

/** A table, view or query. */
export interface Relation {
  /** For messages. */
  readonly label: string;
  /** What follows `from`. */
  readonly source: Sql;
  readonly columns: readonly Column[];
  readonly primaryKey: readonly string[];
  /** The primary key among them. */
  readonly uniqueKeys: readonly (readonly string[])[];
  readonly hasTransactions: boolean;
  /** It is known to be a table on which no trigger or rule changes what is written. */
  readonly isPlain?: boolean;
}

const PART = '"(?:[^"]|"")+"|[^."][^.]*';
const TABLE_NAME = new RegExp(`^(?:(${PART})\\.)?(${PART})$`);

export async function describeTable(session: Session, typed: string): Promise<Relation> {
  const { catalogue } = session.dialect;
  const { schema, name, ...traits } = await findTable(session, typed);
  const source = sql.id(schema, name);
  const facts = await session.rows(catalogue.columns(schema, name));
  const columns = (await columnsOf(session, source)).map((column) => {
    const [, defaultsNotNull, autoIncrements] = facts.find(([own]) => own === column.name) ?? [];
    const flags = {
      defaultsNotNull: isSet(defaultsNotNull),
      autoIncrements: isSet(autoIncrements),
    };
    return { ...column, ...flags };
  });
  const keys = keysOf(await session.rows(catalogue.keys(schema, name)));
  return { label: `Table ${typed}`, source, columns, ...keys, ...traits };
}

export async function describeQuery(session: Session, text: string, of: string): Promise<Relation> {
  // The line end closes a last comment.
  const source = sql`(${sql.raw(text.replace(/[;\s]+$/, ""))}\n)`;
  const columns = await columnsOf(session, source);
  const label = `The query of ${of}`;
  return { label, source, columns, primaryKey: [], uniqueKeys: [], hasTransactions: true };
}

/** In any letter case, unless that is all that tells two columns apart. */
export function columnNamed({ label, columns }: Relation, typed: string): Column {
  const alike = columns.filter(({ name }) => name.toLowerCase() === typed.toLowerCase());
  const [column, rival] = narrowed(alike, ({ name }) => name === typed);
  if (column && !rival) return column;
  const names = (column ? alike : columns).map(({ name }) => name);
  const advice = column ? `write ${oneOf(names)}.` : suggestion(typed, names);
  throw new RejoinError(`${label} has no column "${typed}"; ${advice}`);
}

async function findTable(session: Session, typed: string) {
  const [, schema, name] = Array.from(
    TABLE_NAME.exec(typed) ?? [],
    (part) => part && unquoted(part),
  );
  if (!name) {
    throw new RejoinError(
      `"${typed}" cannot name a table. Write NAME or SCHEMA.NAME, with double quotes around a part that holds a dot.`,
    );
  }
  const alike = await session.rows(session.dialect.catalogue.tables(schema, name));
  const inSchema = narrowed(alike, (row) => row[0] === schema);
  const [found, rival] = narrowed(inSchema, (row) => row[1] === name);
  if (!found) {
    throw new RejoinError(
      `${session.label} has no table or view "${typed}". Check its name and schema, and the user's rights.`,
    );
  }
  if (rival) {
    const names = alike.map((row) => `${row[0]}.${row[1]}`);
    throw new RejoinError(`"${typed}" names several tables; write ${oneOf(names)}.`);
  }
  const [hasTransactions = false, isPlain] = found.slice(2).map(isSet);
  return { schema: found[0] ?? "", name: found[1] ?? "", hasTransactions, isPlain };
}

function columnsOf(session: Session, source: Sql): Promise<Column[]> {
  return session.columnsOf(sql`select * from ${source} t where 1 = 0`);
}

function keysOf(rows: readonly Row[]): Pick<Relation, "primaryKey" | "uniqueKeys"> {
  const columnsWhere = (holds: (row: Row) => boolean) =>
    rows.filter(holds).map(([, column]) => column ?? "");
  const indexes = [...new Set(rows.map(([index]) => index))];
  return {
    primaryKey: columnsWhere((row) => isSet(row[2])),
    uniqueKeys: indexes.map((index) => columnsWhere((row) => row[0] === index)),
  };
}

/** Those that pass, if any does. */
function narrowed<T>(items: readonly T[], passes: (item: T) => boolean): readonly T[] {
  return items.some(passes) ? items.filter(passes) : items;
}

function unquoted(part: string): string {
  return part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part;
}

function isSet(flag: string | null | undefined): boolean {
  return flag === "1";
}
