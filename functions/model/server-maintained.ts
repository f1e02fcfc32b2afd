import { LOCK_FLAGS, RESTRICTIONS } from "./locks.ts";

const STANDARD = `
  createTimestamp creatorsName entryDN entryUUID governingStructureRule hasSubordinates isMemberOf
  memberOf modifiersName modifyTimestamp numSubordinates structuralObjectClass subschemaSubentry
  pwdAccountLockedTime pwdChangedTime pwdEndTime pwdFailureTime pwdGraceUseTime pwdHistory
  pwdLastSuccess pwdPolicySubentry pwdReset pwdStartTime`;
const OPENLDAP = "auditContext authTimestamp contextCSN entryCSN";
const NETSCAPE = `
  accountUnlockTime aci ancestorId entryId entryUSN internalCreatorsName internalModifiersName
  lastLoginTime nsds5ReplConflict nsParentUniqueId nsRole nsRoleDN nsUniqueId parentId
  passwordAllowChangeTime passwordExpirationTime passwordExpWarned passwordGraceUserTime
  passwordHistory passwordRetryCount pwdUpdateTime retryCountResetTime tombstoneNumSubordinates`;
const IBM = "ibm-allGroups ibm-allMembers ibm-entryUuid";
const ACTIVE_DIRECTORY = `
  badPasswordTime badPwdCount directReports distinguishedName dSCorePropagationData instanceType
  isCriticalSystemObject lastLogoff lastLogon lastLogonTimestamp lockoutTime logonCount
  managedObjects name nTSecurityDescriptor objectCategory objectGUID objectSid primaryGroupID
  pwdLastSet replPropertyMetaData sAMAccountType uSNChanged uSNCreated whenChanged whenCreated`;

const NAMES = new Set(
  [STANDARD, OPENLDAP, NETSCAPE, IBM, ACTIVE_DIRECTORY, ...LOCK_FLAGS].flatMap((names) =>
    names.trim().toLowerCase().split(/\s+/),
  ),
);

/**
 * Whether a well-known server keeps this attribute for itself. A file has no schema to say so, and
 * some schemas call `memberOf` and the like user attributes. `name` is in lower case.
 */
export function isServerMaintained(name: string): boolean {
  return NAMES.has(name.replace(/;.*/, ""));
}

/** Whether a mirror leaves the attribute to the server. */
export function isLeftToServer(name: string): boolean {
  return isServerMaintained(name) && !RESTRICTIONS.includes(name);
}
