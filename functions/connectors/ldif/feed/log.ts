import { createHash } from "node:crypto";
import type { Lines } from "../../file/lines.ts";
import { type Block, readBlocks } from "../blocks.ts";
import { isVersionLine } from "../records.ts";
import { type ChangeRecord, parseChangeRecord } from "./change-records.ts";

/** All of a file of change records. */
export interface Log {
  readonly location: string;
  /** Those that a blank line closes. Any part of another may be the whole of a different change. */
  readonly records: readonly ChangeRecord[];
  /** The line on which a last record starts that is not closed. */
  readonly unfinishedAt?: number;
  /** Of so many records from the start. Comments, folding and line ends do not count. */
  digestOf(count: number): string;
}

export async function readLog(lines: Lines, location: string): Promise<Log> {
  const records: ChangeRecord[] = [];
  const texts: string[] = [];
  let unfinishedAt: number | undefined;
  for await (const blocks of readBlocks(lines, location)) {
    for (const block of blocks) {
      if (!block.closed) unfinishedAt = startOfRecord(block);
      const record = block.closed && parseChangeRecord(block, location);
      if (!record) continue;
      records.push(record);
      texts.push(block.lines.map(({ text }) => text).join("\n"));
    }
  }
  function digestOf(count: number): string {
    const hash = createHash("sha256");
    for (const text of texts.slice(0, count)) hash.update(`${text}\n\n`);
    return hash.digest("hex");
  }
  return { location, records, unfinishedAt, digestOf };
}

function startOfRecord({ lines }: Block): number | undefined {
  return lines.find(({ text }) => !isVersionLine(text))?.line;
}
