import type { Change, Outcome } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import { END } from "../file/edits.ts";
import type { FileFormat } from "../file/format.ts";
import { type Lines, withoutLineEnd } from "../file/lines.ts";
import type { Sheet } from "./sheet.ts";

const PIECE = /\{count\}|\W/g;
const SHAPES: Record<string, string> = { "{count}": "( *\\d+)", "*": ".*?", "?": "." };
const NEW_TEXTS: Record<string, string> = { "{count}": "0", "*": "", "?": "0" };
const MAX_TRAILER_LENGTH = 1000;

interface Trailer {
  /** `END` until one is found, as in a blank file. */
  line: number;
  text: string;
}

/** A file is whole only if its last line fits `pattern`. The format sees the lines above that. */
export function aboveTrailer(format: FileFormat, pattern: string, sheet: Sheet): FileFormat {
  const source = pattern.trim().replace(PIECE, (piece) => SHAPES[piece] ?? `\\${piece}`);
  // A spreadsheet pads the line with delimiters.
  const shape = new RegExp(`^\\s*?${source}[\\s,;]*$`, "d");
  const newTrailer = (): Trailer => ({
    line: END,
    text: pattern.replace(PIECE, (piece) => NEW_TEXTS[piece] ?? piece),
  });

  async function* body(batches: Lines, trailer: Trailer): Lines {
    let line = 1;
    let last: readonly string[] = [];
    for await (const batch of batches) {
      const index = batch.findLastIndex((text) => text.trim() !== "");
      if (index === -1) {
        last = last.concat(batch);
        continue;
      }
      line += last.length + index;
      yield last.concat(batch.slice(0, index));
      last = batch.slice(index);
    }
    const [text = ""] = last;
    if (text.trim() === "") return yield last;
    if (text.length > MAX_TRAILER_LENGTH || !shape.test(text)) {
      throw new RejoinError(
        `${sheet.placeOf(line)}: the last line is not the trailer "${pattern}", so the file was cut short or is still being written. Fetch it again, or correct \`trailer\`.`,
      );
    }
    Object.assign(trailer, { line, text: withoutLineEnd(text) });
  }

  return {
    ...format,
    showsItsEnd: true,
    async *read(lines) {
      const trailer = newTrailer();
      let count = 0;
      for await (const page of format.read(body(lines, trailer))) {
        count += page.entries.length + page.rejects.length;
        yield page;
      }
      const stated = Number(shape.exec(trailer.text)?.[1] ?? count);
      if (stated === count) return;
      throw new RejoinError(
        `${sheet.placeOf(trailer.line)}: the trailer counts ${stated} records, but the file has ${count}. Fetch it again.`,
      );
    },
    async revise(lines, type, changes) {
      const trailer = newTrailer();
      const { edits, outcomes } = await format.revise(body(lines, trailer), type, changes);
      if (edits.length === 0) return { edits, outcomes };
      const { line, text } = trailer;
      const above = edits.map((edit) => (edit.line === END ? { ...edit, line } : edit));
      const insert = [recounted(text, shape, growthOf(changes, outcomes))];
      return { edits: [...above, { line, remove: line === END ? 0 : 1, insert }], outcomes };
    },
  };
}

function growthOf(changes: readonly Change[], outcomes: readonly Outcome[]): number {
  const made = changes.filter((_, index) => outcomes[index]?.status === "done");
  const countOf = (type: string) => made.filter((change) => change.type === type).length;
  return countOf("add") - countOf("delete");
}

/** A count that is padded keeps its width. */
function recounted(text: string, shape: RegExp, growth: number): string {
  const [start, end] = shape.exec(text)?.indices?.[1] ?? [];
  if (start === undefined) return text;
  const old = text.slice(start, end);
  const padding = /^[0 ]/.exec(old)?.[0] ?? "";
  const count = String(Number(old) + growth).padStart(old.length, padding);
  return text.slice(0, start) + count + text.slice(end);
}
