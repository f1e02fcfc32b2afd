import type { ScimSettings } from "../../config/kinds/scim.ts";

/** Where a service departs from RFC 7644, or sets limits that the RFC leaves open. */
export interface Profile {
  /** Absent where the server is asked. */
  readonly paging?: "cursor";
  readonly largestPage: number;
  readonly perSecond?: { readonly reads: number; readonly writes: number };
  readonly membersInARequest: number;
  /** Groups show no members, so users are listed by group. */
  readonly hidesMembers: boolean;
  /** Members to remove go in an operation's value. By the RFC, that form removes them all. */
  readonly removesByValue: boolean;
  /** A user has one email, which is the work email whatever its type. */
  readonly hasOneEmail: boolean;
  /** What to do about a token that is rejected. */
  readonly renewal: string;
}

const STANDARD: Profile = {
  largestPage: Number.POSITIVE_INFINITY,
  membersInARequest: 1000,
  hidesMembers: false,
  removesByValue: false,
  hasOneEmail: false,
  renewal: "It may have expired or been revoked. Have the service issue a new one",
};

const IDENTITY_CENTER: Profile = {
  paging: "cursor",
  largestPage: 100,
  perSecond: { reads: 40, writes: 25 },
  membersInARequest: 100,
  hidesMembers: true,
  removesByValue: true,
  hasOneEmail: true,
  renewal:
    "Its tokens expire after a year, and a wrong tenant in `url` has the same effect. " +
    "Generate a new one in the IAM Identity Center console, under Settings, Automatic provisioning",
};

export function profileOf({ profile }: Pick<ScimSettings, "profile">): Profile {
  return profile === "identity-center" ? IDENTITY_CENTER : STANDARD;
}
