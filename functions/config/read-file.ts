import type { $ZodIssue } from "zod/v4/core";
import type { Environment } from "./environment.ts";
import type { Faults, Path } from "./faults.ts";
import { oneOf } from "./nearest.ts";
import { type TopologyFile, topologyFile } from "./schema/file.ts";
import { expectationOf } from "./yaml/expectation.ts";
import { readNode } from "./yaml/read-document.ts";
import { parseYaml } from "./yaml/syntax.ts";

const SHAPES: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "keys with values",
  record: "keys with values",
};

/** Throws if the file's shape is too far off for its meaning to be checked. */
export function readTopologyFile(text: string, env: Environment, faults: Faults): TopologyFile {
  const source = parseYaml(text, faults);
  const reading = { ...source, env, faults };
  const data = readNode(source.document.contents, expectationOf(topologyFile), [], reading);
  // Generated validators pay off over many inputs, and this is the only one.
  const result = topologyFile.safeParse(data, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  for (const issue of result.error.issues) report(issue, [], faults);
  throw faults.toError();
}

function report(issue: $ZodIssue, parent: Path, faults: Faults): void {
  const path = [...parent, ...issue.path];
  const attempted = issue.code === "invalid_union" && issue.errors.find(isRightShape);
  if (attempted) for (const inner of attempted) report(inner, path, faults);
  else faults.ofValue(path, describe(issue, path));
}

function isRightShape(issues: readonly $ZodIssue[]): boolean {
  return issues.some((issue) => issue.path.length > 0 || shapesWanted(issue).length === 0);
}

function shapesWanted(issue: $ZodIssue): string[] {
  if (issue.code === "invalid_type") return [SHAPES[issue.expected] ?? issue.expected];
  if (issue.code !== "invalid_union" || issue.errors.some(isRightShape)) return [];
  return [...new Set(issue.errors.flat().flatMap(shapesWanted))];
}

/** Never shows the value, which may be a password. */
function describe(issue: $ZodIssue, path: Path): string {
  const subject = subjectOf(path);
  const shapes = shapesWanted(issue).join(", or ");
  if (shapes && issue.input === undefined) {
    return `${subjectOf(path.slice(0, -1))} lacks ${subject}; add it`;
  }
  if (shapes)
    return `${subject} ${issue.input === null ? "has no value; it " : ""}must be ${shapes}`;
  if (issue.code === "invalid_union" && "options" in issue && issue.options) {
    return `${subjectOf(path.slice(0, -1))} needs a ${subject}; use ${oneOf(issue.options.map(String))}`;
  }
  if (issue.code === "invalid_value")
    return `${subject} must be ${oneOf(issue.values.map(String))}`;
  if (issue.code === "too_small" && issue.origin !== "number")
    return `${subject} is empty; fill it in`;
  if (issue.code === "too_small") {
    return `${subject} must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
  }
  if (issue.code === "too_big") return `${subject} must be at most ${issue.maximum}`;
  return `${subject}: ${issue.message}`;
}

function subjectOf(path: Path): string {
  const last = path.at(-1);
  if (last === undefined) return "the file";
  if (typeof last === "number") return `item ${last + 1} of ${subjectOf(path.slice(0, -1))}`;
  return `"${String(last)}"`;
}
