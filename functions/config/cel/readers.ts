import { fact } from "../../model/facts.ts";
import { type Attributes, isBytes, NO_VALUES, toBytes, type Value } from "../../model/values.ts";

/** A function that reads the object or identity. Its arguments are names in quotes. */
export interface Reader {
  /** As CEL names it. */
  readonly type: "string" | "list<string>" | "bool";
  /** Arguments to show in a message; as many as it takes. */
  readonly example: readonly string[];
  open(...spellings: string[]): Source;
}

/** What one use of a reader depends on, and how it gets its value. */
export interface Source {
  readonly spelling?: string;
  readonly fact?: string;
  readonly borrow?: Borrow;
  read(attributes: Attributes): unknown;
}

export interface Borrow {
  /** In lower case. */
  readonly reference: string;
  /** The attribute that is read from the identities to which it points. */
  readonly spelling: string;
}

type Shape = Pick<Reader, "type"> & { of(values: readonly Value[], spelling: string): unknown };

const FIRST: Shape = {
  type: "string",
  of: (values, spelling) => asText(values, spelling)[0] ?? "",
};
const ALL: Shape = { type: "list<string>", of: asText };
const HEX: Shape = { type: "string", of: hexOf };
const ANY: Shape = { type: "bool", of: (values) => values.length > 0 };

export const READERS: ReadonlyMap<string, Reader> = new Map([
  ["attribute", ofAttribute(FIRST)],
  ["values", ofAttribute(ALL)],
  ["hex", ofAttribute(HEX)],
  ["old", ofOld(FIRST)],
  ["oldValues", ofOld(ALL)],
  ["added", ofChange((now, old) => hasMore(now, old))],
  ["deleted", ofChange((now, old) => hasMore(old, now))],
  ["replaced", ofChange((now, old) => hasMore(now, old) && hasMore(old, now))],
  ["changed", ofChange((now, old) => hasMore(now, old) || hasMore(old, now))],
  ["ref", ofReference(FIRST)],
  ["refs", ofReference(ALL)],
  ["event", ofFact(FIRST, fact.event)],
  ["direction", ofFact(FIRST, fact.direction)],
  ["owner", ofFact(FIRST, fact.owner)],
  ["native", ofFact(ANY, fact.native)],
  ["dn", ofFact(FIRST, fact.names)],
]);

export function asText(values: readonly Value[], spelling: string): readonly string[] {
  if (!values.some(isBytes)) return values;
  throw new Error(`${spelling} holds bytes, not text; read it with hex("${spelling}")`);
}

export function hexOf([first = ""]: readonly Value[]): string {
  return toBytes(first).toString("hex");
}

function ofAttribute(shape: Shape): Reader {
  const open = (spelling: string) => ({
    spelling,
    read: reading(shape, spelling.toLowerCase(), spelling),
  });
  return { type: shape.type, example: ["First Name"], open };
}

function ofOld(shape: Shape): Reader {
  function open(spelling: string): Source {
    const name = fact.old(spelling.toLowerCase());
    return { spelling, fact: name, read: reading(shape, name, spelling) };
  }
  return { type: shape.type, example: ["mail"], open };
}

function ofChange(test: (now: readonly Value[], old: readonly Value[]) => boolean): Reader {
  function open(spelling: string): Source {
    const name = spelling.toLowerCase();
    const old = fact.old(name);
    const read = (attributes: Attributes) =>
      test(attributes[name] ?? NO_VALUES, attributes[old] ?? NO_VALUES);
    return { spelling, fact: old, read };
  }
  return { type: "bool", example: ["mail"], open };
}

function ofReference(shape: Shape): Reader {
  function open(spelling: string, borrowed: string): Source {
    const borrow = { reference: spelling.toLowerCase(), spelling: borrowed };
    const name = fact.borrowed(borrow.reference, borrowed.toLowerCase());
    return { spelling, fact: name, borrow, read: reading(shape, name, borrowed) };
  }
  return { type: shape.type, example: ["manager", "mail"], open };
}

function ofFact(shape: Shape, name: string): Reader {
  const open = () => ({ fact: name, read: reading(shape, name, "the name") });
  return { type: shape.type, example: [], open };
}

function reading(shape: Shape, name: string, spelling: string): Source["read"] {
  return (attributes) => shape.of(attributes[name] ?? NO_VALUES, spelling);
}

function hasMore(values: readonly Value[], than: readonly Value[]): boolean {
  if (values === than) return false;
  const known = new Set(than);
  return values.some((value) => !known.has(value));
}
