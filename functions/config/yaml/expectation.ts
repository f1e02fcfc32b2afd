import * as core from "zod/v4/core";

/** What the schema allows at one place in the file: any one of these. */
export type Expectation = readonly core.$ZodType[];

export function expectationOf(schema: core.$ZodType): Expectation {
  if (schema instanceof core.$ZodUnion) return schema._zod.def.options.flatMap(expectationOf);
  if (schema instanceof core.$ZodPipe) return expectationOf(schema._zod.def.in);
  if (schema instanceof core.$ZodOptional || schema instanceof core.$ZodDefault) {
    return expectationOf(schema._zod.def.innerType);
  }
  return [schema];
}

export function underKey(expected: Expectation, key: string): Expectation {
  return expected.flatMap((schema) => {
    if (schema instanceof core.$ZodRecord) return expectationOf(schema._zod.def.valueType);
    const field = fieldsOf(schema).find(([name]) => name === key);
    const inner = field?.[1] ?? otherKeysOf(schema);
    return inner ? expectationOf(inner) : [];
  });
}

export function inList(expected: Expectation): Expectation {
  return expected.flatMap((schema) =>
    schema instanceof core.$ZodArray ? expectationOf(schema._zod.def.element) : [],
  );
}

/** Narrows a choice between kinds of connector to one. */
export function ofKind(expected: Expectation, kind: string): Expectation {
  return expected.filter((schema) => wordsOf(underKey([schema], "kind")).includes(kind));
}

/** Empty where the keys may be the user's own names. */
export function keysOf(expected: Expectation): string[] {
  if (expected.some(otherKeysOf)) return [];
  return [...new Set(expected.flatMap(fieldsOf).map(([name]) => name))];
}

/** Empty unless only fixed words are allowed. */
export function wordsOf(expected: Expectation): string[] {
  if (allows(expected, "string")) return [];
  const words = expected.flatMap((schema) => [...(schema._zod.values ?? [])]);
  return words.filter((word) => typeof word === "string");
}

export function allows(expected: Expectation, type: core.$ZodTypeDef["type"]): boolean {
  return expected.some((schema) => schema._zod.def.type === type);
}

/** What an object takes under any key but its fixed ones. */
function otherKeysOf(schema: core.$ZodType): core.$ZodType | undefined {
  const others = schema instanceof core.$ZodObject ? schema._zod.def.catchall : undefined;
  return others instanceof core.$ZodNever ? undefined : others;
}

function fieldsOf(schema: core.$ZodType): [string, core.$ZodType][] {
  return schema instanceof core.$ZodObject ? Object.entries(schema._zod.def.shape) : [];
}
