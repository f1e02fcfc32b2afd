// The little of BER that filters and the values of controls need.

export const TAG = {
  boolean: 0x01,
  integer: 0x02,
  octets: 0x04,
  enumerated: 0x0a,
  sequence: 0x30,
  set: 0x31,
} as const;

export interface Element {
  readonly tag: number;
  readonly content: Buffer;
}

export function element(tag: number, ...contents: Buffer[]): Buffer {
  const content = Buffer.concat(contents);
  if (content.length < 0x80) return Buffer.concat([Buffer.of(tag, content.length), content]);
  const head = Buffer.of(tag, 0x84, 0, 0, 0, 0);
  head.writeUInt32BE(content.length, 2);
  return Buffer.concat([head, content]);
}

/** A signed 32-bit number, in as few bytes as hold it. */
export function integer(value: number, tag: number = TAG.integer): Buffer {
  const size = [1, 2, 3].find((bytes) => value >> (8 * bytes - 1) === value >> 31) ?? 4;
  const bytes = Buffer.allocUnsafe(2 + size);
  bytes[0] = tag;
  bytes[1] = size;
  bytes.writeIntBE(value | 0, 2, size);
  return bytes;
}

/** The elements that follow each other in `bytes`. It does not look into them. */
export function elementsOf(bytes: Buffer): Element[] {
  const elements = [];
  for (let at = 0; at < bytes.length; ) {
    const first = bytes.readUInt8(at + 1);
    const lengthBytes = first < 0x80 ? 0 : first - 0x80;
    const start = at + 2 + lengthBytes;
    const end = start + (lengthBytes === 0 ? first : bytes.readUIntBE(at + 2, lengthBytes));
    if (end > bytes.length) throw new RangeError("a BER element ends too early");
    elements.push({ tag: bytes.readUInt8(at), content: bytes.subarray(start, end) });
    at = end;
  }
  return elements;
}

/** The elements inside the one sequence that `bytes` holds. */
export function partsOf(bytes: Buffer): Element[] {
  return elementsOf(bytes).flatMap(({ content }) => elementsOf(content));
}
