import { type Lines, lineEndOf } from "./lines.ts";

/** Puts `insert` in the place of `remove` lines. Edits of one file do not overlap. */
export interface Edit {
  /** Counted from 1, or `END`. */
  readonly line: number;
  readonly remove: number;
  /** Without line ends. They get that of the line at `line`, or else the file's. */
  readonly insert: readonly string[];
}

export const END = Number.MAX_SAFE_INTEGER;

const BOM = "\uFEFF";

/** The file in UTF-8, with every line that no edit touches exactly as it was. */
export async function* applyEdits(batches: Lines, edits: readonly Edit[]): AsyncIterable<Buffer> {
  const pending = edits.toSorted((left, right) => left.line - right.line).reverse();
  let output = "";
  let lineEnd = "\n";
  let number = 0;
  let nextKept = 1;
  let endsInMidLine = false;

  function applyUpTo(line: number, end: string): void {
    for (let edit = pending.at(-1); edit && edit.line <= line; edit = pending.at(-1)) {
      if (endsInMidLine) output += lineEnd;
      endsInMidLine = false;
      if (edit.insert.length > 0) output += edit.insert.join(end) + end;
      nextKept = Math.max(nextKept, edit.line + edit.remove);
      pending.pop();
    }
  }

  for await (const batch of batches) {
    for (let line of batch) {
      if (++number === 1) {
        lineEnd = lineEndOf(line) || lineEnd;
        if (line.startsWith(BOM)) [output, line] = [BOM, line.slice(1)];
      }
      const end = lineEndOf(line);
      applyUpTo(number, end || lineEnd);
      if (number < nextKept) continue;
      output += line;
      endsInMidLine = line !== "" && end === "";
    }
    yield Buffer.from(output);
    output = "";
  }
  applyUpTo(END, lineEnd);
  yield Buffer.from(output);
}
