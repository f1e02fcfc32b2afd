import { describe, expect, it } from "vitest";
import { surveyCsv } from "../../functions/connectors/csv/survey.ts";
import { add, flatSource, flatTarget, modify, namesIn, remove } from "./flat-site.js";

const source = (content, more) => flatSource({ kind: "csv", ...more }, content);
const target = (content, more) => flatTarget({ kind: "csv", ...more }, content);

describe("a CSV file with no header", () => {
  const columns = ["Note", "id", "Name"];

  it.each([
    ["commas", 'a,1,"Reyes, Ana"\n,007,Bo\n'],
    ["semicolons, and commas in its cells", "\uFEFFa,b;1;Reyes, Ana\r\n\r\n;007;Bo\r\n"],
    ["a sep= line", "sep=^\na^1^Reyes, Ana\n^007^Bo\n"],
    ["a header after all, in another order", "Name\tID\nReyes, Ana\t1\nBo\t007\n"],
    ["a title to skip", "Staff;2030;May\n;1;Reyes, Ana\n;007;Bo\n", { skipLines: 1 }],
    ["a stated delimiter", "a,b~1~Reyes, Ana\n~007~Bo\n", { delimiter: "~" }],
  ])("is read by `columns` when it has %s", async (_, content, more) => {
    const site = source(content, { columns, ...more });
    expect(await namesIn(site)).toEqual({ 1: ["Reyes, Ana"], "007": ["Bo"] });
  });

  it.each([
    ["a,b;1;Reyes, Ana\n", columns, /both by "," and by ";". Set `delimiter`/],
    ["1,Ana\n", columns, /no row of 3 cells/],
    ["1,Ana\n", ["ID", "Nam"], /`columns` of .* no column "Name"; the nearest is "Nam"/],
  ])("fails with the cause for %j", async (content, columns, message) => {
    await expect(source(content, { columns }).read()).rejects.toThrow(message);
  });

  it("is written with none", async () => {
    const site = target(undefined, { columns, delimiter: ";" });
    await site.write(add("1", "Ana"), add("2", "Bo"));
    await site.write(modify("1", "Ann"), remove("2"), add("3", "Cy"));
    expect(site.text()).toBe(";1;Ann\n;3;Cy\n");
  });
});

describe("a CSV target", () => {
  it.each([
    ["quotes around every cell", '"ID","Name"\n"1","Ana"\n', '"ID","Name"\n"1","Ana"\n"2","Bo"\n'],
    ["quotes around its names alone", '"ID","Name"\n1,Ana\n', '"ID","Name"\n1,Ana\n2,Bo\n'],
    ["a sep= line and nothing else", "sep=;\r\n", "sep=;\r\nID;Name\r\n2;Bo\r\n"],
    ["titles and nothing else", "Staff\n", "Staff\n\nID,Name\n2,Bo\n", { skipLines: 2 }],
  ])("keeps %s", async (_, before, after, more) => {
    const site = target(before, more);
    await site.write(add("2", "Bo"));
    expect(site.text()).toBe(after);
  });

  it.each([
    [undefined, "007,'=1\n+1 555,''=1\n"],
    ["none", "007,=1\n+1 555,'=1\n"],
  ])("has fewer apostrophes with `guard: %s`", async (guard, rows) => {
    const site = target(undefined, { guard });
    await site.write(add("007", "=1"), add("+1 555", "'=1"));
    expect(site.text()).toBe(`ID,Name\n${rows}`);
    expect(await namesIn(site)).toEqual({ "007": ["=1"], "+1 555": ["'=1"] });
  });
});

describe("a survey of a CSV file", () => {
  const survey = (content, ...more) => surveyCsv(source(content).path, ...more);
  const rows = [
    ["007", "Reyes, Ana", "1,5"],
    ["2", "Lee, Bo", ""],
  ];

  it.each([
    'ID,Name,Rate\n007,"Reyes, Ana","1,5"\n2,"Lee, Bo",\n',
    '\uFEFF"Staff" list, by name, 2030\r\n\r\n ID ;Name;Rate\r\n007;Reyes, Ana;1,5\r\n;;\r\n2;Lee, Bo;',
    "sep=^\nStaff^^\nID^Name^Rate\n007^Reyes, Ana^1,5\nID^Name^Rate\n2^Lee, Bo^\n2 rows\n",
  ])("finds the columns and rows of %j", async (content) => {
    const columns = ["ID", "Name", "Rate"];
    expect(await survey(content)).toMatchObject({ columns, hasHeader: true, rows, isWhole: true });
  });

  it("says when there is no header, and when there are more rows", async () => {
    expect(await survey("007\tReyes, Ana\t1,5\n2\tLee, Bo\t\n", "utf-8", 1)).toEqual({
      columns: ["Column1", "Column2", "Column3"],
      hasHeader: false,
      delimiter: "\t",
      rows: rows.slice(0, 1),
      isWhole: false,
    });
  });
});
