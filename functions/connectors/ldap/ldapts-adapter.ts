// The only file that knows ldapts. It takes the library's messages and leaves its Client, which
// reconnects anonymously without a word, stops paging at an empty page, turns bytes that happen to
// be UTF-8 into text, and splits a new DN in the wrong place after an escaped backslash.
import * as ldapts from "ldapts";
import type { Filter } from "../../model/filter.ts";
import { remembered } from "../../model/remembered.ts";
import { fromBytes, fromText, type Value } from "../../model/values.ts";
import { type Element, elementsOf } from "./ber.ts";
import { encodeFilter } from "./filter-encoding.ts";
import { type Answer, CONTROL_OIDS, type Controls, type Operation } from "./protocol.ts";
import { encodeWrite } from "./write-encoding.ts";

const { Ber, BerReader, ProtocolOperation } = ldapts;
const SEQUENCE = Ber.Sequence | Ber.Constructor;
const INTERMEDIATE = { response: 0x79, name: 0x80, value: 0x81 };
const ANY_ENTRY: Filter = { type: "present", attribute: "objectClass" };
const START_TLS_OID = "1.3.6.1.4.1.1466.20037";

export function encodeRequest(messageId: number, operation: Operation, controls: Controls): Buffer {
  if (operation.type === "add" || operation.type === "modify") {
    return encodeWrite(messageId, operation, controlsOfWrite(controls));
  }
  const request = requestOf(messageId, operation);
  request.controls = controlsOf(controls);
  return request.write();
}

/** A load of new entries asks for the same few attributes back each time. */
function controlsOfWrite(controls: Controls): Buffer {
  const { postRead, assertion, raw } = controls;
  return postRead && !assertion && !raw ? postReadOf(postRead.join()) : encodeControls(controls);
}

const postReadOf = remembered((names) => encodeControls({ postRead: names.split(",") }));

function encodeControls(controls: Controls): Buffer {
  const all = controlsOf(controls);
  if (all.length === 0) return Buffer.alloc(0);
  const writer = new ldapts.BerWriter();
  writer.startSequence(ProtocolOperation.LDAP_CONTROLS);
  for (const control of all) control.write(writer);
  writer.endSequence();
  return writer.buffer;
}

function requestOf(messageId: number, operation: Exclude<Operation, { type: "add" | "modify" }>) {
  switch (operation.type) {
    case "startTls":
      return new ldapts.ExtendedRequest({ messageId, oid: START_TLS_OID });
    case "bind":
      return new ldapts.BindRequest({ messageId, dn: operation.dn, password: operation.password });
    case "unbind":
      return new ldapts.UnbindRequest({ messageId });
    case "search":
      return new ldapts.SearchRequest({
        messageId,
        baseDN: operation.dn,
        scope: operation.scope,
        filter: new EncodedFilter(operation.filter ?? ANY_ENTRY),
        sizeLimit: operation.sizeLimit ?? 0,
        attributes: [...operation.attributes],
        // Unless told otherwise, ldapts asks the server to give up after ten seconds.
        timeLimit: 0,
      });
    case "rename": {
      const { dn, newRdn, newParent: newSuperior } = operation;
      return new ldapts.ModifyDNRequest({ messageId, dn, newRdn, deleteOldRdn: true, newSuperior });
    }
    case "delete":
      return new ldapts.DeleteRequest({ messageId, dn: operation.dn });
  }
}

/** The filter classes of ldapts take bytes only in an equality. */
class EncodedFilter extends ldapts.PresenceFilter {
  readonly #encoded: Element;

  constructor(filter: Filter) {
    super();
    this.#encoded = encodeFilter(filter);
  }

  override write(writer: ldapts.BerWriter): void {
    writer.writeBuffer(this.#encoded.content, this.#encoded.tag);
  }
}

function controlsOf({ page, assertion, postRead, raw }: Controls): ldapts.Control[] {
  const controls: ldapts.Control[] = [];
  if (page) controls.push(new ldapts.PagedResultsControl({ value: page }));
  if (assertion) {
    const write = inOctets((writer) => new EncodedFilter(assertion).write(writer));
    controls.push(new RequestControl(CONTROL_OIDS.assertion, { critical: true }, write));
  }
  if (postRead) {
    const write = inOctets((writer) => {
      writer.startSequence();
      writer.writeStringArray([...postRead]);
      writer.endSequence();
    });
    controls.push(new RequestControl(CONTROL_OIDS.postRead, { critical: false }, write));
  }
  for (const { oid, critical, value } of raw ?? []) {
    const write: Write = (writer) => value && writer.writeBuffer(value, Ber.OctetString);
    controls.push(new RequestControl(oid, { critical }, write));
  }
  return controls;
}

type Write = (writer: ldapts.BerWriter) => void;

function inOctets(write: Write): Write {
  return (writer) => {
    writer.startSequence(Ber.OctetString);
    write(writer);
    writer.endSequence();
  };
}

class RequestControl extends ldapts.Control {
  readonly #writeValue: Write;

  constructor(oid: string, options: { critical: boolean }, writeValue: Write) {
    super(oid, options);
    this.#writeValue = writeValue;
  }

