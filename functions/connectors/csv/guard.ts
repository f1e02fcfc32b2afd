// An apostrophe in front keeps a spreadsheet from reading anything into a cell. Apostrophes that are
// there already count too, so that adding one and removing one are exact opposites.
import { fromText } from "../../model/values.ts";
import { PLAIN, type Spelling } from "../flat/spelling.ts";

const FORMULA = /^'*[=@+\-＝＠＋－]/;
const NUMBER_OR_PHONE = /^'*[+-][\d ().,/-]*(?:(?:x|ext\.?) ?\d+)?$/i;
const NEGATIVE_NUMBER = /^'*-\d+(?:\.\d+)?$/;
/** Leading zeros, more digits than are shown, what looks like an exponent, and 1/2 or 1-2-2030. */
const REINTERPRETED = /^'*(?:-?0\d+|-?\d{12,}|\d+e[+-]?\d+|\d\d?[/-]\d{1,4}(?:[/-]\d{1,4})?)$/i;
// How exports keep a spreadsheet from dropping leading zeros.
const TEXT_FORMULA = /^="([^"]*)"$/;

const isMisread = (text: string) =>
  REINTERPRETED.test(text) || (FORMULA.test(text) && !NEGATIVE_NUMBER.test(text));
const mayRun = (text: string) => FORMULA.test(text) && !NUMBER_OR_PHONE.test(text);

const all = guarding(isMisread);
// It reads what `all` writes, which is also how people keep zeros in a spreadsheet.
const formulas = guarding((text) => mayRun(text) || (text.startsWith("'") && isMisread(text)));

/** Each later value of a list has its own, since a spreadsheet may be told to split the cell. */
export const GUARDS = {
  all: { ...all, inner: formulas },
  formulas: { ...formulas, inner: formulas },
  none: PLAIN,
} satisfies Record<string, Spelling>;

function guarding(needsGuard: (text: string) => boolean) {
  return {
    read(cell: string) {
      const text = cell.trim();
      if (text.startsWith("'") && needsGuard(text)) return fromText(text.slice(1));
      return fromText(text.startsWith("=") ? text.replace(TEXT_FORMULA, "$1").trim() : text);
    },
    write(value: string) {
      const text = value.trim();
      return needsGuard(text) ? `'${text}` : text;
    },
  };
}
