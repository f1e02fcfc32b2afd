import type { Space } from "../../config/topology.ts";
import type { Change } from "../../model/change.ts";
import { dnKey, formatRdn, splitDn } from "../../model/dn.ts";
import { type PlannedValues, REASONS, type SavedChange } from "../../model/plan.ts";
import type { Intent, StagedObject } from "../../model/records.ts";
import { type Attributes, except, NO_VALUES, sameValues, withValues } from "../../model/values.ts";
import { isList } from "../accounts/members.ts";
import { setBy } from "../staging/confirmation.ts";
import {
  beyond,
  differences,
  flowTo,
  holdsReferences,
  restDigest,
  sourceDigest,
  UNTOUCHED,
  writtenPart,
} from "./view.ts";

// Nothing here remembers earlier writes. An account may be anywhere on the way from what the plan
// saw to what it wants, so a plan that was cut short, or is applied twice, is judged alike.

/** A write that the rules call for now. */
export interface Attempt {
  readonly space: Space;
  readonly intent: Intent;
  /** The identity's. */
  readonly values: Attributes;
  readonly account?: StagedObject;
  /** The account is the identity's, and not one that it has given up. */
  readonly isLinked: boolean;
  /** We made the account, and did not find it. */
  readonly isProvisioned: boolean;
}

/** Which of an identity's planned changes a write is judged by. It may have several accounts in a run. */
export function changeFor<T extends SavedChange>(attempt: Attempt, changes: readonly T[]) {
  const { space, account, intent, isLinked } = attempt;
  if (!account) return creationAmong(changes, intent.identity);
  const named = changes.filter((planned) => hasPlannedName(space, account, planned));
  return (
    named.find((planned) => !objectionTo(attempt, planned)) ??
    named.find(({ type }) => type !== "add") ??
    (isLinked ? creationAmong(changes, intent.identity) : undefined)
  );
}

/** Failing that, the change of the account that the identity was to keep or lose. */
export function creationAmong<T extends SavedChange>(changes: readonly T[], identity: string) {
  const own = changes.filter((planned) => planned.identity === identity);
  return own.find(({ type }) => type === "add") ?? own.find(({ unlinked }) => !unlinked);
}

/** Why a write may not go under a plan, if it may not. */
export function objectionTo(attempt: Attempt, planned: SavedChange | undefined) {
  if (!planned) return REASONS.unplanned;
  const { space, intent, values, account, isProvisioned } = attempt;
  if (planned.type === "add") {
    if (account && !isProvisioned) return REASONS.appeared;
  } else if (!account || !isAsSeen(space, account, planned)) {
    return REASONS.account;
  }
  // Access is taken away as planned, whatever else the source has said of a leaver since.
  if (intent.by !== "deprovision" && !hasSameSource(space, values, planned)) return REASONS.source;
  return isPartOf(planned, attempt) ? undefined : REASONS.differs;
}

export function hasSameSource(space: Space, values: Attributes, planned: SavedChange): boolean {
  return planned.sources.includes(sourceDigest(space, values));
}

/** Whether nothing but planned writes has happened to an account that the plan saw. */
export function isAsSeen(space: Space, account: StagedObject, planned: SavedChange): boolean {
  const held = writtenPart(space, account);
  return (
    hasPlannedName(space, account, planned) &&
    restDigest(space, held, planned.attributes) === planned.rest &&
    Object.entries(planned.attributes).every(
      ([name, values]) =>
        (planned.emptied?.includes(name) && !held[name]?.length) ||
        isOnItsWay(space, name, held[name], values),
    )
  );
}

/** Whether the account, or its absence, shows all of the planned change. */
export function isFulfilled(space: Space, account: StagedObject | undefined, planned: SavedChange) {
  if (planned.type === "delete") return !account || account.missing === true;
  if (!account || account.missing) return false;
  if (account.dn && dnKey(account.dn) !== dnKey(planned.newName ?? planned.name)) return false;
  const held = writtenPart(space, account);
  return Object.entries(planned.attributes).every(
    ([name, { remove, add }]) =>
      beyond(space, name, add, held[name]).length === 0 &&
      except(remove, held[name]).length === remove.length,
  );
}

function hasPlannedName(space: Space, { dn, anchor }: StagedObject, planned: SavedChange): boolean {
  if (dn === undefined) return anchor === planned.name;
  // In a mirror, an entry moves with its parent at a moment that the plan cannot foresee.
  const keyOf = (name: string) => dnKey(space.mirror ? formatRdn(splitDn(name).rdn) : name);
  return [planned.name, ...laterNames(planned)].some((name) => keyOf(name) === keyOf(dn));
}

/** A list may be anywhere in between. Other values are replaced in one go. */
function isOnItsWay(space: Space, name: string, held = NO_VALUES, planned: PlannedValues): boolean {
  const flow = flowTo(space, name);
  if (holdsReferences(space, name) || (flow && isList(flow))) return true;
  const { remove, add, via } = planned;
  const named = except(held, except(held, [...remove, ...add, ...via]));
  return (
    sameValues(named, remove) || sameValues(named, add) || except(named, via).length < named.length
  );
}

function isPartOf(planned: SavedChange, { space, intent: { change }, account }: Attempt): boolean {
  if (!fitsKind(planned, change)) return false;
  if (change.type === "rename") return true;
  const before = writtenPart(space, account);
  const after = change.type === "delete" ? {} : withValues(before, setBy(space, change, account));
  return differences(before, after).every(([name, written]) => {
    const { remove, add, via } = planned.attributes[name] ?? UNTOUCHED;
    const isHalfReplaced = change.type === "modify" && change.set[name]?.length === 0 && add[0];
    return (
      (!isHalfReplaced || planned.emptied?.includes(name)) &&
      beyond(space, name, written.add, add.concat(via)).length === 0 &&
      beyond(space, name, written.remove, remove.concat(via)).length === 0
    );
  });
}

function fitsKind(planned: SavedChange, change: Change): boolean {
  switch (change.type) {
    case "add": {
      const names = [planned.name, ...laterNames(planned)];
      return planned.type === "add" && (change.dn === undefined || names.includes(change.dn));
    }
    case "modify":
      return planned.type !== "delete";
    case "rename": {
      const names = laterNames(planned).concat(planned.type === "add" ? planned.name : []);
      return names.some((name) => dnKey(name) === dnKey(change.newDn));
    }
    case "delete":
      return planned.type === "delete";
  }
}

function laterNames({ via = [], newName }: SavedChange): readonly string[] {
  return newName === undefined ? via : [...via, newName];
}
