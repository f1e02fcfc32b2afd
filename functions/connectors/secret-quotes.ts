import { toBytes, type Value } from "../model/values.ts";

const ENCODINGS = ["utf8", "latin1", "base64", "hex"] as const;
/** So many letters and digits in a row count as a quotation, since servers cut and escape values. */
const RUN = 5;
/** Such as `constraintViolation (19)`, which is our wording and not the server's. */
const RESULT = /^[a-zA-Z]+ \(\d+\)/;
const WITHHELD = "the message is withheld, since it may quote a secret";

/** The message, unless it shows part of one of these values. */
export function withoutQuotes(message: string, values: readonly Value[]): string {
  const text = lettersOf(message);
  const isQuoted = (value: Value) =>
    ENCODINGS.some((encoding) => sharesRun(text, lettersOf(toBytes(value).toString(encoding))));
  if (!values.some(isQuoted)) return message;
  const [result] = RESULT.exec(message) ?? [];
  return result ? `${result}: ${WITHHELD}` : WITHHELD;
}

function sharesRun(text: string, secret: string): boolean {
  const length = Math.min(RUN, secret.length);
  for (let start = 0; start + length <= secret.length; start++) {
    if (text.includes(secret.slice(start, start + length))) return true;
  }
  return false;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
