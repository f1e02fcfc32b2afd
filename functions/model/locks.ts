import type { Value } from "./values.ts";

// Servers lock an account with attributes of their own. In a mirror every lock travels in the form
// that the LDAP password policy draft gives it, and each connector translates.

/** The time of the lock. */
export const LOCK = "pwdaccountlockedtime";
/** The time that stands for an administrator's lock, which never runs out. */
export const FOR_GOOD = "000001010000Z";

/** What 389 DS, IBM's directory and OpenDJ set to true in its place. */
export const LOCK_FLAGS = ["nsaccountlock", "ibm-pwdaccountlocked", "ds-pwp-account-disabled"];

/** The server refuses a bind before the one and after the other. */
export const VALIDITY = ["pwdstarttime", "pwdendtime"];

/** All that a mirror copies though the server maintains it, since it keeps an account from use. */
export const RESTRICTIONS = [LOCK, ...VALIDITY];

/** The name under which an attribute travels in a mirror. */
export function travellingName(attribute: string): string {
  return LOCK_FLAGS.includes(attribute) ? LOCK : attribute;
}

export function lockOfFlag(flag: Value): Value | undefined {
  return flag.trim().toLowerCase() === "true" ? FOR_GOOD : undefined;
}
