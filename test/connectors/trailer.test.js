import { describe, expect, it } from "vitest";
import { add, flatSource, flatTarget, modify, namesIn, remove } from "./flat-site.js";

const FILES = {
  csv: [{ trailer: "END,{count}" }, "ID,Name\n1,Ana\n2,Bo\nEND,2,,\n\n"],
  jsonl: [
    { trailer: '{"count":{count}}' },
    '{"ID":1,"Name":"Ana"}\n{"ID":2,"Name":"Bo"}\n{"count":2}',
  ],
  "fixed-width": [
    { trailer: "T????{count} *.", columns: { ID: 1, Name: 3 } },
    "1Ana\r\n2Bo \r\nT20300002 ok.\r\n",
  ],
  "name-value": [{ trailer: "# end" }, "ID: 1\nName: Ana\n\nID: 2\nName: Bo\n# end\n"],
};

describe("a file with a trailer", () => {
  it.each(Object.entries(FILES))(
    "is read as %s only when it is whole",
    async (kind, [settings, text]) => {
      const cutAt = (length) => flatSource({ kind, ...settings }, text.slice(0, length));
      expect(await namesIn(cutAt(text.length))).toEqual({ 1: ["Ana"], 2: ["Bo"] });
      for (let length = 1; length < text.replace(/[\s,]+$/, "").length; length++) {
        await expect(cutAt(length).read()).rejects.toThrow(/not the trailer/);
      }
    },
  );

  it("fails when its count is not the file's, however long that is", async () => {
    const rows = Array.from({ length: 20_000 }, (_, id) => `${id},Ana\n`).join("");
    const site = flatSource(
      { kind: "csv", trailer: "{count} rows" },
      `ID,Name\n${rows}20001 rows\n`,
    );
    await expect(site.read()).rejects.toThrow(/line 20002: .* counts 20001 .* has 20000/);
  });

  it.each([
    ["csv", "ID,Name\n2,Bob\n3,Cy\n4,Di\nEND,3,,\n\n"],
    ["fixed-width", "2Bob\r\n3Cy \r\n4Di \r\nT20300003 ok.\r\n"],
    ["name-value", "ID: 2\nName: Bob\n\nID: 3\nName: Cy\n\nID: 4\nName: Di\n\n# end\n"],
  ])("keeps it last and true when written as %s", async (kind, after) => {
    const [settings, before] = FILES[kind];
    const site = flatTarget({ kind, ...settings }, before);
    await site.write(add("3", "Cy"), remove("1"), modify("2", "Bob"), add("4", "Di"), add("2"));
    expect(site.text()).toBe(after);
  });

  it("gets one when it is created", async () => {
    const site = flatTarget({ kind: "csv", trailer: "END,{count}", skipLines: 1 });
    await site.write(add("1", "Ana"));
    expect(site.text()).toBe("\nID,Name\n1,Ana\nEND,1\n");
  });
});
