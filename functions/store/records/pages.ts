import pMap from "p-map";
import { COMPRESSIONS_AT_ONCE, compressed, uncompressed } from "../compression.ts";

/** In bytes. Even if it does not compress, its base64 is stored whole, and not compressed again as chunks. */
const PAGE_BYTES = 74_000;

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
  return pMap(pages, (page) => compressed(`[${page.join()}]`), COMPRESSIONS_AT_ONCE);
}

export function unpackPage<T>(page: string): T[] {
  return JSON.parse(uncompressed(page).toString());
}
