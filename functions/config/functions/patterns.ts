import { messageOf } from "../../model/errors.ts";
import { remembered } from "../../model/remembered.ts";
import { onDemand } from "../on-demand.ts";
import { type Methods, TEXT, TEXT_TO_TEXT } from "./method.ts";

// RE2 never backtracks, so no value can stall a run as it could with JavaScript's own engine.

const MOST_PATTERNS = 200;

const compiled = remembered((pattern) => {
  const { RE2JS } = onDemand("re2js");
  try {
    return RE2JS.compile(pattern);
  } catch (cause) {
    const advice = "RE2 has no look-around and no back-references";
    throw new Error(`"${pattern}" is not an RE2 pattern (${messageOf(cause)}); ${advice}`, {
      cause,
    });
  }
}, MOST_PATTERNS);

const PATTERN = { ...TEXT, check: compiled };

export const patternMethods: Methods = {
  matches: { on: "string", takes: [PATTERN], gives: "bool", run: matches },
  extract: { ...TEXT_TO_TEXT, takes: [PATTERN], run: extract },
  replacePattern: { ...TEXT_TO_TEXT, takes: [PATTERN, TEXT], run: replacePattern },
};

function matches(text: string, pattern: string): boolean {
  return compiled(pattern).test(text);
}

function extract(text: string, pattern: string): string {
  const matcher = compiled(pattern).matcher(text);
  return matcher.find() ? (matcher.group(matcher.groupCount() > 0 ? 1 : 0) ?? "") : "";
}

function replacePattern(text: string, pattern: string, replacement: string): string {
  return compiled(pattern).matcher(text).replaceAll(replacement);
}
