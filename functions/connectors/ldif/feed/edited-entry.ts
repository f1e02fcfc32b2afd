import type { Rdn } from "../../../model/dn.ts";
import { ObjectError, unlessFaulty } from "../../../model/errors.ts";
import { matchingKey } from "../../../model/filter-match.ts";
import { fromText } from "../../../model/values.ts";
import { describe } from "../descriptions.ts";
import { type Field, readValue, textField } from "../fields.ts";
import type { Modification } from "./change-records.ts";

/** By the form in which they compare, so that one member of a large group is found at once. */
type Values = Map<string, Field[]>;

const INTEGER = /^-?\d+$/;

/** The attributes of an entry, as change records leave them. */
export class EditedEntry {
  readonly #original: readonly Field[];
  readonly #edited = new Map<string, Values>();

  constructor(fields: readonly Field[]) {
    this.#original = fields;
  }

  get fields(): readonly Field[] {
    if (this.#edited.size === 0) return this.#original;
    return this.#original
      .filter(({ attribute }) => !this.#edited.has(attribute))
      .concat([...this.#edited.values()].flatMap((values) => [...values.values()].flat()));
  }

  /** To add what is there, or to clear what is not, leaves what was meant. Throws `ObjectError`. */
  modify({ operation, name, values: fields }: Modification): void {
    const values = this.#valuesOf(name);
    if (operation === "increment") {
      increment(values, name, fields);
    } else if (operation === "delete" && fields.length > 0) {
      const [absent] = fields.filter((field) => !remove(values, field));
      if (absent) throw new ObjectError(`${name} lacks the value on line ${absent.line}`);
    } else {
      if (operation !== "add") values.clear();
      for (const field of fields) insert(values, field);
    }
  }

  /** Takes out the values of one RDN, and puts in those of another. */
  rename(from: Rdn, to: Rdn): void {
    for (const field of fieldsOf(from)) remove(this.#valuesOf(field.name), field);
    for (const field of fieldsOf(to)) {
      const values = this.#valuesOf(field.name);
      if (!values.has(keyOf(field))) insert(values, field);
    }
  }

  #valuesOf(name: string): Values {
    const { attribute } = describe(name);
    let values = this.#edited.get(attribute);
    if (!values) {
      values = new Map();
      this.#edited.set(attribute, values);
      for (const field of this.#original) {
        if (field.attribute === attribute) insert(values, field);
      }
    }
    return values;
  }
}

function fieldsOf(rdn: Rdn): Field[] {
  return rdn.map(({ attribute, value }) => textField(attribute, fromText(value)));
}

/** A value that cannot be read is kept, so that the entry is rejected for as long as it has it. */
function spellingOf(field: Field): string {
  return unlessFaulty(() => readValue(field)) ?? field.content;
}

function keyOf(field: Field): string {
  return matchingKey(spellingOf(field));
}

function insert(values: Values, field: Field): void {
  const key = keyOf(field);
  values.set(key, [...(values.get(key) ?? []), field]);
}

/** With no schema to say whether case counts, the very same spelling goes first. */
function remove(values: Values, field: Field): boolean {
  const key = keyOf(field);
  const alike = values.get(key) ?? [];
  const others = alike.filter((held) => spellingOf(held) !== spellingOf(field));
  if (others.length === 0 || others.length === alike.length) return values.delete(key);
  values.set(key, others);
  return true;
}

function increment(values: Values, name: string, steps: readonly Field[]): void {
  const held = [...values.values()].flat().map(spellingOf);
  const [step = "", second] = steps.map(spellingOf);
  if (held.length === 0 || second || ![step, ...held].every((text) => INTEGER.test(text))) {
    throw new ObjectError(`an increment needs a number in ${name}, and one number to add`);
  }
  values.clear();
  for (const text of held) insert(values, textField(name, `${BigInt(text) + BigInt(step)}`));
}
