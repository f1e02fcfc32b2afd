import { appendFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_ROW_LENGTH } from "../../functions/connectors/flat/sheet.ts";
import { fromBytes, fromText } from "../../functions/model/values.ts";
import { connectorContract } from "../kit/connector-contract.js";
import { copies, fileSite } from "./file-site.js";
import { add, done, flatTarget, modify, provisioning, refused, remove } from "./flat-site.js";

const csv = (person, content, more) =>
  fileSite({ kind: "csv", objects: { person }, ...more }, content);
const source = (content, more) =>
  csv({ anchor: "ID", project: true, import: copies("Name", "Title") }, content, more);
const target = (content) => csv(provisioning("ID", "Name"), content);

connectorContract("csv", async () => {
  const rules = provisioning("uid", "cn", "sn", "title", "mail");
  const site = csv({ ...rules, multiValued: { mail: ";" } }, "uid,cn,sn,description,title,mail\n");
  return {
    connector: site.connector,
    plant: ({ uid, cn, sn, description }) =>
      appendFile(site.path, `${uid},${cn},${sn},${description},,\n`),
    descriptionOf: async (uid) =>
      parse(site.text(), { columns: true }).find((row) => row.uid === uid)?.description,
  };
});

describe("reading a CSV file", () => {
  const CLEAN = 'ID,Name,Title\n1,"Reyes, Zoë",Chief\n007,Bo,\n';
  const PEOPLE = [
    { anchor: "1", attributes: { id: ["1"], name: ["Reyes, Zoë"], title: ["Chief"] } },
    { anchor: "007", attributes: { id: ["007"], name: ["Bo"] } },
  ];

  it.each(
    Object.entries({
      "nothing unusual": CLEAN,
      "a byte order mark": `\uFEFF${CLEAN}`,
      "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
      "carriage returns alone": CLEAN.replaceAll("\n", "\r"),
      "mixed line ends": CLEAN.replace("\n", "\r\n"),
      "no last line end": CLEAN.trimEnd(),
      "empty rows": `\n,,\n${CLEAN.replace("Chief\n", "Chief\n\n , ,\n")}\n  `,
      semicolons: "ID;Name;Title\n1;Reyes, Zoë;Chief\n007;Bo;\n",
      tabs: "ID\tName\tTitle\n1\tReyes, Zoë\tChief\n007\tBo\t\n",
      bars: "ID|Name|Title\n1|Reyes, Zoë|Chief\n007|Bo|\n",
      "a sep= line": "sep=^\nID^Name^Title\n1^Reyes, Zoë^Chief\n007^Bo^\n",
      "a padded sep= line and title":
        "sep=;;;\nStaff;;\nID;Name;Title\n1;Reyes, Zoë;Chief\n007;Bo;\n",
      "a rule under the header": CLEAN.replace("Title\n", "Title\n--,----,-----\n"),
      "zeros kept by an apostrophe": CLEAN.replace("007", "'007"),
      "title rows": `"Staff" report\nSorted by,ID\n\n${CLEAN}`,
      "a header in another case": CLEAN.replace("ID,Name,Title", ' id ,"NAME ",title'),
      "a repeated header": CLEAN.replace("007", "ID,Name,Title\n007"),
      "spaces around cells": 'ID, Name, Title\n 1 , "Reyes, Zoë" ,"Chief  "\n007\u00a0, Bo, \n',
      "other columns": 'x,Title,x,"two\nlines",Name,ID\n,Chief,,,"Reyes, Zoë",1\n,,,,Bo,007\n',
      "decomposed accents": CLEAN.normalize("NFD"),
      "zeros kept by a formula": CLEAN.replace("007", '="007"'),
    }),
  )("finds the same people in a file with %s", async (_, content) => {
    const { entries, rejects } = await source(content).read();
    expect(entries.map(({ anchor, attributes }) => ({ anchor, attributes }))).toEqual(PEOPLE);
    expect(rejects).toEqual([]);
  });

  it.each(["", "\uFEFF", "\n\n", "ID,Name,Title", "ID,Name,Title\n"])(
    "finds nobody in %j",
    async (content) => {
      expect(await source(content).read()).toEqual({ entries: [], rejects: [] });
    },
  );

  it("keeps the quotes inside an unquoted cell", async () => {
    const site = source('ID,Name,Title\n1,Robert "Bob" Lee,\n2,"""Bo""",\n');
    const names = (await site.read()).entries.flatMap((entry) => entry.attributes.name);
    expect(names).toEqual(['Robert "Bob" Lee', '"Bo"']);
  });

  it("rejects a report's total, but not a person whose anchor is that word", async () => {
    const { entries, rejects } = await source("ID,Name,Title\ntotal,Tom Otal,\nTotal,,1\n").read();
    expect(entries.map((entry) => entry.anchor)).toEqual(["total"]);
    expect(rejects).toEqual([expect.stringMatching(/line 3: .* a report's total/)]);
  });

  it("counts lines past titles, empty rows and cells of several lines, in a long file", async () => {
    const rows = Array.from({ length: 9000 }, (_, id) => `${id},"a\r\nb\nc",é\r\n\r\n`);
    const { entries } = await source(`Staff\nID,Name,Title\n${rows.join("")}`).read();
    expect(entries.map((entry) => entry.line)).toEqual(rows.map((_, id) => 3 + 4 * id));
  });

  it("rejects a row with no anchor or the wrong number of cells, and reads the others", async () => {
    const site = source("ID,Name,Title\n ,Ana,\n2,Lee, Bo,\n3,Cy,\n3,Di,\n5,E");
    const { entries, rejects } = await site.read();
    expect(entries.map((entry) => entry.anchor)).toEqual(["3", "3"]);
    expect(rejects).toEqual([
      expect.stringContaining(`${site.path}, line 2: the row has no ID`),
      expect.stringContaining("line 3: the row has 4 cells where the header has 3"),
      expect.stringContaining("line 6: the row has 2 cells"),
    ]);
    expect(await site.connector.check()).toMatch(/^2 objects in .*, and 3 that cannot be used/);
  });

  it.each([
    ["ID,Name,Titel\n", /people, line 1: .* no column "Title"; the nearest is "Titel"/],
    ["Staff\nIDs;Name;Title\n", /line 2: .* no column "ID"; the nearest is "IDs"/],
    ["1,Ana,Chief\n", /line 1: .* no column "ID".* no header, name its `columns`/],
    ["ID,Name,Title,name \n", /line 1: the header has the column "Name" twice/],
    [`${"\n".repeat(100)}ID,Name,Title\n1,Ana,\n`, /no header in its first 100 lines/],
    ['ID,Name,Title\n1,Ana,\n2,"Bo,\n3,Cy,\n', /line 3: a quote opens and is not closed/],
    ['ID,Name,Title\n1,"Ana,\n2,Bo,\n3,"Cy",\n', /line 2: a quote opens and is not closed/],
    ['ID,Name,Title\n1,Ana,\n2,"Bo" Lee,\n', /line 3: a quote opens and is not closed/],
  ])("fails with the cause when the file is wrong (%#)", async (content, message) => {
    await expect(source(content).read()).rejects.toThrow(message);
  });

  it("stops at the row limit", async () => {
    const endless = `ID,Name,Title\n1,"${"a,b\n".repeat(MAX_ROW_LENGTH / 2)}",\n`;
    await expect(source(endless).read()).rejects.toThrow(/line 2: a quote opens/);
    const wide = `ID,Name,Title\n1,${"a".repeat(2 * MAX_ROW_LENGTH)},\n`;
    expect((await source(wide).read()).rejects).toEqual([
      expect.stringMatching(/line 2: the row is longer than/),
    ]);
  });

  it.each([
    ["windows-1252", Buffer.from("ID,Name,Title\n1,O\x92Br\xeden,\n", "latin1")],
    ["utf-16le", Buffer.from("\uFEFFID\tName\tTitle\r\n1\tO’Bríen\t\r\n", "utf16le")],
  ])("reads %s only when `encoding` says so", async (encoding, bytes) => {
    await expect(source(bytes).read()).rejects.toThrow(/people is not valid utf-8 .*`encoding`/);
    const { entries } = await source(bytes, { encoding }).read();
    expect(entries[0].attributes.name).toEqual(["O’Bríen"]);
  });

  it("names `encoding` for UTF-16 with no byte order mark", async () => {
    const site = source(Buffer.from("ID,Name,Title\n", "utf16le"));
    await expect(site.read()).rejects.toThrow(/not valid utf-8 .*`encoding`/);
  });

  it("does not load a topology with an unknown encoding", () => {
    expect(() => source("", { encoding: "ansi" })).toThrow(/encoding is unknown/);
  });
});

describe("writing a CSV file", () => {
  it.each([undefined, "", "\n\n"])("gives a header to a file that is %j", async (content) => {
    const site = target(content);
    await site.write(add("1", "Ana"));
    expect(site.text()).toBe("ID,Name\n1,Ana\n");
  });

  it("changes no byte but those of the cells and rows that it is asked to", async () => {
    const top = '\uFEFFsep=;\r\nStaff\r\n"Note"; name ;id\r\n';
    const site = target(
      `${top} a ;Ana;1\n"b;\r\n""c""" ;Bo;"2"\r\n\r\n"d\ne";Cy;3\r\nshort\n;Di;4`,
    );
    await site.write(add("5", "Ed"), remove("3"), modify("2", "Lee, Bo"), modify("1"));
    expect(site.text()).toBe(
      `${top} a ;;1\n"b;\r\n""c""" ;"Lee, Bo";"2"\r\n\r\nshort\n;Di;4\r\n;Ed;5\r\n`,
    );
  });

  it("fails, and writes nothing, when the file lacks an exported column", async () => {
    const site = target("ID,Nam\n");
    await expect(site.write(add("1", "Ana"))).rejects.toThrow(/no column "Name"/);
    expect(site.text()).toBe("ID,Nam\n");
  });

  it("refuses alone what a row cannot take", async () => {
    const site = target("ID,Name\n1,Ana\n1,Twin\n2,Lee, Bo\n3,Cy\n");
    const before = site.text();
    const outcomes = await site.write(
      remove("1"),
      modify("2", "Bo"),
      { type: "modify", anchor: "3", set: { id: ["4"] } },
      add(" 3 "),
      add(" "),
      add("5", "Ed", "Edward"),
      add("6", fromBytes(Buffer.from([255]))),
      add("7", "a".repeat(MAX_ROW_LENGTH)),
      remove("8"),
      add("9", "Flo"),
      add("9", "Twin"),
    );
    expect(outcomes).toEqual([
      refused(/line 2: ID 1 is on line 3 too/),
      refused(/line 4: the row has 3 cells/),
      refused(/ID is the anchor/),
      refused(/already has a row with ID 3/),
      refused(/needs a value for ID/),
      refused(/Name has 2 values/),
      refused(/Name is binary/),
      refused(/limit/),
      refused(/no row with ID 8/),
      done("9"),
      refused(/already has a row with ID 9/),
    ]);
    expect(site.text()).toBe(`${before}9,Flo\n`);
  });

  it("refuses a row that would read as a repeated header or a total", async () => {
    const outcomes = await target().write(add("ID", "Name"), add("Total"));
    expect(outcomes).toEqual([refused(/header/), refused(/total/)]);
  });

  it.each([
    ["=1+1", "'=1+1"],
    ["@SUM(A1)", "'@SUM(A1)"],
    ["+A1", "'+A1"],
    ["-2+3*A1", "'-2+3*A1"],
    ["'=1+1", "''=1+1"],
    ["a;=1+1", '"a;=1+1"'],
    ["+1-555-0100", "'+1-555-0100"],
    ["007", "'007"],
    ["'007", "''007"],
    ["1234567890123456789", "'1234567890123456789"],
    ["12E3", "'12E3"],
    ["1/2", "'1/2"],
    ["2030-01-02", "2030-01-02"],
    ["1001", "1001"],
    ["-5.25", "-5.25"],
    ["'t Hooft", "'t Hooft"],
  ])("writes %s as %s, which a spreadsheet leaves alone", async (value, cell) => {
    const site = flatTarget({ kind: "csv", guard: "all" });
    expect(await site.write(add("1", value))).toEqual([done("1")]);
    expect(site.text()).toBe(`ID,Name\n1,${cell}\n`);
    expect((await site.read()).entries[0].attributes.name).toEqual([value]);
  });

  it("reads back any text, trimmed, and says when it trimmed", async () => {
    const unit = fc.oneof(
      fc.constantFrom(...`"',;|\t\r\n =+-@01/e\0\u00a0`),
      fc.string({ unit: "binary", maxLength: 1 }),
    );
    const texts = fc.array(fc.string({ unit, minLength: 1 }).map(fromText), { minLength: 1 });
    const readsBack = async (delimiter, values) => {
      const site = target(`ID${delimiter}Name\n`);
      await site.write(...values.map((value, id) => add(`${id}`, value)));
      const next = values.toReversed();
      const outcomes = await site.write(...next.map((value, id) => modify(`${id}`, value)));
      const names = (await site.read()).entries.map((entry) => entry.attributes.name ?? []);
      expect(names).toEqual(next.map((value) => [value.trim()].filter(Boolean)));
      expect(outcomes.map((outcome, id) => outcome.respelled?.name ?? [next[id]])).toEqual(names);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(",", ";", "\t"), texts, readsBack));
  });
});
