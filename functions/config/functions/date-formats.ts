import { parseIsoDate, parseOffset, wallTimeOf } from "../../model/calendar.ts";
import { remembered } from "../../model/remembered.ts";
import { patternFormat } from "./date-patterns.ts";
import { type DateFormat, isoDay, isoInstant } from "./date-text.ts";

const GENERALIZED_TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(?:(\d\d)(?:(\d\d)(?:[.,]\d+)?)?)?([Z+-].*)$/;
const INTEGER = /^-?\d+$/;
/** A FILETIME counts ticks of 100 ns since 1601. */
const TICKS_IN_MS = 10_000n;
const MS_FROM_1601_TO_1970 = 11_644_473_600_000n;
/** Active Directory's two ways to say that an account never expires. */
const NEVER = ["0", "9223372036854775807"];

const NAMED = new Map<string, DateFormat>([
  ["iso", { reader: () => readIso, write: isoInstant }],
  ["ldap", { reader: () => readGeneralizedTime, write: writeGeneralizedTime }],
  ["filetime", { reader: () => readFiletime, write: writeFiletime }],
  ["unix", { reader: () => readSeconds, write: (instant) => String(Math.floor(instant / 1000)) }],
]);

/** A format by its name or its pattern. Throws if it is neither. */
export const dateFormat = remembered((format) => NAMED.get(format) ?? patternFormat(format));

function readIso(text: string): string {
  const { wall, offset } = parseIsoDate(text);
  return offset === undefined ? isoDay(wall) : isoInstant(wall - offset);
}

function readGeneralizedTime(text: string): string | undefined {
  const [, ...fields] = GENERALIZED_TIME.exec(text) ?? [];
  const offset = parseOffset(fields.pop() ?? "");
  const wall = wallTimeOf(fields.map((field) => Number(field ?? 0)));
  return wall === undefined || offset === undefined ? undefined : isoInstant(wall - offset);
}

/** Active Directory insists on a fraction. */
function writeGeneralizedTime(instant: number): string {
  return `${isoInstant(instant).replace(/\D/g, "")}.0Z`;
}

function readFiletime(text: string): string | undefined {
  if (NEVER.includes(text)) return "";
  if (!INTEGER.test(text) || text.startsWith("-")) return undefined;
  return isoInstant(Number(BigInt(text) / TICKS_IN_MS - MS_FROM_1601_TO_1970));
}

function writeFiletime(instant: number): string {
  const ticks = (BigInt(instant) + MS_FROM_1601_TO_1970) * TICKS_IN_MS;
  if (ticks <= 0n) throw new RangeError("a filetime must be after the start of 1601");
  return String(ticks);
}

function readSeconds(text: string): string | undefined {
  return INTEGER.test(text) ? isoInstant(Number(text) * 1000) : undefined;
}
