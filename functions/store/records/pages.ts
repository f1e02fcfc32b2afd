import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";

const deflate = promisify(deflateRaw);

/** In bytes. Even if it does not compress, its base64 fits in an item and in a message. */
const PAGE_BYTES = 185_000;
/** Room for most pages at once. Each further chunk waits for a turn of the event loop. */
const CHUNK_BYTES = 48 * 1024;

/** Packs JSON texts into as few compressed pages as hold them. A larger text is a page by itself. */
export function packPages(records: readonly string[]): Promise<string[]> {
  const pages: string[][] = [];
  let room = 0;
  for (const record of records) {
    const size = Buffer.byteLength(record) + 1;
    if (size > room) {
      pages.push([]);
      room = PAGE_BYTES;
    }
    pages.at(-1)?.push(record);
    room -= size;
  }
  return Promise.all(pages.map((page) => packPage(`[${page.join()}]`)));
}

/** Packs the JSON text of a list. */
export async function packPage(list: string): Promise<string> {
  return (await deflate(list, { level: 1, chunkSize: CHUNK_BYTES })).toString("base64");
}

export function unpackPage<T>(page: string): T[] {
  return JSON.parse(textOfPage(page));
}

export function textOfPage(page: string): string {
  return inflateRawSync(Buffer.from(page, "base64")).toString();
}
