import type { Row } from "../dialect.ts";

export const PAGE_SIZE = 1000;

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
  let ending: { error?: unknown } | undefined;
  let wake = () => {};
  const flow = start({
    row(row) {
      if (rows.push(row) < PAGE_SIZE) return;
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
    if (ending || rows.length >= PAGE_SIZE) {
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

/** Turns the few things that a driver does not give as text into cells. */
export function asCells(row: unknown[]): Row {
  return row.map((cell) => {
    if (cell === null || typeof cell === "string") return cell;
    return Buffer.isBuffer(cell) ? cell.toString("hex") : String(cell);
  });
}
