/** A file has no schema to say so, and such bytes can happen to be valid UTF-8. */
const BINARY_ATTRIBUTES = new Set(
  [
    "audio",
    "authorityRevocationList",
    "cACertificate",
    "certificateRevocationList",
    "crossCertificatePair",
    "jpegPhoto",
    "logonHours",
    "mS-DS-ConsistencyGuid",
    "msExchMailboxGuid",
    "nTSecurityDescriptor",
    "objectGUID",
    "objectSid",
    "photo",
    "sIDHistory",
    "thumbnailPhoto",
    "tokenGroups",
    "userCertificate",
    "userPKCS12",
    "userSMIMECertificate",
  ].map((name) => name.toLowerCase()),
);

/** `name` is in lower case, with its options. */
export function isBinaryAttribute(name: string): boolean {
  return name.split(";").some((part) => part === "binary" || BINARY_ATTRIBUTES.has(part));
}
