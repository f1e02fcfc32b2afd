import { crc32 } from "node:zlib";
import { dnKey } from "../../../model/dn.ts";
import { fold, normalized, type Value } from "../../../model/values.ts";

/** 16 MiB. With three million values in it, one absent value in fifty passes. */
const BITS = 2 ** 27;
const ALL_BUT_LETTERS_AND_DIGITS = /[^\p{L}\p{N}]/gu;

/** A set of attribute values in fixed memory, which may err by saying yes and never by saying no. */
export class Sieve {
  readonly #bits = new Uint8Array(BITS / 8);

  add(key: string, value: Value): void {
    const bit = bitFor(key, value);
    this.#bits[bit >>> 3] = (this.#bits[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }

  mayHave(key: string, value: Value): boolean {
    const bit = bitFor(key, value);
    return ((this.#bits[bit >>> 3] ?? 0) & (1 << (bit & 7))) !== 0;
  }
}

/** Coarser than any matching rule: some ignore spaces and hyphens, and Active Directory's accents. */
function bitFor(key: string, value: Value): number {
  const text = value.includes("=") ? dnKey(value) : value;
  const bare = normalized(fold(normalized(text, "NFKD")), "NFD");
  return crc32(`${key}=${bare.replace(ALL_BUT_LETTERS_AND_DIGITS, "")}`) % BITS;
}
