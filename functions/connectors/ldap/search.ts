import { splitDn } from "../../model/dn.ts";
import { RejoinError, unlessFaulty } from "../../model/errors.ts";
import { namesOf, withoutValues } from "../../model/redaction.ts";
import type { Value } from "../../model/values.ts";
import type { Connection } from "./connection.ts";
import { decodeEntry } from "./ldapts-adapter.ts";
import { type Answer, describeResult, type RawControl, RESULT, type Search } from "./protocol.ts";

const NO_REFERRALS = "Rejoin follows no referrals: set `url` and `base` to where the entries are.";
const ADVICE: Record<number, string> = {
  [RESULT.timeLimitExceeded]: "Raise the server's time limit for `bindDn`.",
  [RESULT.sizeLimitExceeded]: "Raise the server's size limit for paged searches by `bindDn`.",
  [RESULT.referral]: NO_REFERRALS,
  [RESULT.adminLimitExceeded]: "Lower `pageSize`, or raise the server's limits for `bindDn`.",
  [RESULT.noSuchObject]: "Check that `base` exists and that `bindDn` may read it.",
  [RESULT.invalidDNSyntax]: "Check `base`.",
};

/** An entry that no scope describes, such as the root DSE or a record in a log. */
export interface Facts {
  readonly dn: string;
  /** By attribute description in lower case. An attribute that came without values is here too. */
  readonly values: ReadonlyMap<string, readonly Value[]>;
}

/** Values are text, except under the lower-case names in `binary`. */
export function factsOf(bytes: Buffer, binary: readonly string[] = []): Facts {
  const values = new Map<string, Value[]>();
  const dn = decodeEntry(
    bytes,
    (description) => {
      const name = description.toLowerCase();
      return { name, binary: binary.includes(name) };
    },
    ({ name }, found) => values.set(name, found.filter(Boolean)),
  );
  return { dn, values };
}

export function firstOf(facts: Facts | undefined, attribute: string): string | undefined {
  return facts?.values.get(attribute.toLowerCase())?.[0];
}

/** The entry at `dn`, unless it is absent or hidden. */
export async function factsAt(
  connection: Connection,
  dn: string,
  attributes: readonly string[],
  binary?: readonly string[],
): Promise<Facts | undefined> {
  const bytes = await entryAt(connection, { dn, attributes });
  return bytes && factsOf(bytes, binary);
}

/** Whether there is an entry at `dn` that is not hidden. */
export async function exists(connection: Connection, dn: string): Promise<boolean> {
  return (await entryAt(connection, { dn, attributes: ["1.1"] })) !== undefined;
}

const NOTHING_TO_SHOW = new Set<number>([
  RESULT.success,
  RESULT.noSuchObject,
  RESULT.insufficientAccessRights,
]);

/** The encoded entry at `dn`, unless it is absent, is hidden or does not match. */
export async function entryAt(
  connection: Connection,
  search: Pick<Search, "dn" | "filter" | "attributes">,
): Promise<Buffer | undefined> {
  const answer = await connection.send({ type: "search", scope: "base", ...search });
  const [entry] = answer.entries;
  if (entry || NOTHING_TO_SHOW.has(answer.code)) return entry;
  const cause = withoutValues(describeResult(answer), namesOf(search));
  throw new RejoinError(`Cannot read ${unnamed(search.dn)} from ${connection.url}: ${cause}.`);
}

/** For a message that will be logged, since an entry's own name may be a person's. */
export function unnamed(dn: string): string {
  if (dn === "") return "the root DSE";
  const parent = unlessFaulty(() => splitDn(dn).parent);
  return parent ? `an entry under ${parent}` : "an entry";
}

/**
 * The answers to a paged search, whatever their results. The server prepares each while the last
 * is consumed. It keeps one paged search for each connection, so another must wait for the end.
 */
export async function* pagesOf(
  connection: Connection,
  search: Search,
  pageSize: number,
  raw?: readonly RawControl[],
): AsyncGenerator<Answer> {
  function askForPage(cookie?: Buffer): Promise<Answer> {
    const asked = connection.send(search, { page: { size: pageSize, cookie }, raw });
    // It is awaited only if the consumer comes back for more.
    asked.catch(() => {});
    return asked;
  }

  let next: Promise<Answer> | undefined = askForPage();
  while (next) {
    const answer: Answer = await next;
    // Only the cookie tells the end: a page may be empty while more follow.
    next = answer.cookie && askForPage(answer.cookie);
    yield answer;
  }
}

/** The entry under which a search was made is absent or hidden. */
export class NoSuchBase extends RejoinError {}

/** Throws unless the answer holds all that was asked for under `base`. */
export function requireComplete(
  answer: Answer,
  { url }: Connection,
  base: string,
  advice = "",
): void {
  const [referral] = answer.referrals;
  if (answer.code === RESULT.success && !referral) return;
  const cause =
    answer.code === RESULT.success
      ? `part of it is kept at ${referral}. ${NO_REFERRALS}`
      : `${describeResult(answer)}. ${ADVICE[answer.code] ?? ""}`;
  const Failure = answer.code === RESULT.noSuchObject ? NoSuchBase : RejoinError;
  throw new Failure(`Cannot read all of ${base} from ${url}: ${cause.trim()} ${advice}`.trim());
}
