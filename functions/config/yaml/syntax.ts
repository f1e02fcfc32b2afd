import { type Document, type ErrorCode, LineCounter, type Node, parseDocument, visit } from "yaml";
import type { Faults, Position } from "../faults.ts";

export interface YamlSource {
  readonly document: Document;
  positionOf(node: Node): Position;
}

const QUOTE = "put the value in single quotes";
const GENERAL_ADVICE = `check the indentation and brackets, and if it holds punctuation, ${QUOTE}`;

// The library's own messages can quote the file, and so a password.
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: `a backslash between double quotes starts an escape; ${QUOTE}`,
  BAD_INDENT: "line this up with its neighbours, and close any bracket above it",
  BAD_SCALAR_START: `a bare value cannot start with this character; ${QUOTE}`,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation, and if it holds ": ", ${QUOTE}`,
  DUPLICATE_KEY: "this key is given twice; remove one",
  MISSING_CHAR: "a quote, bracket, comma, colon or space is missing here or above; add it",
  MULTIPLE_DOCS: "a second document starts here; keep one",
  NON_STRING_KEY: `a key must be text; if it holds brackets, ${QUOTE}`,
  TAB_AS_INDENT: "indent with spaces, not tabs",
  TAG_RESOLVE_FAILED: `a leading ! starts a tag, and none is supported; ${QUOTE}`,
};

/** Parses YAML in which every scalar but null is text, so that `007` and `1.10` stay as typed. */
export function parseYaml(text: string, faults: Faults): YamlSource {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: "failsafe",
    customTags: ["null"],
    stringKeys: true,
    prettyErrors: false,
    lineCounter,
  });
  const positionOf = (node: Node) => lineCounter.linePos(node.range?.[0] ?? 0);

  // One slip sets off errors all the way down, so only the first is worth reading.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    faults.onLine(line, `invalid YAML: ${ADVICE[error.code] ?? GENERAL_ADVICE}`);
  }
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const advice = `a leading * refers to an &anchor, and there is none above; ${QUOTE}`;
      faults.onLine(positionOf(alias).line, `invalid YAML: ${advice}`);
    },
  });
  faults.throwIfAny();
  return { document, positionOf };
}
