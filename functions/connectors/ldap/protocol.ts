import type { Filter } from "../../model/filter.ts";
import type { Value } from "../../model/values.ts";

/** Values by attribute description, as the server is to be sent them. */
export type AttributeList = readonly (readonly [description: string, values: readonly Value[]])[];

/** One step of a modify. */
export type Modification = readonly [
  description: string,
  values: readonly Value[],
  how: "add" | "delete" | "replace",
];

export interface Search {
  readonly type: "search";
  readonly dn: string;
  readonly scope: "base" | "one" | "sub";
  /** Any entry matches if unset. */
  readonly filter?: Filter;
  readonly attributes: readonly string[];
  readonly sizeLimit?: number;
}

/** The operations of RFC 4511 that the connector uses. */
export type Operation =
  | { readonly type: "startTls" }
  | { readonly type: "bind"; readonly dn: string; readonly password: string }
  | { readonly type: "unbind" }
  | Search
  | { readonly type: "add"; readonly dn: string; readonly attributes: AttributeList }
  | { readonly type: "modify"; readonly dn: string; readonly attributes: readonly Modification[] }
  | {
      readonly type: "rename";
      readonly dn: string;
      readonly newRdn: string;
      readonly newParent?: string;
    }
  | { readonly type: "delete"; readonly dn: string };

export interface RawControl {
  readonly oid: string;
  readonly critical: boolean;
  readonly value?: Buffer;
}

export interface Controls {
  /** RFC 2696 */
  readonly page?: { readonly size: number; readonly cookie?: Buffer };
  /** RFC 4528: the operation happens only if its entry matches. */
  readonly assertion?: Filter;
  /** RFC 4527: the answer holds these attributes, as they are after the write. */
  readonly postRead?: readonly string[];
  readonly raw?: readonly RawControl[];
}

export const CONTROL_OIDS = { assertion: "1.3.6.1.1.12", postRead: "1.3.6.1.1.13.2" };

/** All that the server said to one operation. */
export interface Answer {
  code: number;
  message: string;
  /** What a search found or a write post-read, still encoded. */
  readonly entries: Buffer[];
  /** The URLs of other servers that hold part of what was searched. */
  readonly referrals: string[];
  /** Present while pages remain. */
  cookie?: Buffer;
  /** The values of the result's other controls, by OID. `entryControl` finds those of an entry. */
  controls?: Map<string, Buffer>;
  intermediates?: { readonly oid?: string; readonly value?: Buffer }[];
}

export const RESULT = {
  success: 0,
  operationsError: 1,
  protocolError: 2,
  timeLimitExceeded: 3,
  sizeLimitExceeded: 4,
  authMethodNotSupported: 7,
  strongerAuthRequired: 8,
  referral: 10,
  adminLimitExceeded: 11,
  unavailableCriticalExtension: 12,
  confidentialityRequired: 13,
  noSuchAttribute: 16,
  undefinedAttributeType: 17,
  inappropriateMatching: 18,
  constraintViolation: 19,
  attributeOrValueExists: 20,
  invalidAttributeSyntax: 21,
  noSuchObject: 32,
  aliasProblem: 33,
  invalidDNSyntax: 34,
  inappropriateAuthentication: 48,
  invalidCredentials: 49,
  insufficientAccessRights: 50,
  busy: 51,
  unavailable: 52,
  unwillingToPerform: 53,
  loopDetect: 54,
  namingViolation: 64,
  objectClassViolation: 65,
  notAllowedOnNonLeaf: 66,
  notAllowedOnRDN: 67,
  entryAlreadyExists: 68,
  objectClassModsProhibited: 69,
  affectsMultipleDSAs: 71,
  other: 80,
  assertionFailed: 122,
} as const;

/** Such as `objectClassViolation (65): attribute 'mail' not allowed`. */
export function describeResult({ code, message }: Answer): string {
  const name = Object.entries(RESULT).find(([, known]) => known === code)?.[0] ?? "result";
  return message ? `${name} (${code}): ${message}` : `${name} (${code})`;
}
