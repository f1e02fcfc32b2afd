import type { Value } from "../../model/values.ts";

/** How an attribute that the topology names is made from one that the server stores. */
export interface Reading {
  /** The stored attribute. Several readings may share one, as flags do. */
  readonly attribute: string;
  /** Whether the stored values are bytes, whatever the schema says. */
  readonly binary?: boolean;
  /** Gives nothing for a stored value that means "none". */
  decode(stored: Value): Value | undefined;
  /** The way back, for searches and writes. Gives nothing for a value that cannot be stored. */
  encode?(value: Value): Value | undefined;
  /** What is stored for "none", where the attribute cannot be removed. */
  readonly none?: Value;
  /** For a flag, its bit in the stored number. */
  readonly bit?: number;
}
