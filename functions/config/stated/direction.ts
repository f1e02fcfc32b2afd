import type { Policy } from "../../model/approval.ts";
import type { Path } from "../faults.ts";
import { secondsOf } from "../interval.ts";
import type { Library } from "../library.ts";
import { suggestion } from "../nearest.ts";
import type { ObjectSettings } from "../schema/directory-object.ts";
import type { RuleSettings } from "../schema/object.ts";
import { type StatedCondition, statedWhen } from "./condition.ts";
import type { Context } from "./context.ts";
import { type StatedFlow, statedFlows } from "./flows.ts";
import { itemsAt, type Mention, namesAt, type Part } from "./part.ts";
import { type StatedScope, statedScope } from "./scope.ts";
import { type StatedValue, statedValues } from "./value.ts";

export type Way = "import" | "export";

export interface StatedDirection extends StatedScope {
  readonly flows: readonly StatedFlow[];
  readonly rules: readonly StatedRule[];
  readonly script?: StatedScript;
}

export interface StatedRule {
  readonly when?: StatedCondition;
  readonly abort?: "all" | readonly Mention[];
  readonly apply: readonly StatedValue[];
  readonly call?: StatedScript;
  readonly approval?: { readonly policy: Policy; readonly attributes?: readonly Mention[] };
  readonly last: boolean;
}

export interface StatedScript {
  readonly name: string;
  readonly run: NonNullable<ReturnType<Library["script"]>>;
}

type Mappings = ReadonlyMap<string, readonly StatedValue[]>;

export function statedDirections(object: ObjectSettings, path: Path, context: Context) {
  const mappings: Mappings = new Map(
    Object.entries(object.mappings ?? {}).map(([name, values]) => [
      name,
      statedValues(values, [...path, "mappings", name], context),
    ]),
  );
  function direction(way: Way): StatedDirection {
    const rules = itemsAt([...path, "rules"], object.rules).filter(({ item }) => item.on === way);
    return {
      ...statedScope(object.scope?.[way] ?? {}, [...path, "scope", way], context),
      flows: statedFlows(object[way] ?? {}, [...path, way], context),
      rules: rules.map(({ item, path }) => statedRule(item, path, mappings, context)),
      script: statedScript(object.script?.[way], [...path, "script", way], context),
    };
  }
  return { inbound: direction("import"), outbound: direction("export") };
}

/** Whatever gives an attribute a value: the flows, and then the mappings that rules apply. */
export function assignmentsOf({ flows, rules }: StatedDirection): StatedValue[] {
  return [...flows, ...rules.flatMap(({ apply }) => apply)];
}

/** Every value and condition, the scope's too. */
export function partsOf(direction: StatedDirection): (Part | undefined)[] {
  const { scope, period, rules } = direction;
  return [scope, period, ...assignmentsOf(direction), ...rules.map(({ when }) => when)];
}

function statedRule(
  rule: RuleSettings,
  path: Path,
  mappings: Mappings,
  context: Context,
): StatedRule {
  const { apply, call, approval, abort = false, last = false } = rule;
  if (!apply && !call && !abort && !approval && !last) {
    context.faults.at(
      path,
      'this rule does nothing; add "apply", "call", "abort", "approval" or "last"',
    );
  }
  const aborted = Array.isArray(abort) ? namesAt([...path, "abort"], abort) : "all";
  return {
    when: statedWhen(rule.when, path, context),
    abort: abort ? aborted : undefined,
    apply: namesAt([...path, "apply"], apply).flatMap((name) => mappingOf(name, mappings, context)),
    call: statedScript(call, [...path, "call"], context),
    approval: approval && {
      policy: {
        by: [approval.by].flat(),
        need: approval.need,
        seconds: secondsOf(approval.expires),
      },
      attributes:
        approval.attributes && namesAt([...path, "approval", "attributes"], approval.attributes),
    },
    last,
  };
}

function mappingOf(
  { spelling, path }: Mention,
  mappings: Mappings,
  { faults }: Context,
): readonly StatedValue[] {
  const mapping = mappings.get(spelling);
  if (mapping) return mapping;
  const advice =
    mappings.size > 0 ? suggestion(spelling, [...mappings.keys()]) : 'add it to "mappings"';
  faults.ofValue(path, `there is no mapping "${spelling}"; ${advice}`);
  return [];
}

function statedScript(
  name: string | undefined,
  path: Path,
  { library, faults }: Context,
): StatedScript | undefined {
  if (name === undefined) return undefined;
  const run = library.script(name);
  if (run) return { name, run };
  const known = [...library.names];
  const advice =
    known.length > 0 ? suggestion(name, known) : 'export it from the file that "module" names';
  faults.ofValue(path, `there is no function "${name}"; ${advice}`);
  return undefined;
}
