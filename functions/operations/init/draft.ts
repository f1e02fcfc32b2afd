/** A topology as it will be written: YAML in which any line may have a reason. */
type Draft = readonly Line[];

export interface Line {
  /** An identifier of our own making, after "- " if it starts an item of a list. */
  readonly key: string;
  /** YAML, or the lines under the key. */
  readonly value: string | Draft;
  readonly reason?: string;
  /** It is written as a comment, for the reader to take up. */
  readonly isOffered?: boolean;
}

/** What a look at one system comes to. */
export interface Proposal {
  readonly connector: string;
  readonly settings: Draft;
  readonly types: readonly TypeProposal[];
  /** What the file takes from the environment. */
  readonly env: Readonly<Record<string, string>>;
}

export interface TypeProposal {
  readonly type: string;
  readonly rules: Draft;
  /** The metaverse attributes that are references, each with the types that it points to. */
  readonly references: Draft;
  readonly warnings: readonly string[];
}

const PLAIN = /^(?!null$)[\p{L}\p{N}_./(](?:[\p{L}\p{N} _./=,()@-]|:(?=\S))*(?<! )$/iu;
const INVISIBLE = /[\p{Cc}\p{Cf}\u2028\u2029]/gu;

export function line(key: string, value: Line["value"], reason?: string): Line {
  return { key, value, reason };
}

/** The line for a setting, if it has a value. */
export function optional(key: string, value: string | undefined): Line[] {
  return value === undefined ? [] : [line(key, text(value))];
}

/** YAML that loads as this very text. */
export function text(value: string): string {
  return PLAIN.test(value) ? value : quoted(value);
}

export function list(values: readonly string[]): string {
  return `[${values.map((value) => (/^\w+$/.test(value) ? text(value) : quoted(value))).join(", ")}]`;
}

export function variable(name: string): string {
  return `\${${name}}`;
}

export function formatTopology(name: string, { connector, settings, types }: Proposal): string {
  const metaverse = types
    .filter(({ references }) => references.length > 0)
    .map(({ type, references }) => line(type, [line("attributes", references)]));
  const objects = types.map(({ type, rules }) => line(type, rules));
  const heading = [
    "# A first topology. It reads one system, and writes to none.",
    "# To feed another, add it under `connectors` with a `join` on the keys below, and an `export`.",
    ...types.flatMap(({ warnings }) => warnings).map((warning) => `# Warning: ${visible(warning)}`),
  ];
  const sections = [
    heading.concat(format(line("name", text(name)))),
    ...(metaverse.length > 0 ? [format(line("metaverse", metaverse))] : []),
    format(line("connectors", [line(connector, [...settings, line("objects", objects)])])),
  ];
  return sections.map((lines) => `${lines.join("\n")}\n`).join("\n");
}

function format({ key, value, reason, isOffered }: Line): string[] {
  const comment = reason ? ` # ${visible(reason)}` : "";
  if (typeof value === "string") return [`${isOffered ? "# " : ""}${key}: ${value}${comment}`];
  return [`${key}:${comment}`, ...value.flatMap(format).map((inner) => `  ${inner}`)];
}

function quoted(value: string): string {
  return visible(JSON.stringify(value.replaceAll("${", () => "$${")));
}

function visible(value: string): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return value.replace(INVISIBLE, (character) => character.split("").map(escaped).join(""));
}
