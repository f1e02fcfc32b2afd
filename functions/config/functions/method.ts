export interface Parameter {
  /** As CEL names it. */
  readonly type: string;
  /** Throws if this text is of no use. It is asked when the file loads, wherever that is a literal. */
  check?(text: string): unknown;
}

/** A function of ours that an expression calls on a value, as in `sn.lower("tr")`. */
export interface Method {
  readonly on: string;
  readonly takes?: readonly Parameter[];
  /** One more parameter, which may be left out. */
  readonly optional?: Parameter;
  readonly gives: string;
  /** Gets the value, and then the parameters. An `int` is a `bigint`. */
  readonly run: (...operands: never[]) => unknown;
}

export type Methods = Readonly<Record<string, Method>>;

export const TEXT: Parameter = { type: "string" };
export const INT: Parameter = { type: "int" };
export const TEXT_TO_TEXT = { on: "string", gives: "string" };
