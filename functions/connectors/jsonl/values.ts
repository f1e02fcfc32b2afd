import { MOST_PIECES } from "../../model/limits.ts";
import { fold } from "../../model/values.ts";
import { hasMorePieces } from "../json-size.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** What lies deeper counts as an object, which keeps the stack small. */
const MOST_NESTED_ARRAYS = 20;
const NOT_AN_OBJECT = "the line is not a JSON object. Complete it, or remove it.";
const TOO_MANY = `the line has more than ${MOST_PIECES} values. Shorten it.`;

export interface Picked {
  /** What each path leads to. */
  readonly texts: readonly (readonly string[])[];
  readonly fault?: string;
}

type JsonObject = Record<string, unknown>;

/** A key that a path may start with, since a key may hold dots too, and the path from there on. */
interface Step {
  readonly key: string;
  readonly folded: string;
  readonly rest?: Path;
}
type Path = readonly Step[];

/** Gives the function that takes from a line the values at paths such as `name.given`. */
export function picker(labels: readonly string[]): (line: string) => Picked {
  const paths = labels.map((label) => pathOf(label.split(".")));

  function pick(line: string): Picked {
    if (hasMorePieces(line, MOST_PIECES)) return { texts: [], fault: TOO_MANY };
    const record = parsed(line);
    if (!isObject(record)) return { texts: [], fault: NOT_AN_OBJECT };
    const texts: string[][] = [];
    for (const path of paths) {
      const found: unknown[] = [];
      collect(record, path, found);
      // Parsing may have rounded it, so its digits are taken as text.
      if (found.some(isInexact)) return pick(line.replace(STRING_OR_NUMBER, quoted));
      if (found.some(isObject)) {
        const label = labels[texts.length];
        return { texts, fault: `${label} is an object. Name one of its keys, as in ${label}.KEY.` };
      }
      texts.push(found.map(String));
    }
    return { texts };
  }
  return pick;
}

/** The longest key first. */
function pathOf(parts: readonly string[]): Path {
  return parts
    .map((_, index): Step => {
      const key = parts.slice(0, index + 1).join(".");
      const rest = parts.slice(index + 1);
      return { key, folded: fold(key), rest: rest.length > 0 ? pathOf(rest) : undefined };
    })
    .reverse();
}

/** An array stands for each of its items, anywhere on the path. */
function collect(value: unknown, path: Path | undefined, found: unknown[], depth = 0): void {
  if (Array.isArray(value)) {
    if (depth === MOST_NESTED_ARRAYS) found.push({});
    else for (const item of value) collect(item, path, found, depth + 1);
  } else if (!path) {
    if (value !== null) found.push(value);
  } else if (isObject(value)) {
    const step =
      path.find(({ key }) => Object.hasOwn(value, key)) ?? stepInAnotherCase(value, path);
    if (step) collect(value[step.key], step.rest, found);
  }
}

function stepInAnotherCase(value: JsonObject, path: Path): Step | undefined {
  for (const key in value) {
    const folded = fold(key);
    const step = path.find((candidate) => candidate.folded === folded);
    if (step) return { ...step, key };
  }
  return undefined;
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isInexact(value: unknown): boolean {
  return typeof value === "number" && !Number.isSafeInteger(value);
}

function quoted(token: string): string {
  return token.startsWith('"') || !isInexact(Number(token)) ? token : `"${token}"`;
}
