import type { Direction, EventRule } from "../../config/rules.ts";
import type { Ask, Consents, Policy, Wait } from "../../model/approval.ts";
import { fact } from "../../model/facts.ts";
import { digestOf } from "../../model/ids.ts";
import type { ApprovalItem, Decision } from "../../model/inbox.ts";
import { isSameRecord } from "../../model/records.ts";
import {
  type Attributes,
  digestOfValues,
  fold,
  NO_VALUES,
  type Value,
} from "../../model/values.ts";

export type Waits = Readonly<Record<string, Wait>>;

/** Where a change would go, and what approvers have answered about it. */
export interface Destination {
  readonly consents?: Consents;
  /** Whether it has these values already. Without this, it has none. */
  has?(name: string, values: readonly Value[]): boolean;
  /** Whether it loses an attribute for which nothing flows. */
  drops?(name: string): boolean;
}

/** What waited before, under the rules as they are now. `attributes` describe the last change. */
export function carriedOver(
  rules: readonly EventRule[],
  waits: Waits | undefined,
  attributes: Attributes,
  isNew: boolean,
): Record<string, Wait> {
  const carried: Record<string, Wait> = {};
  for (const [name, wait] of Object.entries(waits ?? {})) {
    if (isNew && name === fact.event) continue;
    const older = wait.older || isNew || undefined;
    const covering = rules.filter((rule) => covers(rule, name));
    const stated = policiesOf(covering);
    const policies = wait.policies.filter((one) => stated.some((it) => isSameRecord(one, it)));
    if (policies.length < wait.policies.length) {
      // To name other approvers must not release what waits for the former ones.
      const matching = policiesOf(covering.filter(({ when }) => when?.holds(attributes) ?? true));
      policies.push(...(older && matching.length === 0 ? stated : matching));
    }
    if (policies.length > 0)
      carried[name] = { ...wait, policies: distinctPolicies(policies), older };
  }
  return carried;
}

/** A rule that names attributes covers no add or delete as a whole. */
export function covers({ approval }: EventRule, name: string): boolean {
  return approval !== undefined && (approval.attributes?.includes(name) ?? true);
}

function policiesOf(rules: readonly EventRule[]): Policy[] {
  return rules.flatMap(({ approval }) => approval?.policy ?? []);
}

export function withPolicy(wait: Wait | undefined, policy: Policy, base: string | undefined): Wait {
  if (!wait) return { policies: [policy], base };
  return { ...wait, policies: distinctPolicies([...wait.policies, policy]) };
}

export function distinctPolicies(policies: readonly Policy[]): Policy[] {
  return policies.filter(
    (one, index) => policies.findIndex((other) => isSameRecord(one, other)) === index,
  );
}

/** The question for each change that still is one. An answer counts only for the very same values. */
export function asksIn(
  waits: Waits,
  flowed: Attributes,
  held: readonly string[],
  { consents, has = (_, values) => values.length === 0, drops }: Destination,
): Ask[] {
  // An add is approved as a whole, so a change to any part of it asks for all again.
  const isWhole = fact.event in waits;
  const parts = isWhole ? Object.entries(flowed) : [];
  const whole = parts.map(([name, values]) => name + digestOfValues(values)).sort();
  return Object.entries(waits).flatMap(([name, { policies, base }]) => {
    const values = flowed[name] ?? (!held.includes(name) && drops?.(name) ? NO_VALUES : undefined);
    if (!values) return [];
    const own = digestOfValues(values);
    if (!isWhole && (own === base || has(name, values))) return [];
    const digest = digestOf(JSON.stringify([own, whole, policies]), 16);
    const given = consents?.answers[name];
    const answer = given?.digest === digest ? given.answer : undefined;
    return { name, values, digest, policies, answer };
  });
}

export function isWithheld({ answer }: Ask): boolean {
  return answer !== "granted";
}

/** The attributes of an object in which an edit waits for approval. To reset one would withdraw it. */
export function editsInWaiting({ flows }: Direction, waits: Waits | undefined): readonly string[] {
  return waits ? flows.flatMap(({ to, sources }) => (waits[to]?.open ? sources : [])) : NO_VALUES;
}

export function hasApprovals({ rules }: Direction): boolean {
  return rules.some(({ approval }) => approval);
}

/** Where an item stands, given the answers that no run has counted yet. One refusal is enough. */
export function outcomeOf(
  { policies, votes, expiresAt }: ApprovalItem,
  pending: readonly Decision[],
): { readonly votes: readonly string[]; readonly answer?: Ask["answer"] } {
  const valid = pending.filter(({ by, at }) => at < expiresAt && mayAnswer(policies, by));
  const approvers = valid.filter(({ answer }) => answer === "approve").map(({ by }) => by);
  const all = [...new Set([...votes, ...approvers])];
  if (approvers.length < valid.length) return { votes: all, answer: "refused" };
  return { votes: all, answer: isAgreed(policies, all) ? "granted" : undefined };
}

export function mayAnswer(policies: readonly Policy[], login: string): boolean {
  return policies.some(({ by }) => by.some((approver) => isLoginOf(approver, login)));
}

/** Under `all`, nobody stands for two approvers. */
function isAgreed(policies: readonly Policy[], logins: readonly string[]): boolean {
  return policies.every(({ by, need }) =>
    need === "any"
      ? by.some((approver) => logins.some((login) => isLoginOf(approver, login)))
      : areAllThere(by, logins),
  );
}

function areAllThere([approver, ...others]: readonly string[], logins: readonly string[]): boolean {
  if (approver === undefined) return true;
  const without = (login: string) => logins.filter((other) => fold(other) !== fold(login));
  return logins.some((login) => isLoginOf(approver, login) && areAllThere(others, without(login)));
}

function isLoginOf(approver: string, login: string): boolean {
  const [wanted, given] = [fold(approver), fold(login)];
  return wanted.endsWith("*") ? given.startsWith(wanted.slice(0, -1)) : given === wanted;
}
