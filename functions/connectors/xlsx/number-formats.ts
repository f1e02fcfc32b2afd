import { dateText, timeText } from "./dates.ts";

/** From a number as the file spells it to its value. Nothing for a date that does not exist. */
export type NumberFormat = (stored: string) => string | undefined;

/** Quoted or escaped text, spacing, and a colour, condition or locale in brackets. */
const LITERAL = /"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]/gi;
const PIECE = new RegExp(`${LITERAL.source}|.`, "gi");
const DIGITS = /^-?\d+$/;

/** Codes of the same sort for the formats that a file gives only by number, whose look is local. */
const BUILT_IN: readonly (readonly [first: number, last: number, code: string])[] = [
  [14, 17, "d"],
  [18, 21, "h"],
  [22, 22, "d h"],
  [27, 31, "d"],
  [32, 33, "h"],
  [34, 36, "d"],
  [45, 45, "h"],
  [46, 46, "[h]"],
  [47, 47, "h"],
  [50, 58, "d"],
  [71, 74, "d"],
  [75, 76, "h"],
  [77, 77, "d h"],
  [78, 80, "h"],
  [81, 81, "d"],
];

// A spreadsheet shows 15 digits. Beyond those, a fraction has only the noise of binary arithmetic.
const FRACTIONS = new Intl.NumberFormat("en", { useGrouping: false, maximumSignificantDigits: 15 });
const INTEGERS = new Intl.NumberFormat("en", { useGrouping: false });

export function numberFormat(
  id: number,
  stated: string | undefined,
  startsIn1904: boolean,
): NumberFormat {
  const code = stated ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? "";
  const all: string[] = code.match(PIECE) ?? [];
  const pieces = all.includes(";") ? all.slice(0, all.indexOf(";")) : all;
  const signs = pieces.join("").replace(LITERAL, "");
  const showsTime = /[hs]/i.test(signs);
  if (/[yd]/i.test(signs) || (/m/i.test(signs) && !showsTime && !signs.includes("["))) {
    return (stored) => dateText(Number(stored), startsIn1904, showsTime);
  }
  if (showsTime || /\[m/i.test(signs))
    return (stored) => timeText(Number(stored), signs.includes("["));
  if (!/0.*[0#]/.test(signs.split(".")[0] ?? "") || /[,%e/]/i.test(signs)) return plainNumber;
  return signs.includes(".") ? zeroPadded(signs.split(".")[0] ?? "") : masked(pieces);
}

/** With every digit and no exponent. */
export function plainNumber(stored: string): string {
  if (DIGITS.test(stored)) return stored;
  const number = Number(stored);
  return (Number.isInteger(number) ? INTEGERS : FRACTIONS).format(number);
}

/** For a code such as `000.00`. */
function zeroPadded(whole: string): NumberFormat {
  const width = whole.replace(/[^0]/g, "").length;
  return (stored) => plainNumber(stored).replace(/\d+/, (digits) => digits.padStart(width, "0"));
}

/** For a code such as `00000`, `000-00-0000` or `"E"0000`, which shows an id. */
function masked(pieces: readonly string[]): NumberFormat {
  const isPlace = (piece: string) => piece === "0" || piece === "#";
  const first = pieces.findIndex(isPlace);
  const texts = pieces.map((piece) => piece.replace(/^"(.*)"$|^\\(.)$|^[_*[].+$/, "$1$2"));
  return (stored) => {
    const number = plainNumber(stored);
    if (!/^\d+$/.test(number)) return number;
    let left = number.length;
    return pieces.reduceRight((shown, piece, index) => {
      if (!isPlace(piece)) return texts[index] + shown;
      const digits = number.slice(index === first ? 0 : Math.max(0, left - 1), left);
      left -= digits.length;
      return (digits || (piece === "0" ? "0" : "")) + shown;
    }, "");
  };
}
