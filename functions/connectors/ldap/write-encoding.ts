// The two requests that carry values (RFC 4511, sections 4.6 and 4.7). The writer of ldapts stops
// at 16 MiB, which a large group passes.
import { isBytes, toBytes, type Value } from "../../model/values.ts";
import { integer, TAG } from "./ber.ts";
import type { Operation } from "./protocol.ts";

const REQUEST_TAGS = { modify: 0x66, add: 0x68 };
const MODIFICATIONS = { add: 0, delete: 1, replace: 2 };
/** A tag, and a length in four bytes, which can be filled in afterwards. */
const HEAD = 6;
const SHORT = 100;
/** What surrounds the description and the values of one attribute. */
const AROUND_ATTRIBUTE = 4 * HEAD + 1;

type Write = Extract<Operation, { type: "add" | "modify" }>;

/** The whole message. The controls are encoded already. */
export function encodeWrite(messageId: number, operation: Write, controls: Buffer): Buffer {
  const id = integer(messageId);
  const { dn, attributes } = operation;
  let size = 3 * HEAD + id.length + sizeOf([dn]) + controls.length;
  for (const [description, values] of attributes) {
    size += AROUND_ATTRIBUTE + sizeOf([description]) + sizeOf(values);
  }
  const writer = new Writer(size);
  writer.element(TAG.sequence, () => {
    writer.raw(id);
    writeOperation(writer, operation);
    writer.raw(controls);
  });
  return writer.written();
}

function writeOperation(writer: Writer, { type, dn, attributes }: Write): void {
  writer.element(REQUEST_TAGS[type], () => {
    writer.octets(dn);
    writer.element(TAG.sequence, () => {
      for (const [description, values, how] of attributes) {
        if (how) writer.modification(MODIFICATIONS[how], description, values);
        else writer.attribute(description, values);
      }
    });
  });
}

/** At least what the values take. */
function sizeOf(values: readonly Value[]): number {
  // To count the bytes of a short text takes longer than to allow for the most.
  const bytesOf = (value: Value) =>
    value.length < SHORT ? value.length * 3 : Buffer.byteLength(value);
  return values.reduce((sum, value) => sum + HEAD + bytesOf(value), 0);
}

class Writer {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(size: number) {
    this.#bytes = Buffer.allocUnsafe(size);
  }

  raw(bytes: Buffer): void {
    this.#bytes.set(bytes, this.#at);
    this.#at += bytes.length;
  }

  modification(how: number, description: string, values: readonly Value[]): void {
    this.element(TAG.sequence, () => {
      this.#bytes.set([TAG.enumerated, 1, how], this.#at);
      this.#at += 3;
      this.attribute(description, values);
    });
  }

  attribute(description: string, values: readonly Value[]): void {
    this.element(TAG.sequence, () => {
      this.octets(description);
      this.element(TAG.set, () => {
        for (const value of values) this.octets(value);
      });
    });
  }

  octets(value: Value): void {
    this.element(TAG.octets, () => {
      this.#at += isBytes(value)
        ? toBytes(value).copy(this.#bytes, this.#at)
        : this.#bytes.write(value, this.#at);
    });
  }

  element(tag: number, writeContent: () => void): void {
    const start = this.#at;
    this.#at += HEAD;
    writeContent();
    this.#bytes[start] = tag;
    this.#bytes[start + 1] = 0x84;
    this.#bytes.writeUInt32BE(this.#at - start - HEAD, start + 2);
  }

  written(): Buffer {
    return this.#bytes.subarray(0, this.#at);
  }
}
