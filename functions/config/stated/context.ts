import { subjectsOf } from "../../model/facts.ts";
import type { Attributes, Value } from "../../model/values.ts";
import type { Faults } from "../faults.ts";
import type { Library } from "../library.ts";
import { distinct, nameOf, type Reader, type Use, whole } from "./part.ts";

/** What surrounds a value or condition. */
export interface Context {
  readonly faults: Faults;
  readonly library: Library;
  readonly variables: ReadonlyMap<string, Reader<readonly Value[]>>;
}

/** Gives a reader the variables that it names, so that it reads what they read instead. */
export function withVariables<Result>(reader: Reader<Result>, context: Context): Reader<Result> {
  const { variables } = context;
  for (const use of reader.uses) checkNeedsNoAttribute(use, context);
  const used = reader.inputs.flatMap((name) => variables.get(name) ?? []);
  if (used.length === 0) return reader;

  const { inputs, uses, meaning } = whole(used);
  const isVariable = (use: Use) => use.kind === "attribute" && variables.has(nameOf(use));
  return {
    inputs: distinct([...reader.inputs.filter((name) => !variables.has(name)), ...inputs]),
    uses: [...reader.uses.filter((use) => !isVariable(use)), ...uses],
    meaning: [reader.meaning, reader.inputs.filter((name) => variables.has(name)), meaning],
    run(attributes) {
      const given: Record<string, readonly Value[]> = {};
      for (const name of reader.inputs) {
        const values = variables.get(name)?.run(attributes) ?? attributes[name];
        if (values?.length) given[name] = values;
      }
      return reader.run(given);
    },
  };
}

/**
 * Keeps the last result for as long as it is given the very same lists. The flows of one object
 * are evaluated one after another, so all that share a condition or a variable share one run of it.
 */
export function remembering<Result>(reader: Reader<Result>): Reader<Result> {
  const { inputs } = reader;
  let last: { readonly given: readonly unknown[]; readonly result: Result } | undefined;
  function run(attributes: Attributes): Result {
    if (!last?.given.every((values, index) => values === attributes[inputs[index] ?? ""])) {
      last = { result: reader.run(attributes), given: inputs.map((name) => attributes[name]) };
    }
    return last.result;
  }
  return { ...reader, run };
}

/** Only attributes have a past, or point to identities. */
function checkNeedsNoAttribute(use: Use, { variables, faults }: Context): void {
  const subject =
    use.kind === "borrowed" ? use.reference : subjectsOf("old", [use.spelling])[0]?.attribute;
  if (subject === undefined || !variables.has(subject)) return;
  const fault = `"${subject}" is a variable, so it has no old value and is no reference`;
  faults.ofValue(use.path, `${fault}; name an attribute`);
}
