import type { Flow } from "../../config/rules.ts";
import { excerptOf } from "../../engine/brake/excerpts.ts";
import type { Resolve } from "../../engine/values/import-flow.ts";
import type { Ask } from "../../model/approval.ts";
import { fact } from "../../model/facts.ts";
import type { ShownChange } from "../../model/inbox.ts";
import { type Attributes, except, NO_VALUES, type Value } from "../../model/values.ts";

const MOST_VALUES = 100;

interface Side {
  readonly flows: readonly Flow[];
  readonly before: Attributes;
  readonly resolve: Resolve;
  spell(name: string): string | undefined;
}

/** What an approver is shown. A reference that does not resolve yet is shown as it is. */
export function shownChanges(
  open: readonly Ask[],
  { flows, before, resolve, spell }: Side,
): ShownChange[] {
  return open.flatMap(({ name, values }) => {
    const was = before[name] ?? NO_VALUES;
    if (name === fact.event) return [];
    if (name === fact.parent) return values[0] ? difference("(parent)", was, [values[0]]) : [];
    const flow = flows.find(({ to }) => to === name);
    const is = flow?.reference ? values.map((value) => resolve(value, flow) ?? value) : values;
    return difference(spell(name) ?? name, was, is, flow?.secret ? () => "(secret)" : excerptOf);
  });
}

function difference(
  attribute: string,
  was: readonly Value[],
  is: readonly Value[],
  show = excerptOf,
): ShownChange[] {
  const [going, coming] = [except(was, is), except(is, was)];
  const before = going.slice(0, MOST_VALUES).map(show);
  const after = coming.slice(0, MOST_VALUES).map(show);
  const more = going.length + coming.length - before.length - after.length;
  return before.length + after.length > 0
    ? [{ attribute, before, after, more: more || undefined }]
    : [];
}
