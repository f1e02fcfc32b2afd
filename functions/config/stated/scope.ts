import { boundaryOf } from "../../model/calendar.ts";
import { ObjectError } from "../../model/errors.ts";
import type { Attributes } from "../../model/values.ts";
import type { Path } from "../faults.ts";
import type { Period } from "../rules.ts";
import type { ScopeSettings } from "../schema/object.ts";
import { ONE_ENTRY, type StatedCondition, statedCondition } from "./condition.ts";
import type { Context } from "./context.ts";
import { itemsAt, keyAt, type Reader, whole } from "./part.ts";
import { type StatedValue, statedValue } from "./value.ts";

export interface StatedScope {
  readonly scope?: Reader<boolean>;
  readonly period?: StatedPeriod;
}

export interface StatedPeriod extends Reader<ReturnType<Period["of"]>> {
  readonly from?: StatedValue;
  readonly until?: StatedValue;
  readonly zone?: StatedValue;
}

export function statedScope(settings: ScopeSettings, path: Path, context: Context): StatedScope {
  if (typeof settings === "string") return { scope: statedCondition(settings, path, context) };
  const { include, exclude, from, until, zone, ...short } = settings;
  const conditions = (key: "include" | "exclude") =>
    itemsAt([...path, key], settings[key]).map(({ item, path }) =>
      statedCondition(item, path, context),
    );
  const value = (key: "from" | "until" | "zone") =>
    settings[key] ? statedValue(settings[key], { target: keyAt(path, key) }, context) : undefined;
  const included = Object.keys(short).length > 0 ? [statedCondition(short, path, context)] : [];
  return {
    scope: scopeOf([...included, ...conditions("include")], conditions("exclude")),
    period: periodOf(value("from"), value("until"), value("zone")),
  };
}

function scopeOf(
  included: readonly StatedCondition[],
  excluded: readonly StatedCondition[],
): Reader<boolean> | undefined {
  if (included.length + excluded.length === 0) return undefined;
  // The sort is stable, so an exclusion wins a tie.
  const places = [...placesIn(excluded, false), ...placesIn(included, true)].sort(
    (left, right) => right.specificity - left.specificity,
  );
  const elsewhere = !places.some(({ includes }) => includes);
  const [wanted, unwanted] = [testsIn(included), testsIn(excluded)];

  function run(attributes: Attributes): boolean {
    const holds = (condition: Pick<StatedCondition, "run">) => condition.run(attributes);
    const place = places.find(holds);
    if (place?.specificity === ONE_ENTRY) return place.includes;
    if (!(place?.includes ?? elsewhere)) return false;
    return (wanted.length === 0 || wanted.some(holds)) && !unwanted.some(holds);
  }
  return { ...whole([whole(included), whole(excluded)]), run };
}

function placesIn(conditions: readonly StatedCondition[], includes: boolean) {
  return conditions.flatMap(({ run, specificity }) =>
    specificity === undefined ? [] : { run, specificity, includes },
  );
}

function testsIn(conditions: readonly StatedCondition[]): StatedCondition[] {
  return conditions.filter(({ specificity }) => specificity === undefined);
}

function periodOf(
  from?: StatedValue,
  until?: StatedValue,
  zone?: StatedValue,
): StatedPeriod | undefined {
  if (!from && !until && !zone) return undefined;
  function boundary(value: StatedValue | undefined, edge: "start" | "end", attributes: Attributes) {
    const text = onlyValue(value, attributes);
    return text === undefined ? undefined : boundaryOf(text, onlyValue(zone, attributes), edge);
  }
  return {
    ...whole([from, until, zone]),
    from,
    until,
    zone,
    run: (attributes) => ({
      from: boundary(from, "start", attributes),
      until: boundary(until, "end", attributes),
    }),
  };
}

function onlyValue(value: StatedValue | undefined, attributes: Attributes): string | undefined {
  if (!value) return undefined;
  const values = value.run(attributes);
  if (values.length > 1) {
    throw new ObjectError(
      `its "${value.target.spelling}" has ${values.length} values, and a period takes one`,
    );
  }
  return values[0]?.trim() || undefined;
}
