import { isAlias, isMap, isNode, isScalar, isSeq, type YAMLMap, type YAMLSeq } from "yaml";
import { type Environment, fillIn } from "../environment.ts";
import type { Faults, Path } from "../faults.ts";
import { nameFault } from "../names.ts";
import { likelyMeant, suggestion } from "../nearest.ts";
import {
  allows,
  type Expectation,
  inList,
  keysOf,
  ofKind,
  underKey,
  wordsOf,
} from "./expectation.ts";
import type { YamlSource } from "./syntax.ts";

export interface Reading extends YamlSource {
  readonly env: Environment;
  readonly faults: Faults;
}

const BOOLEAN = /^(true|false)$/i;
const SECRET_KEYS = ["password", "token", "secretKey"];
const NUMBER = /^-?\d+(\.\d+)?$/;

/**
 * Turns YAML into plain data, led by the schema, and notes where each part stands. A misspelt key
 * or word is reported and then read as what was probably meant, so later checks can still run.
 */
export function readNode(
  node: unknown,
  expected: Expectation,
  path: Path,
  reading: Reading,
): unknown {
  const target = isAlias(node) ? reading.aliases.get(node) : node;
  // The schema will refuse this anyway.
  if (expected.length === 0) return null;
  if (isMap(target)) return readMap(target, expected, path, reading);
  if (isSeq(target)) return readList(target, expected, path, reading);
  const text = textOf(target);
  return text === undefined ? null : readText(text, expected, path, reading);
}

function readText(typed: string, expected: Expectation, path: Path, reading: Reading): unknown {
  if (!allows(expected, "string")) {
    if (allows(expected, "boolean") && BOOLEAN.test(typed)) return typed.toLowerCase() === "true";
    if (allows(expected, "number") && NUMBER.test(typed)) return Number(typed);
  }
  const report = (fault: string) => reading.faults.ofValue(path, fault);
  const text = fillIn(typed, reading.env, report);
  const words = wordsOf(expected);
  if (words.length === 0 || words.includes(text)) return text;
  report(`"${String(path.at(-1))}: ${text}" is not supported; ${suggestion(text, words)}`);
  return likelyMeant(text, words) ?? text;
}

function readList(list: YAMLSeq, expected: Expectation, path: Path, reading: Reading): unknown[] {
  return list.items.map((item, index) => {
    if (isNode(item)) reading.faults.locate([...path, index], reading.positionOf(item));
    return readNode(item, inList(expected), [...path, index], reading);
  });
}

function readMap(map: YAMLMap, choices: Expectation, path: Path, reading: Reading): object {
  const expected = narrowedByKind(map, choices, path, reading);
  const known = keysOf(expected);
  const data = new Map<string, unknown>();
  const spellings = new Map<string, string>();
  for (const { key: keyNode, value } of map.items) {
    if (!isScalar(keyNode)) continue;
    const position = reading.positionOf(keyNode);
    const typed = textOf(keyNode) ?? "";
    const { key, fault } =
      strayKey(typed, known, map, path) ??
      (known.length > 0 ? fixedKey(typed, known, map) : ownKey(typed, spellings));
    if (fault) reading.faults.onLine(position.line, fault);
    if (key === undefined) continue;
    spellings.set(key.toLowerCase(), key);
    reading.faults.locate([...path, key], position);
    data.set(key, readNode(value, underKey(expected, key), [...path, key], reading));
  }
  return Object.fromEntries(data);
}

/** Where the kind is unknown so are the other keys, and nothing is said about them. */
function narrowedByKind(
  map: YAMLMap,
  choices: Expectation,
  path: Path,
  reading: Reading,
): Expectation {
  const kinds = underKey(choices, "kind");
  const node = map.get("kind", true);
  if (wordsOf(kinds).length === 0 || !node) return choices;
  reading.faults.locate([...path, "kind"], reading.positionOf(node));
  return ofKind(choices, String(readNode(node, kinds, [...path, "kind"], reading)));
}

interface KeyReading {
  /** Absent if the pair is to be left out. */
  readonly key?: string;
  readonly fault?: string;
}

/** Between braces, what follows a comma in a bare password reads as a key with no value. */
function strayKey(
  typed: string,
  known: readonly string[],
  map: YAMLMap,
  path: Path,
): KeyReading | undefined {
  const holdsSecrets = path.at(-1) === "secrets" || known.some((key) => SECRET_KEYS.includes(key));
  if (!map.flow || !holdsSecrets || known.includes(typed) || map.get(typed) != null)
    return undefined;
  return { fault: "a key has no value; put a space after each colon, and quote any comma" };
}

function fixedKey(typed: string, known: readonly string[], map: YAMLMap): KeyReading {
  if (known.includes(typed)) return { key: typed };
  const meant = likelyMeant(typed, known);
  return {
    key: meant !== undefined && !map.has(meant) ? meant : undefined,
    fault: `unknown key "${typed}"; ${suggestion(typed, known)}`,
  };
}

/** `earlier` has the keys so far, by their lower case. */
function ownKey(typed: string, earlier: ReadonlyMap<string, string>): KeyReading {
  if (typed === "<<") return { fault: "merge keys (<<) are not supported; write the keys out" };
  const twin = earlier.get(typed.toLowerCase());
  const fault = twin ? `"${twin}" and "${typed}" differ only in case; keep one` : nameFault(typed);
  return fault ? { fault } : { key: typed };
}

function textOf(node: unknown): string | undefined {
  return isScalar(node) && typeof node.value === "string" ? node.value : undefined;
}
