import { END } from "../file/edits.ts";
import type { FileFormat } from "../file/format.ts";
import type { Lines } from "../file/lines.ts";

/** The format sees the first lines as blank ones, so the others keep their numbers. */
export function belowTitles(format: FileFormat, count: number): FileFormat {
  async function* blanked(batches: Lines, titles = { lacking: count }): Lines {
    for await (const lines of batches) {
      const { lacking } = titles;
      titles.lacking = Math.max(0, lacking - lines.length);
      yield lacking === 0 ? lines : lines.map((line, index) => (index < lacking ? "\n" : line));
    }
  }
  return {
    ...format,
    read: (lines) => format.read(blanked(lines)),
    async revise(lines, type, changes) {
      const titles = { lacking: count };
      const revision = await format.revise(blanked(lines, titles), type, changes);
      if (revision.edits.length === 0) return revision;
      // In a new file, the first records would otherwise stand where titles are skipped.
      const padding = { line: END, remove: 0, insert: Array<string>(titles.lacking).fill("") };
      return { ...revision, edits: [padding, ...revision.edits] };
    },
  };
}
