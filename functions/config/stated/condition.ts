import { dnKey, isWithin, parseDn } from "../../model/dn.ts";
import { fact } from "../../model/facts.ts";
import { attributesIn, parseFilter } from "../../model/filter.ts";
import { matches, whyUnmatchable } from "../../model/filter-match.ts";
import { fromText } from "../../model/values.ts";
import type { Faults, Path } from "../faults.ts";
import { dnFault } from "../names.ts";
import type { ConditionSettings } from "../schema/values.ts";
import { type Context, remembering, withVariables } from "./context.ts";
import { fixed, statedTest } from "./expressions.ts";
import { distinct, nameOf, type Reader, type Use } from "./part.ts";

export interface StatedCondition extends Reader<boolean> {
  /** Present for a place: how many steps its DN has, or `ONE_ENTRY`. */
  readonly specificity?: number;
}

export const ONE_ENTRY = Number.MAX_SAFE_INTEGER;

export function statedCondition(
  settings: ConditionSettings,
  path: Path,
  context: Context,
): StatedCondition {
  const condition = conditionOf(settings, path, context);
  return { ...condition, ...remembering(withVariables(condition, context)) };
}

/** The `when` of the thing at `path`, if it has one. */
export function statedWhen(
  when: ConditionSettings | undefined,
  path: Path,
  context: Context,
): StatedCondition | undefined {
  return when === undefined ? undefined : statedCondition(when, [...path, "when"], context);
}

/** In a list where the first match wins, nothing can follow an item that always matches. */
export function checkReachable(
  items: readonly { readonly when?: unknown; readonly path: Path }[],
  faults: Faults,
): void {
  const unreachable = items.find((_, index) => index > 0 && !items[index - 1]?.when);
  if (!unreachable) return;
  const advice = 'give the item before it a "when", or remove one of them';
  faults.ofValue(
    unreachable.path,
    `this item is never reached, as the first match wins; ${advice}`,
  );
}

function conditionOf(settings: ConditionSettings, path: Path, context: Context): StatedCondition {
  if (typeof settings === "string") {
    const target = `"${String(path.findLast((key) => typeof key === "string"))}"`;
    return statedTest({ source: settings, path, target }, context);
  }
  const { filter, under, entry } = settings;
  if (Object.keys(settings).length === 1) {
    if (filter) return filterCondition(filter, [...path, "filter"], context.faults);
    if (under) return underCondition(under, [...path, "under"], context.faults);
    if (entry) return entryCondition(entry, [...path, "entry"]);
  }
  context.faults.at(path, 'a condition needs exactly one of "filter", "under" and "entry"');
  return fixed(false);
}

function filterCondition(text: string, path: Path, faults: Faults): StatedCondition {
  const filter = parseFilter(text);
  const fault = whyUnmatchable(filter);
  if (fault) faults.ofValue(path, fault);
  const uses = attributesIn(filter).map((spelling): Use => ({ kind: "attribute", spelling, path }));
  return {
    inputs: distinct(uses.map(nameOf)),
    uses,
    meaning: { filter },
    run: (attributes) => matches(filter, attributes),
  };
}

function underCondition(base: string, path: Path, faults: Faults): StatedCondition {
  const fault = dnFault(base);
  if (fault) faults.ofValue(path, fault);
  return {
    ...testOfNames({ kind: "under", spelling: base, path }, (name) => isWithin(name, base)),
    meaning: { under: dnKey(base) },
    specificity: fault ? 0 : parseDn(base).length,
  };
}

/** DNs compare as DNs, and anchors exactly. */
function entryCondition(entry: string, path: Path): StatedCondition {
  const keyOf = dnFault(entry) ? (anchor: string) => fromText(anchor.trim()) : dnKey;
  const key = keyOf(entry);
  return {
    ...testOfNames({ kind: "entry", spelling: entry, path }, (name) => keyOf(name) === key),
    meaning: { entry: key },
    specificity: ONE_ENTRY,
  };
}

function testOfNames(
  place: Use,
  test: (name: string) => boolean,
): Omit<Reader<boolean>, "meaning"> {
  return {
    inputs: [fact.names],
    uses: [place],
    run: (attributes) => attributes[fact.names]?.some(test) ?? false,
  };
}
