import { fromBytes, toBytes, type Value } from "../../model/values.ts";
import type { RawControl } from "./protocol.ts";
import type { Reading } from "./reading.ts";
import type { Scope } from "./scope.ts";

/** Keeps a search within one partition, so that it brings no referrals to the others. */
export const ONE_PARTITION: RawControl = { oid: "1.2.840.113556.1.4.1339", critical: false };

/** For `check`. The class `computer` derives from `user`, which surprises. */
export function computerWarnings({ type, classes, isNarrowed }: Scope): string[] {
  if (classes[0]?.toLowerCase() !== "user" || isNarrowed) return [];
  const advice = "To leave them out, add `filter: (objectCategory=person)`.";
  return [`${type} takes in computers, which are of the class user too. ${advice}`];
}

const GUIDS = ["objectGUID", "mS-DS-ConsistencyGuid", "msExchMailboxGuid"];
const SIDS = ["objectSid", "sIDHistory"];
const FILETIMES = [
  "accountExpires",
  "badPasswordTime",
  "lastLogoff",
  "lastLogon",
  "lastLogonTimestamp",
  "lockoutTime",
  "msDS-UserPasswordExpiryTimeComputed",
  "pwdLastSet",
];
/** Names that the schema does not have, each for one bit of a number that it has. */
const FLAGS = [
  ["accountDisabled", "userAccountControl", 0x2],
  ["passwordNotRequired", "userAccountControl", 0x20],
  ["passwordNeverExpires", "userAccountControl", 0x1_0000],
  ["smartcardRequired", "userAccountControl", 0x4_0000],
  ["securityEnabled", "groupType", 0x8000_0000],
] as const;

const READINGS = new Map<string, Reading>([
  ...GUIDS.map((name) => named(name, { binary: true, decode: guidText, encode: guidBytes })),
  ...SIDS.map((name) => named(name, { binary: true, decode: sidText, encode: sidBytes })),
  ...FILETIMES.map((name) => named(name, { decode: dateText, encode: dateTicks, none: "0" })),
  ...FLAGS.map(([name, attribute, bit]) => named(name, { attribute, bit, decode: flagText(bit) })),
]);

/** The reading of an attribute in Active Directory, by its lower-case name, if it needs one. */
export function activeDirectoryReading(name: string): Reading | undefined {
  return READINGS.get(name);
}

function named(name: string, reading: Omit<Reading, "attribute"> & { attribute?: string }) {
  return [name.toLowerCase(), { attribute: name, ...reading }] as const;
}

const GUID_BYTES = 16;

/** Bytes of another length stay bytes: `mS-DS-ConsistencyGuid` holds whatever was put there. */
export function guidText(stored: Value): Value {
  const bytes = toBytes(stored);
  if (bytes.length !== GUID_BYTES) return stored;
  return swapGuidFields(bytes)
    .toString("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function guidBytes(text: Value): Value {
  const bytes = Buffer.from(text.replaceAll("-", ""), "hex");
  return bytes.length === GUID_BYTES ? fromBytes(swapGuidFields(bytes)) : text;
}

/** The first three fields are stored little-endian, and written big-endian. */
function swapGuidFields(bytes: Buffer): Buffer {
  bytes.subarray(0, 4).swap32();
  bytes.subarray(4, 8).swap16();
  return bytes;
}

/** A SID is a revision, a count, an authority of six bytes, and that count of 32-bit numbers. */
const SID_HEAD = 8;

function sidText(stored: Value): Value {
  const bytes = toBytes(stored);
  if (bytes.length !== SID_HEAD + 4 * (bytes[1] ?? 0)) return stored;
  const parts = [bytes.readUInt8(0), bytes.readUIntBE(2, 6)];
  for (let at = SID_HEAD; at < bytes.length; at += 4) parts.push(bytes.readUInt32LE(at));
  return `S-${parts.join("-")}`;
}

function sidBytes(text: Value): Value {
  if (!/^S(-\d+){2,}$/.test(text)) return text;
  const [revision = 0, authority = 0, ...numbers] = text.split("-").slice(1).map(Number);
  const bytes = Buffer.alloc(SID_HEAD + 4 * numbers.length);
  bytes.set([revision, numbers.length]);
  bytes.writeUIntBE(authority, 2, 6);
  for (const [index, number] of numbers.entries())
    bytes.writeUInt32LE(number, SID_HEAD + 4 * index);
  return fromBytes(bytes);
}

/** A FILETIME counts tenths of a microsecond from 1601. */
const TICKS_PER_MS = 10_000n;
const FILETIME_EPOCH_MS = Date.UTC(1601, 0, 1);
const END_OF_DATES_MS = Date.UTC(10_000, 0, 1);

/** "Never" is stored as 0, or as the largest number there is. */
function dateText(stored: Value): Value | undefined {
  const ticks = BigInt(stored);
  const ms = FILETIME_EPOCH_MS + Number(ticks / TICKS_PER_MS);
  if (ticks <= 0n || ms >= END_OF_DATES_MS) return undefined;
  return new Date(ms).toISOString().replace(/\.\d+/, "");
}

const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** A number passes, since some have meanings of their own: -1 in `pwdLastSet` is "now". */
function dateTicks(text: Value): Value | undefined {
  if (/^(-1|0|\d{17,19})$/.test(text)) return text;
  const ms = INSTANT.test(text) ? Date.parse(text) : Number.NaN;
  return ms > FILETIME_EPOCH_MS ? String(BigInt(ms - FILETIME_EPOCH_MS) * TICKS_PER_MS) : undefined;
}

function flagText(bit: number): (stored: Value) => Value {
  return (stored) => (Number(stored) & bit ? "TRUE" : "FALSE");
}