  protected override writeControl(writer: ldapts.BerWriter): void {
    this.#writeValue(writer);
  }
}

/** Told of each response, by the id of the request that it answers. */
export interface Inbox {
  answerTo(messageId: number, bytes: number): Answer;
  finish(messageId: number): void;
}

/**
 * Reads every whole message in `bytes`. Gives what is left, and the size that this must reach
 * before it is worth reading again.
 */
export function decodeResponses(bytes: Buffer, inbox: Inbox): { rest: Buffer; needed: number } {
  const reader = new BerReader(bytes);
  for (;;) {
    const start = reader.offset;
    if (reader.readSequence(SEQUENCE) === null) return { rest: bytes.subarray(start), needed: 0 };
    const end = endOfContent(reader);
    if (end > bytes.length) return { rest: bytes.subarray(start), needed: end - start };
    decodeResponse(reader, end, inbox);
    reader.offset = end;
  }
}

function decodeResponse(reader: ldapts.BerReader, end: number, inbox: Inbox): void {
  const messageId = present(reader.readInt());
  const answer = inbox.answerTo(messageId, end - reader.offset);
  const tag = reader.peek();
  if (tag === ProtocolOperation.LDAP_RES_SEARCH_ENTRY) {
    answer.entries.push(reader.buffer.subarray(reader.offset, end));
    return;
  }
  const endOfResult = enter(reader);
  if (tag === ProtocolOperation.LDAP_RES_SEARCH_REF) {
    answer.referrals.push(present(reader.readString()));
    return;
  }
  if (tag === INTERMEDIATE.response) {
    const parts = elementsOf(reader.buffer.subarray(reader.offset, endOfResult));
    const part = (wanted: number) => parts.find((found) => found.tag === wanted)?.content;
    answer.intermediates ??= [];
    answer.intermediates.push({
      oid: part(INTERMEDIATE.name)?.toString(),
      value: part(INTERMEDIATE.value),
    });
    return;
  }
  answer.code = present(reader.readEnumeration());
  reader.offset = enter(reader); // Skips the matched DN.
  answer.message = present(reader.readString());
  reader.offset = endOfResult;
  if (reader.offset < end) decodeControls(reader, answer);
  inbox.finish(messageId);
}

function decodeControls(reader: ldapts.BerReader, answer: Answer): void {
  readControls(reader, (oid, value) => {
    if (oid === CONTROL_OIDS.postRead) {
      answer.entries.push(value);
    } else if (oid === ldapts.PagedResultsControl.type) {
      const control = new ldapts.PagedResultsControl();
      control.parse(new BerReader(value));
      if (control.value?.cookie?.length) answer.cookie = control.value.cookie;
    } else {
      answer.controls = (answer.controls ?? new Map()).set(oid, value);
    }
  });
}

/** The value of a control that came with one of the entries of a search. */
export function entryControl(bytes: Buffer, wantedOid: string): Buffer | undefined {
  const reader = new BerReader(bytes);
  reader.offset = enter(reader);
  let found: Buffer | undefined;
  if (reader.offset === bytes.length) return found;
  readControls(reader, (oid, value) => {
    if (oid === wantedOid) found = value;
  });
  return found;
}

function readControls(reader: ldapts.BerReader, take: (oid: string, value: Buffer) => void): void {
  for (const end = enter(reader); reader.offset < end; ) {
    const endOfControl = enter(reader);
    const oid = readText(reader);
    if (reader.offset < endOfControl && reader.peek() === Ber.Boolean) reader.readBoolean();
    take(oid, reader.offset < endOfControl ? readBytes(reader) : Buffer.alloc(0));
    reader.offset = endOfControl;
  }
}

/** Hands each attribute that `fieldOf` knows to `take`, and gives the DN. An empty value is `""`. */
export function decodeEntry<Field extends { readonly binary: boolean }>(
  bytes: Buffer,
  fieldOf: (description: string) => Field | undefined,
  take: (field: Field, values: Value[], description: string) => void,
): string {
  const reader = new BerReader(bytes);
  enter(reader);
  const dn = readText(reader);
  for (const end = enter(reader); reader.offset < end; ) {
    const endOfAttribute = enter(reader);
    const description = readText(reader);
    const field = fieldOf(description);
    if (field) take(field, readValues(reader, field.binary), description);
    reader.offset = endOfAttribute;
  }
  return dn;
}

function readValues(reader: ldapts.BerReader, binary: boolean): Value[] {
  const values = [];
  for (const end = enter(reader); reader.offset < end; ) {
    const value = binary ? fromBytes(readBytes(reader)) : fromText(readText(reader));
    values.push(reader.length > 0 ? value : "");
  }
  return values;
}

/** Several times faster than `readString`, which makes a Buffer for every text. */
function readText(reader: ldapts.BerReader): string {
  const end = enter(reader);
  const text = reader.buffer.toString(undefined, reader.offset, end);
  reader.offset = end;
  return text;
}

function readBytes(reader: ldapts.BerReader): Buffer {
  return present(reader.readString(Ber.OctetString, true));
}

/** Steps into the next element, and gives the offset at which it ends. */
function enter(reader: ldapts.BerReader): number {
  present(reader.readSequence());
  return endOfContent(reader);
}

function endOfContent(reader: ldapts.BerReader): number {
  // A length of 2 GiB or more comes out of ldapts negative.
  return reader.offset + (reader.length >>> 0);
}

function present<Part>(part: Part | null): Part {
  if (part === null) throw new Error("a message ends too early");
  return part;
}
