import type { Change } from "../../model/change.ts";
import { checkObjectSize } from "../../model/limits.ts";
import { type Intent, unlessEmpty } from "../../model/records.ts";
import { type Attributes, digestOfValues, NO_VALUES } from "../../model/values.ts";
import type { Assessment, Subject } from "../accounts/export-flow.ts";
import { ruledIn } from "../rules/events.ts";
import { setBy } from "./confirmation.ts";
import { ownWordsIn, wordToKeep } from "./echo.ts";

/** A write to an existing account, with all that is needed to record it. Throws `ObjectError`. */
export function intentFor(
  { space, type, identity }: Subject,
  { difference, object, link, disabled }: Assessment,
  change: Change,
): Intent {
  const by = difference?.kind === "update" ? "export" : "deprovision";
  const common = { identity: identity.id, change, by, was: replacedBy(change, object.attributes) };
  if (change.type === "delete") return common;
  const set = setBy(space, change, object);
  checkObjectSize({ ...object.attributes, ...set });
  const ownWord = wordToKeep(space, type, identity, object, Object.keys(set));
  const edited = change.type === "modify" ? Object.keys(change.edits ?? {}) : [];
  const flips = disabled !== Boolean(link.disabled);
  return {
    ...common,
    expected: unlessEmpty(
      Object.fromEntries(edited.map((name) => [name, digestOfValues(set[name] ?? NO_VALUES)])),
    ),
    ruled: ruledIn(link.outbound, set),
    ownWord,
    theirs: ownWordsIn(object, Object.keys(set)),
    disabled: flips ? disabled : undefined,
  };
}

/** The values that a write would take away, but for those that its edits name. */
export function replacedBy(change: Change, held: Attributes): Attributes | undefined {
  if (change.type === "delete") return held;
  if (change.type !== "modify") return undefined;
  return Object.fromEntries(Object.keys(change.set).map((name) => [name, held[name] ?? NO_VALUES]));
}
