import { type Alias, isAlias, isCollection, isNode, isPair, Lexer, type Node, Parser } from "yaml";

const LONGEST = 1_000_000;
const DEEPEST = 50;
const TOO_LONG = `more than ${LONGEST} characters; move large tables into a module`;

/** Told of a fault, and of where in the text it is. */
export type Report = (offset: number, fault: string) => void;

/** Asked before the text is parsed, which takes a kilobyte for each open bracket. */
export function checkExtent(text: string, report: Report): void {
  const fault =
    text.length > LONGEST ? { offset: 0, text: `the file has ${TOO_LONG}` } : tooDeep(text);
  if (fault) report(fault.offset, fault.text);
}

function tooDeep(text: string) {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    for (const _ of parser.next(lexeme));
    // The document and the innermost value are on the stack too.
    if (parser.stack.length <= DEEPEST + 2) continue;
    return { offset: parser.offset, text: `this is nested more than ${DEEPEST} deep` };
  }
  return undefined;
}

/** What each alias stands for. The library's own way searches the whole document for each. */
export function resolveAliases(top: unknown, length: number, report: Report): Map<Alias, Node> {
  const targets = new Map<Alias, Node>();
  const anchors = new Map<string, Node>();
  /** Of those that have ended, with their aliases written out. */
  const lengths = new Map<Node, number>();
  let total = length;

  function walk(node: unknown): void {
    if (isPair(node)) for (const part of [node.key, node.value]) walk(part);
    if (!isNode(node) || total > LONGEST) return;
    const [start = 0, end = 0] = node.range ?? [];
    const before = total;
    if (node.anchor) anchors.set(node.anchor, node);
    if (isAlias(node)) resolve(node, start);
    if (isCollection(node)) node.items.forEach(walk);
    if (node.anchor) lengths.set(node, end - start + total - before);
  }

  function resolve(alias: Alias, offset: number): void {
    const target = anchors.get(alias.source);
    const added = target && lengths.get(target);
    if (!target) {
      const advice = "put the value in single quotes";
      report(
        offset,
        `invalid YAML: a leading * refers to an &anchor, and there is none above; ${advice}`,
      );
    } else if (added === undefined) {
      report(offset, "this alias is inside what it stands for; write that out");
    } else {
      targets.set(alias, target);
      total += added;
      if (total > LONGEST) report(offset, `with its aliases written out, the file has ${TOO_LONG}`);
    }
  }

  walk(top);
  return targets;
}
