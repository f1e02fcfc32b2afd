// The package publishes these, so this file imports nothing.

/** What a function of the module may take from an expression, and give. */
export type RuleValue = string | number | boolean | readonly (string | number | boolean)[];

/** Attributes, by name in any letter case. */
export interface AttributeValues {
  /** The first value, or `""` if there is none. */
  first(name: string): string;
  all(name: string): string[];
  /** The bytes of the first value, in lower-case hex. */
  hex(name: string): string;
}

export interface ScriptInput {
  /** The object on the way in, and the identity on the way out. */
  readonly source: AttributeValues;
  /** The source before its last change. For a rule's `call`, not for the `script` step. */
  readonly old: AttributeValues;
  /** What the flows have given the destination's attributes. */
  readonly flowed: AttributeValues;
  /** The last change: `add`, `modify`, `rename` or `delete`. For a rule's `call` too. */
  readonly event: string;
  /** `import` or `export`. */
  readonly direction: string;
  /** The connector that owns the identity, or `""`. */
  readonly owner: string;
  /** Whether the object is that system's own, and not one that Rejoin made. */
  readonly native: boolean;
  /** On the way in, the object's DN or anchor. On the way out, that of the identity's own object. */
  readonly dn: string;
}

/** The attributes to change. `null`, `""` and `[]` clear one, and `undefined` leaves it as it flowed. */
export type ScriptResult = Readonly<Record<string, RuleValue | null | undefined>> | undefined;

/** A function that `script` or a rule's `call` names. It must be synchronous and pure. */
export type Script = (input: ScriptInput) => ScriptResult;
