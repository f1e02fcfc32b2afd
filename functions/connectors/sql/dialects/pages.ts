import type { Row } from "../dialect.ts";

export const PAGE_SIZE = 1000;
const PAGE_CHARACTERS = 8_000_000;
/** Before anything is known of their size. */
const FIRST_PAGE_SIZE = 10;

interface Sink {
  row(row: Row): void;
  end(error?: unknown): void;
}

interface Flow {
  pause(): void;
  resume(): void;
}

/** Pages of the rows that a driver pushes, which is held back while a page waits. */
export async function* paged(start: (sink: Sink) => Flow): AsyncGenerator<readonly Row[]> {
  const rows: Row[] = [];
  let characters = 0;
  const isFull = () => rows.length >= PAGE_SIZE || characters >= PAGE_CHARACTERS;
  let ending: { error?: unknown } | undefined;
  let wake = () => {};
  const flow = start({
    row(row) {
      rows.push(row);
      characters += lengthOf(row);
      if (!isFull()) return;
      flow.pause();
      wake();
    },
    end(error) {
      ending ??= { error };
      wake();
    },
  });

  while (!ending || rows.length > 0 || ending.error) {
    if (ending?.error) throw ending.error;
    if (ending || isFull()) {
      characters = 0;
      yield rows.splice(0, PAGE_SIZE);
    } else {
      await new Promise<void>((resolve) => {
        wake = resolve;
        flow.resume();
      });
    }
  }
  flow.resume();
}

/** For a driver that must be told how many rows to fetch: as many as fit, if they are like the last. */
export function sizeOfPageAfter(rows: readonly Row[] = []): number {
  if (rows.length === 0) return FIRST_PAGE_SIZE;
  const characters = rows.reduce((sum, row) => sum + lengthOf(row), 0);
  return Math.min(PAGE_SIZE, Math.ceil((rows.length * PAGE_CHARACTERS) / characters));
}

function lengthOf(row: Row): number {
  return row.reduce((sum, cell) => sum + (cell?.length ?? 0), 0);
}

/** Turns the few things that a driver does not give as text into cells. */
export function asCells(row: unknown[]): Row {
  return row.map((cell) => {
    if (cell === null || typeof cell === "string") return cell;
    return Buffer.isBuffer(cell) ? cell.toString("hex") : String(cell);
  });
}
