import { messageOf } from "../../model/errors.ts";
import { remembered } from "../../model/remembered.ts";
import { onDemand } from "../on-demand.ts";
import { ITEM_SIZE, requireRoom, spendSteps } from "./allowance.ts";
import { type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

// RE2 never backtracks, so a search takes at most the length of its text times the size of its pattern.

const MOST_PATTERNS = 200;
const LARGEST_PATTERN = 10_000;
const TOO_LARGE = `a pattern has more than ${LARGEST_PATTERN} characters, with its repeats written out`;
/** Most searches have few of a pattern's parts in play at once. */
const TESTS_IN_A_STEP = 10;
const STEPS_OF_A_MATCH = 10;

const compiled = remembered((pattern) => {
  const program = pattern.length <= LARGEST_PATTERN && compile(pattern);
  if (program && program.programSize() <= LARGEST_PATTERN) return program;
  throw new Error(TOO_LARGE);
}, MOST_PATTERNS);

function compile(pattern: string) {
  const { RE2JS } = onDemand("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch (cause) {
    const advice = "RE2 has no look-around and no back-references";
    throw new Error(`"${pattern}" is not an RE2 pattern (${messageOf(cause)}); ${advice}`, {
      cause,
    });
  }
}

const PATTERN = { ...TEXT, check: compiled };

export const patternMethods: Methods = {
  matches: { on: "string", takes: [PATTERN], gives: "bool", run: matches },
  extract: { ...TEXT_TO_TEXT, takes: [PATTERN], run: extract },
  replacePattern: { ...TEXT_TO_TEXT, takes: [PATTERN, TEXT], run: replacePattern },
};

function matches(text: string, pattern: string): boolean {
  return paidFor(pattern, text.length).test(text);
}

function extract(text: string, pattern: string): string {
  const matcher = paidFor(pattern, text.length).matcher(text);
  return matcher.find() ? (matcher.group(matcher.groupCount() > 0 ? 1 : 0) ?? "") : "";
}

function replacePattern(text: string, pattern: string, replacement: string): string {
  const matcher = paidFor(pattern, text.length).matcher(text);
  // Each `$` may stand for a match, and those of "$`" and "$'" for all the text around one.
  const references = replacement.split("$").length - 1;
  const around = /\$[`']/.test(replacement) ? text.length : 0;
  // With a repeat before its end, each search may read all the rest before it settles for less.
  const mayReadOn = /[*+}]./s.test(pattern);
  let size = text.length * (1 + references);
  while (matcher.find()) {
    spendSteps(STEPS_OF_A_MATCH + (mayReadOn ? text.length - matcher.end() : 0));
    size += ITEM_SIZE + replacement.length + references * around;
    requireRoom(size);
  }
  return matcher.replaceAll(replacement);
}

function paidFor(pattern: string, length: number) {
  const program = compiled(pattern);
  spendSteps((length * program.programSize()) / TESTS_IN_A_STEP);
  return program;
}
