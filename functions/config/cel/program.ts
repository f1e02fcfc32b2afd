import {
  type ASTNode,
  TypeError as CelTypeError,
  type Environment,
  EvaluationError,
  ParseError,
} from "@marcbachmann/cel-js";
import { messageOf } from "../../model/errors.ts";
import type { Attributes } from "../../model/values.ts";
import { renewAllowance } from "../functions/allowance.ts";
import type { Library } from "../library.ts";
import { checkCalls, dependenciesOf } from "./calls.ts";
import { dnArgumentsIn, escapeDnValues } from "./dn.ts";
import { useOurMethods, withUsualMethodNames } from "./environment.ts";
import { checkDepth, checkLength, meter } from "./meter.ts";
import type { Source } from "./readers.ts";
import { type Read, readsIn, structureOf } from "./syntax.ts";

export interface Program {
  readonly sources: readonly Source[];
  /** The same however the expression is spaced, and in whatever case it names attributes. */
  readonly meaning: unknown;
  /** Of its result, as CEL names it. */
  readonly type: string;
  run(attributes: Attributes): unknown;
}

export type Gives = "text" | "dn";

/** Parses and type-checks an expression. Throws what `causeOf` can put into words. */
export function compileProgram(
  source: string,
  gives: Gives,
  library: Library,
  prepare?: (ast: ASTNode) => void,
): Program {
  const { cel } = library;
  checkLength(source);
  const { ast } = cel.parse(source);
  checkDepth(ast);
  checkCalls(ast, library);
  const dependencies = dependenciesOf(ast, library);
  const reads = readsIn(ast).map((read, index) => ({
    ...read,
    variable: declareVariable(read, index, cel),
    source: read.reader.open(...read.spellings),
  }));
  // With a variable of our own for each read, any name works in any case, even CEL's own `type`.
  const rewritten = reads.reduceRight(
    (text, { start, end, variable }) => text.slice(0, start) + variable + text.slice(end),
    source,
  );
  const evaluate = cel.parse(rewritten);
  const names = reads.flatMap(({ spellings }) => spellings.map((name) => name.toLowerCase()));
  const meaning = [structureOf(evaluate.ast), names, dependencies];

  const dns = gives === "dn" ? [evaluate.ast] : dnArgumentsIn(evaluate.ast);
  for (const dn of dns) escapeDnValues(dn, cel);
  prepare?.(evaluate.ast);
  useOurMethods(evaluate.ast);
  const { error, type = "dyn" } = evaluate.check();
  if (error) throw error;
  meter(evaluate.ast);

  // Evaluation is synchronous, so one object serves every call.
  const variables: Record<string, unknown> = {};
  function run(attributes: Attributes): unknown {
    for (const read of reads) variables[read.variable] = read.source.read(attributes);
    renewAllowance();
    return evaluate(variables);
  }
  return { sources: reads.map((read) => read.source), meaning, type, run };
}

/** One line, without the library's drawing of the source. */
export function causeOf(error: unknown): string {
  const isCel =
    error instanceof ParseError ||
    error instanceof CelTypeError ||
    error instanceof EvaluationError;
  return withUsualMethodNames(isCel ? error.summary : messageOf(error));
}

function declareVariable({ name, reader }: Read, index: number, cel: Environment): string {
  const variable = `__${name}${index}`;
  if (!cel.hasVariable(variable)) cel.registerVariable(variable, reader.type);
  return variable;
}
