import { likelyMeant } from "../../config/nearest.ts";
import { RejoinError } from "../../model/errors.ts";
import { fold } from "../../model/values.ts";
import type { Sheet } from "./sheet.ts";

export const MAX_HEADER_LINE = 100;

export interface Cells {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Header {
  /** The name of every column, as `nameKey` gives it. */
  readonly keys: readonly string[];
  /** The place of each needed column, by attribute. */
  readonly columns: ReadonlyMap<string, number>;
}

/** Gives `use` what may hold the header, and all batches from any item of that on. */
export async function* withHead<Item, Result>(
  batches: AsyncIterable<readonly Item[]>,
  use: (
    head: readonly Item[],
    from: (index: number) => AsyncIterable<readonly Item[]>,
  ) => AsyncIterable<Result>,
): AsyncIterable<Result> {
  const rest = batches[Symbol.asyncIterator]();
  try {
    let head: Item[] = [];
    while (head.length <= MAX_HEADER_LINE) {
      const next = await rest.next();
      if (next.done) break;
      head = head.concat(next.value);
    }
    yield* use(head, async function* (index) {
      yield head.slice(index);
      yield* { [Symbol.asyncIterator]: () => rest };
    });
  } finally {
    await rest.return?.();
  }
}

/** The first row that names the anchor and most other needed columns. */
export function likeliestHeader<Row extends Cells>(
  rows: Iterable<Row>,
  sheet: Sheet,
): Row | undefined {
  const needed = [...sheet.labels.keys()].map(nameKey);
  let best: { row: Row; score: number } | undefined;
  for (const row of rows) {
    const keys = row.cells.map(nameKey);
    const found = needed.filter((key) => keys.includes(key)).length;
    if (found === needed.length) return row;
    // Where no row names any column, the widest is the one to suggest names from.
    const score =
      found === 0
        ? -1 / (1 + keys.filter(Boolean).length)
        : found + (keys.includes(nameKey(sheet.anchor)) ? needed.length : 0);
    if (!best || score > best.score) best = { row, score };
  }
  return best?.row;
}

export function namesAllColumns({ cells }: Cells, sheet: Sheet): boolean {
  const keys = cells.map(nameKey);
  return [...sheet.labels.keys()].every((attribute) => keys.includes(nameKey(attribute)));
}

/** `advice` follows the news that a column is missing. */
export function headerIn({ cells, line }: Cells, sheet: Sheet, advice = ""): Header {
  return headerOf(cells, sheet, `${sheet.placeOf(line)}: the header`, advice);
}

/** For a file whose columns the topology names. */
export function statedHeader(names: readonly string[], sheet: Sheet): Header {
  return headerOf(names, sheet, `\`columns\` of ${sheet.location}`, "");
}

function headerOf(cells: readonly string[], sheet: Sheet, subject: string, advice: string): Header {
  const keys = cells.map(nameKey);
  const columns = new Map<string, number>();
  for (const [attribute, label] of sheet.labels) {
    const index = keys.indexOf(nameKey(attribute));
    if (index === -1) {
      // The row may be a person's, and this message is logged, so only a near miss is quoted.
      const meant = likelyMeant(
        label,
        cells.map((cell) => cell.trim()),
      );
      const hint = meant === undefined ? "" : `; the nearest is ${JSON.stringify(meant)}`;
      throw new RejoinError(
        `${subject} has no column "${label}"${hint}. Add the column, or correct its name in the topology file.${advice}`,
      );
    }
    if (keys.includes(nameKey(attribute), index + 1)) {
      throw new RejoinError(`${subject} has the column "${label}" twice. Rename one of them.`);
    }
    columns.set(attribute, index);
  }
  return { keys, columns };
}

/** A name may be wrapped over two lines in its cell. */
export function nameKey(name: string): string {
  return fold(name).replace(/\s+/g, " ");
}
