import fc from "fast-check";
import { expect, it } from "vitest";
import { lineEndOf, OVERLONG, readLines } from "../../functions/connectors/file/lines.ts";
import { all } from "../kit/site.js";
import { holds, textOf, timeout } from "./cases.js";

const [LIMIT, LARGEST_CHUNK] = [12, 4];
const content = fc.oneof(
  textOf('aé"', { maxLength: 3 }),
  textOf("aé", { maxLength: 40, size: "max" }),
);
const line = fc.tuple(content, fc.constantFrom("\n", "\r\n", "\r")).map((parts) => parts.join(""));
const chunkSize = fc.integer({ min: 1, max: LARGEST_CHUNK });

async function linesOf(text, size) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
  const mayLeaveOut = (part) => !part.includes('"');
  const options = { location: "file", encoding: "utf-8", maxLineLength: LIMIT, mayLeaveOut };
  return (await all(readLines(chunks, options))).flat();
}

it("a line that is left out takes no other with it, wherever the chunks are cut", { timeout }, () =>
  holds(500, fc.array(line), chunkSize, async (lines, size) => {
    const text = lines.join("");
    const written = text.match(/[^\r\n]*(\r\n|\r|\n)/g) ?? [];
    const read = await linesOf(text, size);
    expect(read).toHaveLength(written.length);
    for (const [index, whole] of written.entries()) {
      const standIn = OVERLONG + lineEndOf(whole);
      if (whole.length <= LIMIT) expect(read[index]).toBe(whole);
      else if (whole.length > LIMIT + LARGEST_CHUNK) expect(read[index]).toBe(standIn);
      else expect([whole, standIn]).toContain(read[index]);
    }
  }),
);

it("a long line fails the read if it has no end, or a quote anywhere", { timeout }, () =>
  holds(100, fc.nat(40), chunkSize, async (place, size) => {
    const long = "a".repeat(40);
    const quoted = `${long.slice(0, place)}"${long.slice(place)}\n`;
    for (const second of [long, quoted]) {
      await expect(linesOf(`a\n${second}`, size)).rejects.toThrow("line 2: the line is longer");
    }
  }),
);
