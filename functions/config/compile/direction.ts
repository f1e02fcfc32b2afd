import { fact } from "../../model/facts.ts";
import { type ScriptShape, scriptFacts } from "../library.ts";
import type { Direction, EventRule, Flow, Script } from "../rules.ts";
import type { StatedDirection, StatedRule, StatedScript } from "../stated/direction.ts";
import { distinct, nameOf } from "../stated/part.ts";
import { conditionOf, formulaOf } from "./formulas.ts";

// The step after the flows must give the same in a full run, so it is told of no change.
const STANDING_FACTS = [fact.direction, fact.owner, fact.native, fact.names];

export function compileDirection(
  stated: StatedDirection,
  flows: readonly Flow[],
  shape: ScriptShape,
  namingInputs: readonly string[] = [],
): Omit<Direction, "copiesAll"> {
  const { period } = stated;
  const rules = stated.rules.map((rule) => ruleOf(rule, shape));
  const script = stated.script && scriptOf(stated.script, shape, STANDING_FACTS);
  const readers = [
    ...flows,
    ...rules.flatMap(({ when, apply, call }) => [when, ...apply, call]),
    script,
  ];
  return {
    flows,
    scope: conditionOf(stated.scope),
    period: period && { inputs: period.inputs, of: period.run },
    rules,
    script,
    inputs: distinct([...readers.flatMap((reader) => reader?.inputs ?? []), ...namingInputs]),
  };
}

function ruleOf(
  { when, abort, apply, call, approval, last }: StatedRule,
  shape: ScriptShape,
): EventRule {
  return {
    approval: approval && {
      policy: approval.policy,
      attributes: approval.attributes?.map(nameOf),
    },
    when: conditionOf(when),
    abort: abort === "all" ? abort : abort?.map(nameOf),
    apply: apply.map((value) => ({
      ...formulaOf(value),
      to: nameOf(value.target),
      applies: value.applies,
    })),
    call: call && scriptOf(call, shape, scriptFacts(shape.reads.keys())),
    last,
  };
}

function scriptOf({ run }: StatedScript, shape: ScriptShape, facts: readonly string[]): Script {
  return {
    inputs: [...shape.reads.keys(), ...facts],
    run: (attributes, flowed) => run(attributes, flowed, shape),
  };
}
