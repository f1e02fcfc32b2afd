import type { Reading } from "./reading.ts";
import type { AttributeType } from "./schema.ts";
import { isBinary, isStoredVerbatim, needsBinaryOption } from "./syntaxes.ts";

/** An attribute that the topology names or a mirror copies, as the server knows it. */
export interface Field {
  readonly type: AttributeType;
  /** What the server is asked for: the type's own name, and options such as `;lang-de`. */
  readonly description: string;
  /** The names that the topology has for it: none for a mere anchor, several with aliases. */
  readonly keys: string[];
  /** For those of the keys whose values are not the stored ones. */
  readonly readings: Map<string, Reading>;
  readonly binary: boolean;
  readonly verbatim: boolean;
}

/** Options that say how values travel, and not which attribute they belong to. */
const TRANSFER_OPTION = /^(binary$|range=)/i;

/** Finds fields under any spelling: an alias, an OID, or options in another order. */
export class Fields {
  /** Those that were added. */
  readonly all: Field[] = [];
  readonly #byIdentity = new Map<string, Field>();
  /** Spares the hot path from taking the same few descriptions apart for every entry. */
  readonly #bySpelling = new Map<string, Field | undefined>();
  readonly #other?: (spelling: string) => Field | undefined;

  /** `other` is asked for any that was not added. */
  constructor(other?: (spelling: string) => Field | undefined) {
    this.#other = other;
  }

  add(type: AttributeType, spelling: string, binary?: boolean): Field {
    const options = optionsOf(spelling);
    const known = this.#byIdentity.get(identityOf(type.oid, options));
    if (known) return known;
    const keys = [...(this.#other?.(spelling)?.keys ?? [])];
    const field = { ...fieldOf(type, spelling, { binary }), keys };
    for (const name of [type.oid, ...type.names]) {
      this.#byIdentity.set(identityOf(name, options), field);
    }
    this.all.push(field);
    this.#bySpelling.clear();
    return field;
  }

  readonly find = (spelling: string): Field | undefined => {
    const known = this.#bySpelling.get(spelling);
    if (known || this.#bySpelling.has(spelling)) return known;
    const identity = identityOf(typeNameOf(spelling), optionsOf(spelling));
    const field = this.#byIdentity.get(identity) ?? this.#other?.(spelling);
    this.#bySpelling.set(spelling, field);
    return field;
  };
}

export function fieldOf(
  type: AttributeType,
  spelling: string,
  { binary = isBinary(type), keepsBinaryOption = false },
): Field {
  const hasBinaryOption =
    needsBinaryOption(type) || (keepsBinaryOption && /;binary(;|$)/i.test(spelling));
  const transfer = hasBinaryOption ? ["binary"] : [];
  return {
    type,
    description: [type.names[0] ?? type.oid, ...optionsOf(spelling), ...transfer].join(";"),
    keys: [],
    readings: new Map(),
    binary: binary || hasBinaryOption,
    verbatim: isStoredVerbatim(type),
  };
}

export function typeNameOf(description: string): string {
  return description.replace(/;.*/, "");
}

function optionsOf(description: string): string[] {
  const options = description.split(";").slice(1);
  return options.filter((option) => !TRANSFER_OPTION.test(option));
}

function identityOf(name: string, options: readonly string[]): string {
  const parts = [name, ...options].map((part) => part.toLowerCase());
  return parts.sort().join(";");
}
