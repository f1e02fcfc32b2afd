import type { Attributes } from "../../model/values.ts";
import type { Faults, Path } from "../faults.ts";

// What the file states is first turned into parts. Each can be run, and also says what it reads
// and where, for the checks, and what it means, for the digests.

/** A name at one place in the file. */
export interface Mention {
  readonly spelling: string;
  readonly path: Path;
}

/** One thing that a part reads. */
export type Use = Mention &
  (
    | { readonly kind: "attribute" | "fact" | "under" | "entry" }
    /** An attribute of the identities that `reference` points to. */
    | { readonly kind: "borrowed"; readonly reference: string }
  );

export interface Part {
  /** The names of the attributes and facts that it must be given. */
  readonly inputs: readonly string[];
  readonly uses: readonly Use[];
  /** Plain data that differs whenever a result could. */
  readonly meaning: unknown;
}

export interface Reader<Result> extends Part {
  run(attributes: Attributes): Result;
}

/** The part that is made of these. */
export function whole(parts: readonly (Part | undefined)[]): Part {
  return {
    inputs: distinct(parts.flatMap((part) => part?.inputs ?? [])),
    uses: distinct(parts.flatMap((part) => part?.uses ?? [])),
    meaning: parts.map((part) => part?.meaning),
  };
}

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

/** The name by which an attribute is known, whatever its spelling. */
export function nameOf({ spelling }: Mention): string {
  return spelling.toLowerCase();
}

export function keyAt(parent: Path, spelling: string): Mention {
  return { spelling, path: [...parent, spelling] };
}

/** The items of a setting that takes one or a list, each with its place. */
export function itemsAt<Item>(path: Path, setting: Item | Item[] | undefined) {
  if (setting === undefined) return [];
  if (!Array.isArray(setting)) return [{ item: setting, path }];
  return setting.map((item, index) => ({ item, path: [...path, index] }));
}

export function namesAt(path: Path, setting: string | string[] | undefined): Mention[] {
  return itemsAt(path, setting).map(({ item, path }) => ({ spelling: item, path }));
}

export function attributesUsed(part: Part): Mention[] {
  return part.uses.filter(({ kind }) => kind === "attribute");
}

/** Each attribute's first spelling, in file order. */
export function firstSpellings(mentions: readonly Mention[], faults: Faults): Map<string, string> {
  const placed = mentions.map((mention) => ({ mention, ...faults.positionOf(mention.path) }));
  placed.sort((left, right) => left.line - right.line || left.col - right.col);
  const spellings = new Map<string, string>();
  for (const { mention } of placed) {
    if (!spellings.has(nameOf(mention))) spellings.set(nameOf(mention), mention.spelling);
  }
  return spellings;
}
