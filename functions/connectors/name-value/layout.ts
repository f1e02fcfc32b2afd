import { ObjectError } from "../../model/errors.ts";
import type { Value } from "../../model/values.ts";
import { END } from "../file/edits.ts";
import { nameKey } from "../flat/header.ts";
import type { Layout } from "../flat/layout.ts";
import { formatValues, readAll } from "../flat/lists.ts";
import { labelOf, type Sheet } from "../flat/sheet.ts";
import type { Spelling } from "../flat/spelling.ts";
import type { Field, NamedRecord } from "./records.ts";

export interface Style {
  readonly spelling: Spelling;
  /** What goes between a name and its value, with its spaces. */
  readonly delimiter: string;
  readonly mark: RegExp;
}

export function layoutOf(sheet: Sheet, style: Style, isOpen: boolean): Layout<NamedRecord> {
  const { spelling, mark } = style;
  const keys = new Map([...sheet.labels.keys()].map((name) => [name, nameKey(name)]));
  const unwritable = [...sheet.labels.values()].filter(
    (label) => mark.test(label) || label.startsWith("#"),
  );

  /** A line for each value, unless the attribute has a separator. */
  function textsOf(name: string, values: readonly Value[]): string[] {
    const label = labelOf(sheet, name);
    if (unwritable.includes(label))
      throw new ObjectError(`A line cannot start with the name ${label}.`);
    const separator = sheet.separators.get(name);
    const lists =
      separator === undefined && values.length > 1 ? values.map((value) => [value]) : [values];
    return lists.map((list) => formatValues(list, separator, spelling, label)).filter(Boolean);
  }

  return {
    noun: "record",
    opening: isOpen ? [{ line: END, remove: 0, insert: [""] }] : [],
    faultOf: ({ fault }) => fault,
    valuesOf({ fields }, name) {
      const key = keys.get(name);
      const texts = [];
      for (const field of fields) if (field.key === key) texts.push(field.value ?? "");
      return readAll(texts, sheet.separators.get(name), spelling);
    },
    render(set, row) {
      const readBack: Record<string, Value[]> = {};
      const fresh = new Map<string | undefined, string[]>();
      for (const [name, key] of keys) {
        const values = set[name];
        if (!values) continue;
        const texts = textsOf(name, values);
        if (texts.length > 0) readBack[name] = readAll(texts, sheet.separators.get(name), spelling);
        const old = row?.fields.find((field) => field.key === key);
        const start = old?.value?.trim() ? startOf(old) : labelOf(sheet, name) + style.delimiter;
        fresh.set(
          key,
          texts.map((text) => start + text),
        );
      }
      return { lines: merged(row?.fields ?? [{ text: "" }], fresh), readBack };
    },
  };
}

/** All that comes before the value. */
function startOf({ text, value = "" }: Field): string {
  return text.slice(0, text.length - value.trimStart().length);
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
    else all.push(text);
  }
  const blank = fields.at(-1)?.text.trim() === "" ? all.splice(-1) : [];
  for (const key of fresh.keys()) place(key);
  return all.concat(blank);
}
