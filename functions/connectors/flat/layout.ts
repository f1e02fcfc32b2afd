// A flat file holds records of one type. Each kind says how its records are laid out; what makes an
// object of a record, and which changes a file takes, is the same for all of them.
import type { Attributes, Value } from "../../model/values.ts";
import type { Edit } from "../file/edits.ts";

export interface Reader<Row> {
  /** What messages call a record. */
  readonly noun: "row" | "record";
  /** Why it cannot be taken for an object, if it cannot. */
  faultOf(row: Row): string | undefined;
  valuesOf(row: Row, attribute: string): Value[];
}

export interface Layout<Row> extends Reader<Row> {
  /** What must come before the first new record, such as a header. */
  readonly opening?: readonly Edit[];
  /** The record, or a new one, with these values. Throws `ObjectError` if it cannot hold them. */
  render(set: Attributes, row?: Row): Rendered;
}

export interface Rendered {
  /** Without line ends. */
  readonly lines: readonly string[];
  /** What a read will show of the attributes that were set. */
  readonly readBack: Attributes;
}

/** Records in batches. Of a file that can be written there is at least one batch. */
export type Batches<Row, Known = Layout<Row>> = AsyncIterable<{
  readonly layout: Known;
  readonly rows: readonly Row[];
}>;
