const COMMA = 0x2c;
const QUOTE = 0x22;
const FNV_PRIME = 0x01000193;

/** In bytes. Past the least size, each byte has one chance in 2^ODDS_BITS of ending its chunk. */
const LEAST = 8192;
const ODDS_BITS = 15;
/** Even if it does not compress, its base64 fits in an item. */
const MOST = 256_000;

/**
 * Cuts JSON between the strings of a list, where the hash of a string says so. A change to one of
 * them then leaves all chunks but the nearest as they were. Other text is cut at a fixed size.
 */
export function split(bytes: Buffer): Buffer[] {
  const chunks = [];
  for (let start = 0; start < bytes.length; ) {
    const end = endOfChunk(bytes, start);
    chunks.push(bytes.subarray(start, end));
    start = end;
  }
  return chunks;
}

function endOfChunk(bytes: Buffer, start: number): number {
  const limit = Math.min(start + MOST, bytes.length);
  let hash = 0;
  let elementStart = start;
  for (let at = start; at < limit; at++) {
    const byte = bytes[at] ?? 0;
    hash = Math.imul(hash ^ byte, FNV_PRIME);
    if (byte !== COMMA || bytes[at + 1] !== QUOTE) continue;
    if (at - start >= LEAST && drawOf(hash) < at - elementStart) return at + 1;
    hash = 0;
    elementStart = at + 1;
  }
  return limit;
}

/** Members differ in a few digits, which must be stirred into the bits that are kept. */
function drawOf(hash: number): number {
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> (32 - ODDS_BITS);
}
