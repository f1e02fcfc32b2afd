import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readLines } from "../../functions/connectors/file/lines.ts";
import { readLog } from "../../functions/connectors/ldif/feed/log.ts";
import { asRead, formatField, readValue } from "../../functions/connectors/ldif/fields.ts";
import { readRecords } from "../../functions/connectors/ldif/read.ts";
import { RejoinError, unlessFaulty } from "../../functions/model/errors.ts";
import { fromBytes, fromText } from "../../functions/model/values.ts";
import { all } from "../kit/site.js";
import { damaged, holds, textOf, timeout } from "./cases.js";

const AWKWARD = " :<#-=\r\n\t\0aZ9é😀\uFEFF\uFDD0";
const text = fc
  .oneof(textOf(AWKWARD), textOf("ab :#", { maxLength: 200, size: "max" }))
  .map(fromText);
const value = fc.oneof(
  text,
  fc.uint8Array().map((bytes) => fromBytes(Buffer.from(bytes))),
);
const field = fc.tuple(fc.constantFrom("cn", "cn;lang-de", "jpegphoto"), value);
const entry = fc
  .tuple(text, fc.array(field, { minLength: 1, maxLength: 4 }))
  .map(([dn, fields]) => [["dn", dn], ...fields]);
const entries = fc.array(entry, { minLength: 1, maxLength: 3 });
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
const chunkSize = fc.integer({ min: 3, max: 300 });

const linesOf = (fields) => [...fields.flatMap((pair) => formatField(...pair)), ""];
const written = (records, end = "\n") =>
  records
    .flatMap(linesOf)
    .map((line) => line + end)
    .join("");
const expected = (records) =>
  records.map((fields) => fields.map(([name, one]) => [name, asRead(name, one)]));

function inChunks(file, size = 100) {
  const bytes = Buffer.from(file);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  return readLines(chunks(), { location: "file", encoding: "utf-8", maxLineLength: 10_000 });
}

async function read(file, size) {
  const records = (await all(readRecords(inChunks(file, size), "file"))).flat();
  return records.map(({ dn, fields }) =>
    [dn, ...fields].map((one) => [one.name, unlessFaulty(() => readValue(one))]),
  );
}

function refusal(error) {
  expect(error).toBeInstanceOf(RejoinError);
  expect(error.message).toMatch(/^file(, line \d+:| is not valid)/);
}

describe("LDIF", { timeout }, () => {
  it("reads back as it was written, with any line ends and in chunks of any size", () =>
    holds(200, entries, lineEnd, chunkSize, async (records, end, size) => {
      expect(await read(written(records, end), size)).toEqual(expected(records));
    }));

  it("reads the same however it is folded, and with comments anywhere", () =>
    holds(100, entries, fc.integer({ min: 1, max: 30 }), async (records, width) => {
      const fold = (line) => line.match(new RegExp(`.{1,${width}}`, "g")).join("\n ");
      const refolded = written(records)
        .replaceAll("\n ", "")
        .replace(/.+/g, (line) => `${fold("# dn: no")}\n${fold(line)}`);
      expect(await read(refolded)).toEqual(expected(records));
    }));

  it("is refused with a place when it is damaged, or keeps the entries before the damage", () =>
    holds(
      300,
      entry,
      damaged(
        entries.map((records) => written(records)),
        AWKWARD,
      ),
      (first, rest) =>
        read(written([first]) + rest).then(
          (records) => void expect(records[0]).toEqual(expected([first])[0]),
          refusal,
        ),
    ));
});

describe("a feed's log", { timeout }, () => {
  const change = fc.oneof(
    entry,
    ...[
      [["changetype", "delete"]],
      [
        ["control", "1.2.3 true"],
        ["changetype", "modrdn"],
        ["newrdn", "cn=b"],
        ["deleteoldrdn", "1"],
      ],
    ].map((fields) => text.map((dn) => [["dn", dn], ...fields])),
    fc
      .tuple(text, field)
      .map(([dn, pair]) => [["dn", dn], ["changetype", "modify"], ["replace", pair[0]], pair]),
  );
  const logs = fc.array(change, { minLength: 1, maxLength: 4 }).map((records) => written(records));
  const logOf = (file) => readLog(inChunks(file), "file");

  it("gives only whole records wherever it is cut, and says that there is more", () =>
    holds(200, logs, fc.noBias(fc.nat()), async (file, place) => {
      const start = file.slice(0, place % file.length);
      const [whole, cut] = [await logOf(file), await logOf(start)];
      const count = start.split("\n\n").length - 1;
      expect(cut.records).toEqual(whole.records.slice(0, count));
      expect(cut.digestOf(count)).toBe(whole.digestOf(count));
      expect(cut.unfinishedAt === undefined).toBe(start === "" || start.endsWith("\n\n"));
    }));

  it("is read or refused with a place, whatever the damage", () =>
    holds(300, damaged(logs, AWKWARD), (file) =>
      logOf(file).then(({ records }) => records.every(({ dn }) => dn.name === "dn"), refusal),
    ));
});
