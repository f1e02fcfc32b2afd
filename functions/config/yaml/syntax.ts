import {
  type Alias,
  type Document,
  type ErrorCode,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import type { Faults, Position } from "../faults.ts";
import { checkExtent, type Report, resolveAliases } from "./extent.ts";

export interface YamlSource {
  readonly document: Document;
  readonly aliases: ReadonlyMap<Alias, Node>;
  positionOf(node: Node): Position;
}

const QUOTE = "put the value in single quotes";
const TWICE = "this key is given twice; remove one";
const GENERAL_ADVICE = `check the indentation and brackets, and if it holds punctuation, ${QUOTE}`;

// The library's own messages can quote the file, and so a password.
const ADVICE: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: `a backslash between double quotes starts an escape; ${QUOTE}`,
  BAD_INDENT: "line this up with its neighbours, and close any bracket above it",
  BAD_SCALAR_START: `a bare value cannot start with this character; ${QUOTE}`,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation, and if it holds ": ", ${QUOTE}`,
  MISSING_CHAR: "a quote, bracket, comma, colon or space is missing here or above; add it",
  MULTIPLE_DOCS: "a second document starts here; keep one",
  NON_STRING_KEY: `a key must be text; if it holds brackets, ${QUOTE}`,
  TAB_AS_INDENT: "indent with spaces, not tabs",
  TAG_RESOLVE_FAILED: `a leading ! starts a tag, and none is supported; ${QUOTE}`,
};

/** Parses YAML in which every scalar but null is text, so that `007` and `1.10` stay as typed. */
export function parseYaml(text: string, faults: Faults): YamlSource {
  checkExtent(text, (offset, fault) =>
    faults.onLine(text.slice(0, offset).split("\n").length, fault),
  );
  faults.throwIfAny();

  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: "failsafe",
    customTags: ["null"],
    stringKeys: true,
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  const positionOf = (node: Node) => lineCounter.linePos(node.range?.[0] ?? 0);
  const report: Report = (offset, fault) => faults.onLine(lineCounter.linePos(offset).line, fault);

  // One slip sets off errors all the way down, so only the first is worth reading.
  const [error] = [...document.errors, ...document.warnings];
  if (error) report(error.pos[0], `invalid YAML: ${ADVICE[error.code] ?? GENERAL_ADVICE}`);
  else checkKeys(document, report);
  const aliases = resolveAliases(document.contents, text.length, report);
  faults.throwIfAny();
  return { document, aliases, positionOf };
}

/** The library's own check compares every key with every other, which a long table cannot wait for. */
function checkKeys(document: Document, report: Report): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (seen.has(key.value)) report(key.range?.[0] ?? 0, `invalid YAML: ${TWICE}`);
        seen.add(key.value);
      }
    },
  });
}
