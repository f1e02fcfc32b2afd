import { describe, expect, it } from "vitest";
import { awsForFile } from "../kit/aws-for-file.js";
import { workbookParts, zipped } from "../kit/workbook.js";
import { copies, objectSite } from "./file-site.js";
import { flatSource, matching, namesIn } from "./flat-site.js";

const { s3 } = await awsForFile();

const HEADER = ["ID", "Name"];
const STAFF = [HEADER, ["1", "Ana"]];
const SHEET = "xl/sheet0.xml";
const source = (content, more) => flatSource({ kind: "xlsx", ...more }, content);
const book = (sheets, options, more) => source(zipped(workbookParts(sheets, options)), more);
const withCell = (cell, options) => book({ Staff: [HEADER, ["1", cell]] }, options);

describe("a cell of a workbook", () => {
  it.each([
    [{ v: 45293, format: 14 }, "2024-01-02"],
    [{ v: 45293.6, format: "dd/mm/yyyy;@" }, "2024-01-02"],
    [{ v: 45293, format: "[$-409]mmm\\ yy" }, "2024-01-02"],
    [{ v: 45293, format: 22 }, "2024-01-02"],
    [{ v: 45293.604166666664, format: "yyyy-mm-dd hh:mm" }, "2024-01-02T14:30:00"],
    [{ v: 59, format: 14 }, "1900-02-28"],
    [{ v: 61, format: 14 }, "1900-03-01"],
    [{ v: "2024-01-02T00:00:00.000", t: "d" }, "2024-01-02"],
    [{ v: 0.375, format: "h:mm AM/PM" }, "09:00:00"],
    [{ v: 1.5, format: "[h]:mm" }, "36:00:00"],
    [{ v: 7, format: "00000" }, "00007"],
    [{ v: 123456, format: "000" }, "123456"],
    [{ v: 12345678, format: "000\\-00\\-0000" }, "012-34-5678"],
    [{ v: 7, format: '"E"0000' }, "E0007"],
    [{ v: 612345678, format: '0#" "##" "##" "##" "##' }, "06 12 34 56 78"],
    [{ v: 2.5, format: "000.00" }, "002.5"],
    [{ v: 30, format: '[Red]0 "days"' }, "30"],
    [{ v: 1234.5, format: "#,##0.00" }, "1234.5"],
    [{ v: 1234, format: "General" }, "1234"],
    [{ v: "1.23456789012345E+21", format: 11 }, "1234567890123450000000"],
    [{ v: "12345678901234567891" }, "12345678901234567891"],
    [{ v: "1E-7" }, "0.0000001"],
    [{ v: "4.0999999999999996" }, "4.1"],
    [{ v: 1, t: "b" }, "TRUE"],
    [{ v: 3, f: "1+2" }, "3"],
    [{ v: "a&amp;b", t: "str", f: "A1" }, "a&b"],
    [{ v: "", t: "str", f: '""' }, undefined],
    [
      { t: "inlineStr", xml: "<is><r><t>山</t></r><r><t>田</t></r><rPh><t>ヤマダ</t></rPh></is>" },
      "山田",
    ],
    [" Zoe\u0308 🙂_x000D_\n_x005F_x0041_", "Zoë 🙂\r\n_x0041_"],
    ["'=007", "'=007"],
    ["01/02/2024", "01/02/2024"],
  ])("%j reads as %j", async (cell, value) => {
    expect(await namesIn(withCell(cell))).toEqual({ 1: value && [value] });
  });

  it("is the same day in a workbook that counts from 1904", async () => {
    const site = withCell({ v: 43831, format: 14 }, { date1904: true });
    expect(await namesIn(site)).toEqual({ 1: ["2024-01-02"] });
  });

  it.each([
    [{ v: "#N/A", t: "e", f: "NA()" }, /sheet "Staff", row 2: Name shows the error #N\/A/],
    [{ v: "", f: "1+2" }, /formula with no saved result/],
    [{ v: 60, format: 14 }, /60 is none/],
    [{ v: 20240102, format: 14 }, /20240102 is none/],
    [{ v: 99, t: "s" }, /lost its text/],
  ])("%j rejects its row", async (cell, message) => {
    expect(await withCell(cell).read()).toEqual({ entries: [], rejects: matching(message) });
  });
});

describe("a sheet", () => {
  it("may have titles, gaps, other columns with errors, and notes beside it", async () => {
    const error = { v: "#REF!", t: "e" };
    const rows = [
      ["Staff"],
      [],
      [undefined, " name", "Pay", "id"],
      [undefined, "Ana", error, "1", "note"],
      [],
      [undefined, undefined, undefined, { v: 2 }],
    ];
    expect(await namesIn(book({ Staff: rows }))).toEqual({ 1: ["Ana"], 2: undefined });
  });

  it("may have prefixes, and cells with no place", async () => {
    const parts = workbookParts({ Staff: STAFF });
    parts[SHEET] = parts[SHEET].replace(/<(\/?)/g, "<$1x:").replace(/ r="\w+"/g, "");
    expect(await namesIn(source(zipped(parts)))).toEqual({ 1: ["Ana"] });
  });

  it("is the one that shows the columns, or the one that is named", async () => {
    const sheets = { Notes: [["ID"]], Staff: STAFF, Old: [HEADER, ["2", "Bo"]] };
    expect(await namesIn(book(sheets, { hidden: ["Old"] }))).toEqual({ 1: ["Ana"] });
    expect(await namesIn(book(sheets, {}, { sheet: "old" }))).toEqual({ 2: ["Bo"] });
    await expect(book(sheets).read()).rejects.toThrow(/more than one sheet.* "Staff" or "Old"/);
    await expect(book(sheets, {}, { sheet: "New" }).read()).rejects.toThrow(/no sheet "New"/);
    await expect(book(sheets, {}, { sheet: "Notes" }).read()).rejects.toThrow(/no column "Name"/);
  });

  it("is read from S3, over many pages", async () => {
    const rows = Array.from({ length: 2000 }, (_, id) => [{ v: id }, `Zoë ${id}`]);
    await s3.putObject("acme", "hr.xlsx", zipped(workbookParts({ Staff: [HEADER, ...rows] })));
    const person = { anchor: "ID", project: true, import: copies("Name") };
    const site = await objectSite({ kind: "xlsx", path: "s3://acme/hr.xlsx", objects: { person } });
    expect(Object.values(await namesIn(site)).flat()).toEqual(rows.map(([, name]) => name));
  });
});

describe("a file that is no sound workbook", () => {
  const parts = workbookParts({ Staff: STAFF });
  const withSheet = (edit, sizes) => zipped({ ...parts, [SHEET]: edit(parts[SHEET]) }, sizes);
  const padded = (xml) => xml + " ".repeat(6_000_000);

  it.each([
    [
      "an .xls",
      () => Buffer.from("d0cf11e0a1b11ae1", "hex"),
      /old .xls workbook, or has a password/,
    ],
    ["text", () => "ID,Name\n", /not an .xlsx workbook.*`kind: csv`/],
    ["another zip", () => zipped({ "content.xml": "<a/>" }), /a zip file, but not/],
    ["empty", () => "", /cut short/],
    ["cut short", () => zipped(parts).subarray(0, -30), /cut short/],
    ["cut short inside", () => withSheet((xml) => xml.split("</sheetData>")[0]), /damaged/],
    ["a zip bomb", () => withSheet(padded), /unpacks \d+ bytes to 6 MB/],
    ["a zip bomb that hides its size", () => withSheet(padded, { [SHEET]: 999 }), /too many bytes/],
    ["nested without end", () => withSheet(() => "<a>".repeat(999)), /nested too deeply/],
    [
      "made of entities",
      () => withSheet(() => '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'),
      /entity/,
    ],
  ])("fails with the cause when it is %s", async (_, content, message) => {
    await expect(source(content()).read()).rejects.toThrow(message);
  });
});
