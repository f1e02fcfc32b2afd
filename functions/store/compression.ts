import { promisify } from "node:util";
import { deflateRaw, inflateRawSync } from "node:zlib";

const deflate = promisify(deflateRaw);

/** Room for most results at once. Each further part waits for a turn of the event loop. */
const PART_BYTES = 48 * 1024;

/** Each holds a third of a megabyte while it lasts, and Node has only so many threads for them. */
export const COMPRESSIONS_AT_ONCE = { concurrency: 4 };

/** In base64, since an item holds text. */
export async function compressed(content: string | Buffer): Promise<string> {
  return (await deflate(content, { level: 1, chunkSize: PART_BYTES })).toString("base64");
}

export function uncompressed(base64: string): Buffer {
  return inflateRawSync(Buffer.from(base64, "base64"));
}
