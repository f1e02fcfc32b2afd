import { messageOf, ObjectError } from "../../model/errors.ts";
import { fact } from "../../model/facts.ts";
import { type Attributes, NO_VALUES, type Value } from "../../model/values.ts";
import { asText, hexOf } from "../cel/readers.ts";
import { valuesOf } from "../cel/results.ts";
import { likelyMeant } from "../nearest.ts";
import { type ModuleFunction, settled } from "./calls.ts";
import type { AttributeValues, ScriptInput } from "./types.ts";

/** Spellings by lower-case name. */
type Names = ReadonlyMap<string, string>;

/** The attributes of the source that a script may read, and those of the destination. */
export interface ScriptShape {
  readonly reads: Names;
  readonly writes: Names;
}

/** Gives the attributes to change; an empty list clears one. Throws `ObjectError`. */
export type RunScript = (
  attributes: Attributes,
  flowed: Attributes,
  shape: ScriptShape,
) => Attributes;

const UNREAD = 'name it in a flow, or under "reads" of "script"';
const UNWRITTEN = "give it a flow";

/** The facts that a script can see. */
export function scriptFacts(reads: Iterable<string>): string[] {
  return [
    fact.event,
    fact.direction,
    fact.owner,
    fact.native,
    fact.names,
    ...[...reads].map(fact.old),
  ];
}

export function scriptOf(name: string, run: ModuleFunction): RunScript {
  return (attributes, flowed, shape) => {
    try {
      return changesOf(settled(run(inputOf(attributes, flowed, shape))), shape.writes);
    } catch (cause) {
      throw new ObjectError(`The script ${name}() failed: ${messageOf(cause)}`, { cause });
    }
  };
}

function inputOf(
  attributes: Attributes,
  flowed: Attributes,
  { reads, writes }: ScriptShape,
): ScriptInput {
  const first = (name: string) => attributes[name]?.[0] ?? "";
  return {
    source: viewOf((spelling) => attributes[known(spelling, reads, UNREAD)]),
    old: viewOf((spelling) => attributes[fact.old(known(spelling, reads, UNREAD))]),
    flowed: viewOf((spelling) => flowed[known(spelling, writes, UNWRITTEN)]),
    event: first(fact.event),
    direction: first(fact.direction),
    owner: first(fact.owner),
    native: first(fact.native) !== "",
    dn: first(fact.names),
  };
}

function viewOf(find: (spelling: string) => readonly Value[] | undefined): AttributeValues {
  const texts = (spelling: string) => asText(find(spelling) ?? NO_VALUES, spelling);
  return {
    first: (spelling) => texts(spelling)[0] ?? "",
    all: (spelling) => [...texts(spelling)],
    hex: (spelling) => hexOf(find(spelling) ?? NO_VALUES),
  };
}

function changesOf(result: unknown, writes: Names): Attributes {
  if (result === undefined) return {};
  if (!isPlainObject(result))
    throw new Error('it must give attributes, as in { sn: "Lee" }, or nothing');
  const changes: Record<string, readonly Value[]> = {};
  for (const [spelling, value] of Object.entries(result)) {
    const name = known(spelling, writes, UNWRITTEN);
    if (value === undefined) continue;
    if (name in changes) throw new Error(`it gives "${spelling}" twice, in different letter case`);
    changes[name] = valuesFor(spelling, value);
  }
  return changes;
}

function valuesFor(spelling: string, value: unknown): readonly Value[] {
  try {
    return valuesOf(value ?? "");
  } catch (cause) {
    throw new Error(`for "${spelling}", ${messageOf(cause)}`, { cause });
  }
}

/** An attribute that nothing keeps track of would read as empty, and its changes would be missed. */
function known(spelling: string, names: Names, advice: string): string {
  const name = spelling.toLowerCase();
  if (names.has(name)) return name;
  const meant = likelyMeant(spelling, [...names.values()]);
  throw new Error(
    `it cannot use "${spelling}"; ${meant ? `did you mean "${meant}"? If not, ` : ""}${advice}`,
  );
}

function isPlainObject(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
