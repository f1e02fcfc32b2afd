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
  let size = 3 * HEAD + id.length + sizeOfOne(dn) + controls.length;
  for (const [description, values] of attributes) {
    size += AROUND_ATTRIBUTE + sizeOfOne(description) + sizeOf(values);
  }
  const writer = new Writer(size);
  const message = writer.open(TAG.sequence);
  writer.raw(id);
  writeOperation(writer, operation);
  writer.raw(controls);
  writer.close(message);
  return writer.written();
}

function writeOperation(writer: Writer, { type, dn, attributes }: Write): void {
  const request = writer.open(REQUEST_TAGS[type]);
  writer.octets(dn);
  const list = writer.open(TAG.sequence);
  for (const [description, values, how] of attributes) {
    if (how) writer.modification(MODIFICATIONS[how], description, values);
    else writer.attribute(description, values);
  }
  writer.close(list);
  writer.close(request);
}

/** At least what the values take. */
function sizeOf(values: readonly Value[]): number {
  let size = 0;
  for (const value of values) size += sizeOfOne(value);
  return size;
}

function sizeOfOne(value: Value): number {
  // To count the bytes of a short text takes longer than to allow for the most.
  return HEAD + (value.length < SHORT ? value.length * 3 : Buffer.byteLength(value));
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
    const modification = this.open(TAG.sequence);
    this.#bytes.set([TAG.enumerated, 1, how], this.#at);
    this.#at += 3;
    this.attribute(description, values);
    this.close(modification);
  }

  attribute(description: string, values: readonly Value[]): void {
    const attribute = this.open(TAG.sequence);
    this.octets(description);
    const set = this.open(TAG.set);
    for (const value of values) this.octets(value);
    this.close(set);
    this.close(attribute);
  }

  octets(value: Value): void {
    const octets = this.open(TAG.octets);
    this.#at += isBytes(value)
      ? toBytes(value).copy(this.#bytes, this.#at)
      : this.#bytes.write(value, this.#at);
    this.close(octets);
  }

  /** Starts an element, and gives the place of its content. */
  open(tag: number): number {
    this.#bytes[this.#at] = tag;
    this.#bytes[this.#at + 1] = 0x84;
    this.#at += HEAD;
    return this.#at;
  }

  close(content: number): void {
    this.#bytes.writeUInt32BE(this.#at - content, content - 4);
  }

  written(): Buffer {
    return this.#bytes.subarray(0, this.#at);
  }
}
