import type { Ask, Consents, Policy, Wait } from "../model/approval.ts";
import { digestOf } from "../model/ids.ts";
import { isSameRecord } from "../model/records.ts";
import { type Attributes, digestOfValues, fold, NO_VALUES } from "../model/values.ts";

export type Waits = Readonly<Record<string, Wait>>;

/** What is known when it is decided which changes must be approved. */
export interface Asking {
  /** Those that waited before, and those that a rule has just named. */
  readonly waits: Waits;
  /** What would flow with every approval. */
  readonly flowed: Attributes;
  /** What the destination has now. */
  readonly current?: Attributes;
  readonly consents?: Consents;
  /** An add is approved as a whole, so a change to any part of it asks for all again. */
  readonly isWhole?: boolean;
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
export function asksIn({ waits, flowed, current, consents, isWhole }: Asking): Ask[] {
  const all = isWhole
    ? Object.entries(flowed).map(([name, values]) => name + digestOfValues(values))
    : [];
  return Object.entries(waits).flatMap(([name, { policies, base }]) => {
    const values = flowed[name];
    const own = values && digestOfValues(values);
    const isNoChange =
      own === base || (current && own === digestOfValues(current[name] ?? NO_VALUES));
    if (!values || (isNoChange && !isWhole)) return [];
    const digest = digestOf(JSON.stringify([own, all.toSorted(), policies]), 16);
    const given = consents?.answers[name];
    return {
      name,
      values,
      digest,
      policies,
      answer: given?.digest === digest ? given.answer : undefined,
    };
  });
}

export function isWithheld({ answer }: Ask): boolean {
  return answer !== "granted";
}

export function mayAnswer(policies: readonly Policy[], login: string): boolean {
  return policies.some(({ by }) => by.some((approver) => isLoginOf(approver, login)));
}

/** Under `all`, nobody stands for two approvers. */
export function isAgreed(policies: readonly Policy[], logins: readonly string[]): boolean {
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
