import { ObjectError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import { END } from "../file/edits.ts";
import { withoutLineEnd } from "../file/lines.ts";
import { nameKey } from "../flat/header.ts";
import type { Layout } from "../flat/layout.ts";
import { formatValues, readAll, valuesReadBack } from "../flat/lists.ts";
import type { Sheet } from "../flat/sheet.ts";
import type { Spelling } from "../flat/spelling.ts";
import type { Field, Mark, NamedRecord } from "./records.ts";

export interface Style {
  readonly spelling: Spelling;
  /** What goes between a name and its value, with its spaces. */
  readonly delimiter: string;
  readonly mark: Mark;
}

interface Name {
  readonly key: string;
  readonly label: string;
  readonly separator?: string;
  /** Nothing if a line that starts with its label would be read otherwise. */
  readonly start?: string;
}

export function layoutOf(sheet: Sheet, style: Style, isOpen: boolean): Layout<NamedRecord> {
  const names = new Map<string, Name>();
  for (const [name, label] of sheet.labels) {
    const start =
      style.mark.pattern.test(label) || label.startsWith("#") ? undefined : label + style.delimiter;
    names.set(name, { key: nameKey(name), label, start, separator: sheet.separators.get(name) });
  }
  return {
    noun: "record",
    opening: isOpen ? [{ line: END, remove: 0, insert: [""] }] : [],
    faultOf: ({ fault }) => fault,
    valuesOf({ fields }, attribute) {
      const name = names.get(attribute);
      let texts: string[] | undefined;
      for (const { key, value = "" } of fields) {
        if (key !== name?.key) continue;
        // Most names have one value, and a `push` to an empty list would make room for 17.
        if (texts) texts.push(value);
        else texts = [value];
      }
      return readAll(texts ?? [], name?.separator, style.spelling);
    },
    render(set, row) {
      const readBack: Record<string, readonly Value[]> = {};
      const lines: string[] = [];
      const replacements = row && new Map<string | undefined, string[]>();
      for (const [attribute, name] of names) {
        const values = set[attribute];
        if (!values) continue;
        const shown = addLines(lines, name, startOf(name, row), values, style.spelling);
        if (shown.length > 0) readBack[attribute] = shown;
        replacements?.set(name.key, lines.splice(0));
      }
      if (row && replacements) return { lines: merged(row.fields, replacements), readBack };
      lines.push("");
      return { lines, readBack };
    },
  };
}

/** A line for each value, unless the name has a separator. Gives what a read will show. */
function addLines(
  lines: string[],
  name: Name,
  start: string,
  values: readonly Value[],
  spelling: Spelling,
): readonly Value[] {
  const { label, separator } = name;
  if (separator === undefined && values.length > 1) {
    return [...new Set(values.flatMap((value) => addLines(lines, name, start, [value], spelling)))];
  }
  const text = formatValues(values, separator, spelling, label);
  if (text === "") return [];
  lines.push(start + text);
  return valuesReadBack(values, text, separator, spelling);
}

/** All that comes before the value, as the record has it if it has the name. */
function startOf({ key, label, start }: Name, row: NamedRecord | undefined): string {
  const held = row?.fields.find((field) => field.key === key);
  const length = held?.value?.trimStart().length;
  if (held && length) return held.text.slice(0, -length);
  if (start === undefined) throw new ObjectError(`A line cannot start with the name ${label}.`);
  return start;
}

/** New lines take the place of the first old one of their name, or else go last. */
function merged(
  fields: readonly Field[],
  fresh: ReadonlyMap<string | undefined, string[]>,
): string[] {
  const all: string[] = [];
  const placed = new Set<string | undefined>();
  function place(key: string | undefined): void {
    if (!placed.has(key)) for (const line of fresh.get(key) ?? []) all.push(line);
    placed.add(key);
  }
  for (const { key, text } of fields) {
    if (fresh.has(key)) place(key);
    else all.push(withoutLineEnd(text));
  }
  const blank = fields.at(-1)?.text.trim() === "" ? all.splice(-1) : [];
  for (const key of fresh.keys()) place(key);
  return all.concat(blank);
}
