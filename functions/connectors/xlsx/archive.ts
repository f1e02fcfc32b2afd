import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { messageOf, RejoinError } from "../../model/errors.ts";

export const MEGABYTE = 1_000_000;

/** A zip lists its parts at its end, so it is held whole, though packed. */
const MAX_FILE_SIZE = 100 * MEGABYTE;
const MOST_PARTS = 10_000;
/** A real sheet shrinks some tenfold. */
const MAX_RATIO = 200;
const HARMLESS_SIZE = 5 * MEGABYTE;
const ZIP = "504b";
const COMPOUND_FILE = "d0cf11e0";

/** The parts of a workbook. */
export class Archive {
  readonly location: string;
  readonly #zip: ZipFile;
  readonly #parts: ReadonlyMap<string, Entry>;

  static async open(bytes: AsyncIterable<Uint8Array>, location: string): Promise<Archive> {
    const content = await gather(bytes, location);
    const parts = new Map<string, Entry>();
    try {
      const zip = await fromBufferPromise(content);
      if (zip.entryCount > MOST_PARTS) throw tooLarge(location, `has ${zip.entryCount} parts`);
      for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
      return new Archive(location, zip, parts);
    } catch (cause) {
      throw damaged(location, cause);
    }
  }

  private constructor(location: string, zip: ZipFile, parts: ReadonlyMap<string, Entry>) {
    this.location = location;
    this.#zip = zip;
    this.#parts = parts;
  }

  has(name: string): boolean {
    return this.#parts.has(name.toLowerCase());
  }

  /** The library stops a part that runs past its stated size, so that size can be judged first. */
  async *text(name: string, maxSize: number): AsyncIterable<string> {
    const entry = this.#parts.get(name.toLowerCase());
    if (!entry) throw new Error(`it lacks ${name}`);
    const { uncompressedSize: size, compressedSize } = entry;
    if (size > Math.min(maxSize, Math.max(HARMLESS_SIZE, compressedSize * MAX_RATIO))) {
      throw tooLarge(
        this.location,
        `unpacks ${compressedSize} bytes to ${Math.round(size / MEGABYTE)} MB`,
      );
    }
    const decoder = new TextDecoder("utf-8", { fatal: true });
    let checksum = 0;
    for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield decoder.decode(chunk, { stream: true });
    }
    if (checksum !== entry.crc32) throw new Error(`${name} does not match its checksum`);
  }
}

async function gather(bytes: AsyncIterable<Uint8Array>, location: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if (size === 0 && chunk.length >= 4) requireZip(chunk, location);
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_SIZE) throw tooLarge(location, `is over ${MAX_FILE_SIZE / MEGABYTE} MB`);
  }
  return Buffer.concat(chunks);
}

function requireZip(start: Uint8Array, location: string): void {
  const signature = Buffer.from(start.subarray(0, 4)).toString("hex");
  if (signature.startsWith(ZIP)) return;
  throw new RejoinError(
    signature === COMPOUND_FILE
      ? `${location} is an old .xls workbook, or has a password. Save it as .xlsx with no password.`
      : `${location} is not an .xlsx workbook. Save it as one, or use \`kind: csv\` if it is text.`,
  );
}

export function tooLarge(location: string, fact: string): RejoinError {
  return new RejoinError(
    `${location} ${fact}, which is too much for a workbook. If it is one, save its sheet as CSV.`,
  );
}

export function damaged(location: string, cause: unknown): RejoinError {
  if (cause instanceof RejoinError) return cause;
  const [reason] = messageOf(cause).split(/\n|\. /);
  return new RejoinError(
    `${location} was cut short, is still being written, or is damaged (${reason}). Fetch it again.`,
    { cause },
  );
}
