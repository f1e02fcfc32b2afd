import { fold, type Value } from "../../model/values.ts";

/** What was seen of a table, or of one class of entries. */
export interface Sample {
  readonly columns: readonly Column[];
  readonly rowCount: number;
  /** False if there are more rows than these. */
  readonly isWhole: boolean;
  /** The columns by which the system itself tells rows apart. */
  readonly primaryKey?: readonly string[];
}

export interface Column {
  readonly name: string;
  /** Of all rows, without the empty ones. */
  readonly values: readonly Value[];
  /** How many rows have a value. */
  readonly filled: number;
}

export function columnsOf(
  names: readonly string[],
  rows: readonly (readonly (Value | undefined)[])[],
): Column[] {
  return names.map((name, index) => {
    const values = rows.map((row) => row[index] ?? "").filter((value) => value !== "");
    return { name, values, filled: values.length };
  });
}

/** How many values are the same as an earlier one. */
export function repeatsIn({ values }: Column): number {
  return values.length - new Set(values.map(fold)).size;
}

export function allMatch({ values }: Column, pattern: RegExp): boolean {
  return values.length > 0 && values.every((value) => pattern.test(value));
}

export function extentOf({ rowCount, isWhole }: Sample): string {
  return `${isWhole ? "all" : "the first"} ${rowCount}`;
}
