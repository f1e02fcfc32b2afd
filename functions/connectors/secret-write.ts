import type { Change, Outcome } from "../model/change.ts";
import { messageOf, RejoinError } from "../model/errors.ts";
import { type Attributes, sameValues, type Value } from "../model/values.ts";
import { isDigest, isSecret, mapSecrets, secretValues } from "./secret-key.ts";
import { withoutQuotes } from "./secret-quotes.ts";

/** Real values, by their digests. */
export type Revealed = ReadonlyMap<Value, Value>;

interface Secrecy {
  readonly secrets: readonly string[];
  readonly revealed: Revealed;
  digest(value: Value): Value;
}

type Send = (changes: readonly Change[]) => Promise<Outcome[]>;

/** The digests whose real values it takes to write this change. */
export function digestsIn(secrets: readonly string[], change: Change): Value[] {
  return secretValues(secrets, setBy(change)).filter(isDigest);
}

/** Sends the changes that have no fault, and gives an outcome for every change, in order. */
export async function sendFaultless(
  changes: readonly Change[],
  faultOf: (change: Change) => string | undefined,
  send: Send,
): Promise<Outcome[]> {
  const faults = changes.map(faultOf);
  const faultless = changes.filter((_, index) => faults[index] === undefined);
  const outcomes = (faultless.length > 0 ? await send(faultless) : []).values();
  return faults.flatMap((message): Outcome | Outcome[] =>
    message === undefined ? (outcomes.next().value ?? []) : { status: "refused", message },
  );
}

/** Sends real values in place of digests, and lets none of them come back. */
export function writeRevealed(changes: readonly Change[], secrecy: Secrecy, send: Send) {
  return sendFaultless(
    changes,
    (change) => faultOf(change, secrecy),
    async (wanted) => {
      const real = wanted.map((change) =>
        "set" in change ? { ...change, set: realValues(change, secrecy) } : change,
      );
      const outcomes = await send(real).catch((error: unknown) => {
        const values = real.flatMap((change) => secretValues(secrecy.secrets, setBy(change)));
        throw values.length > 0 ? maskedError(error, values) : error;
      });
      return wanted.flatMap((change, index) => {
        const outcome = outcomes[index];
        return outcome ? maskedOutcome(outcome, change, secrecy) : [];
      });
    },
  );
}

/** A digest that was written as it is would lock its owner out, or become their password. */
function faultOf(change: Change, { secrets, revealed }: Secrecy): string | undefined {
  const edited = Object.keys((change.type === "modify" && change.edits) || {});
  if (edited.some((name) => isSecret(secrets, name))) return "a secret can only be replaced whole";
  const isKnown = digestsIn(secrets, change).every((digest) => revealed.has(digest));
  return isKnown ? undefined : "the value of a secret is not at hand";
}

function maskedOutcome(outcome: Outcome, change: Change, secrecy: Secrecy): Outcome {
  const { secrets, digest } = secrecy;
  const sent = realValues(change, secrecy);
  if (outcome.status !== "done") {
    return { ...outcome, message: withoutQuotes(outcome.message, secretValues(secrets, sent)) };
  }
  // This is how the next read will show them, also where a constant was written and not a digest.
  const shown = mapSecrets(secrets, { ...sent, ...outcome.respelled }, digest);
  const respelled = Object.entries(shown).filter(
    ([name, values]) => !sameValues(setBy(change)[name], values),
  );
  const { status, anchor } = outcome;
  return respelled.length > 0
    ? { status, anchor, respelled: Object.fromEntries(respelled) }
    : { status, anchor };
}

/** A new error, since the old one's stack and cause would quote the same. */
function maskedError(error: unknown, values: readonly Value[]): Error {
  const message = withoutQuotes(messageOf(error), values);
  return error instanceof RejoinError ? new RejoinError(message) : new Error(message);
}

function realValues(change: Change, { secrets, revealed }: Secrecy): Attributes {
  return mapSecrets(secrets, setBy(change), (value) => revealed.get(value) ?? value);
}

function setBy(change: Change): Attributes {
  return "set" in change ? change.set : {};
}
