import { fold } from "../../model/values.ts";
import { digestOf } from "../digest.ts";
import type { Faults } from "../faults.ts";
import { suggestion } from "../nearest.ts";

export interface Table {
  /** By folded key. */
  readonly values: ReadonlyMap<string, string>;
  readonly digest: string;
}

export type Tables = ReadonlyMap<string, Table>;

type StatedTable = Readonly<Record<string, string | number | boolean>>;

export function compileTables(
  stated: Readonly<Record<string, StatedTable>>,
  faults: Faults,
): Tables {
  return new Map(Object.entries(stated).map(([name, rows]) => [name, tableOf(name, rows, faults)]));
}

export function tableNamed(name: string, tables: Tables): Table {
  const table = tables.get(name);
  if (table) return table;
  const advice = tables.size > 0 ? suggestion(name, [...tables.keys()]) : 'add it under "tables"';
  throw new Error(`there is no table "${name}"; ${advice}`);
}

/** With no default an unknown key fails, since giving nothing would clear the value in a target. */
export function lookup(tables: Tables, name: string, key: string, fallback?: string): string {
  const folded = fold(key);
  const value = tableNamed(name, tables).values.get(folded) ?? fallback;
  if (value !== undefined || folded === "") return value ?? "";
  throw new Error(`the table "${name}" lacks "${key}"; add it, or give lookup() a default`);
}

function tableOf(name: string, rows: StatedTable, faults: Faults): Table {
  const values = new Map<string, string>();
  for (const [key, value] of Object.entries(rows)) {
    if (values.has(fold(key))) {
      faults.at(
        ["tables", name, key],
        `"${key}" equals another key but for case or spaces; keep one`,
      );
    }
    values.set(fold(key), String(value));
  }
  return { values, digest: digestOf(Object.fromEntries(values)) };
}
