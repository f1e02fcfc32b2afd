import sax from "sax";
import { OVERLONG } from "../file/lines.ts";
import { type Archive, damaged, MEGABYTE } from "./archive.ts";

/** For the parts that are held in memory. */
const MAX_PART_SIZE = 200 * MEGABYTE;
const MAX_DEPTH = 100;
/** A spreadsheet's own limit is 32,767. A longer text is given as `OVERLONG`. */
export const MAX_TEXT_LENGTH = 1_000_000;
const ESCAPE = /_x([\dA-F]{4})_/gi;

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their prefixes. */
export interface XmlReader {
  open?(name: string, attributes: XmlAttributes): void;
  /** `text` is what came after the last tag. */
  close?(name: string, text: string): void;
}

/** Pauses after each chunk, so that the caller can pass on what the reader has found. */
export async function* scanPart(
  archive: Archive,
  part: string,
  reader: XmlReader,
  maxSize: number,
) {
  const parser = sax.parser(true);
  let text = "";
  let depth = 0;
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = (tag) => {
    if (++depth > MAX_DEPTH) throw new Error(`${part} is nested too deeply`);
    text = "";
    if (isPlain(tag)) reader.open?.(localName(tag.name), tag.attributes);
  };
  parser.ontext = parser.oncdata = (more) => {
    text = joined(text, more);
  };
  parser.onclosetag = (name) => {
    depth--;
    reader.close?.(localName(name), text);
    text = "";
  };
  try {
    for await (const chunk of archive.text(part, maxSize)) {
      parser.write(chunk);
      yield;
    }
    parser.close();
  } catch (cause) {
    throw damaged(archive.location, cause);
  }
}

export async function readPart(archive: Archive, part: string, reader: XmlReader): Promise<void> {
  for await (const _ of scanPart(archive, part, reader, MAX_PART_SIZE));
}

/** Gathers a string from its runs, without the readings that Japanese text carries along. */
export class RichText {
  #text = "";
  #isReading = false;

  open(name: string): void {
    if (name === "rPh") this.#isReading = true;
  }

  close(name: string, text: string): void {
    if (name === "rPh") this.#isReading = false;
    if (name === "t" && !this.#isReading) this.#text = joined(this.#text, text);
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    return unescaped(text);
  }
}

/** XML has one kind of line end, and a workbook spells other control characters as `_x000D_`. */
export function unescaped(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(ESCAPE, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function joined(text: string, more: string): string {
  if (text === OVERLONG || more === OVERLONG) return OVERLONG;
  return text.length + more.length > MAX_TEXT_LENGTH ? OVERLONG : text + more;
}

/** Always so, since namespaces are not resolved. */
function isPlain(tag: sax.Tag | sax.QualifiedTag): tag is sax.Tag {
  return !("ns" in tag);
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
