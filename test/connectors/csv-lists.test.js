import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fromText } from "../../functions/model/values.ts";
import { copies, fileSite } from "./file-site.js";
import { editing } from "./spaces.js";

function sheet(content, multiValued = { mail: ";" }) {
  const person = {
    ...{ anchor: "ID", provision: true, deprovision: "delete", multiValued },
    ...{ join: [copies("ID")], export: copies("ID", "Name", "Mail") },
  };
  return fileSite({ kind: "csv", objects: { person } }, content);
}

const add = (id, mail) => ({ type: "add", set: { id: [id], mail } });
const mailsIn = async (site) => (await site.read()).entries.map((row) => row.attributes.mail);

describe("a CSV column with several values", () => {
  it("is split, trimmed and freed of blanks and repeats, and no other is", async () => {
    const site = sheet('ID,Name,Mail\n1,A;B," a ; b;;a;"\n2,C,;\n');
    expect((await site.read()).entries.map(({ attributes }) => attributes)).toEqual([
      { id: ["1"], name: ["A;B"], mail: ["a", "b"] },
      { id: ["2"], name: ["C"] },
    ]);
  });

  it.each([
    [";", ";", '"a;b"'],
    [",", ", ", '"a, b"'],
    [",", " ", "a b"],
    [",", "\n", '"a\nb"'],
  ])("goes between delimiters %j with the separator %j", async (delimiter, mail, cell) => {
    const row = (...cells) => `${cells.join(delimiter)}\n`;
    const site = sheet(row("ID", "Name", "Mail"), { mail });
    await site.write(add("1", ["a", "b"]));
    expect(site.text()).toBe(row("ID", "Name", "Mail") + row("1", "", cell));
    expect(await mailsIn(site)).toEqual([["a", "b"]]);
  });

  it("refuses alone a value that holds the separator", async () => {
    const site = sheet(undefined, { mail: "; " });
    expect(await site.write(add("1", ["a", "b;c"]), add("2", ["a;b"]), add("3", ["a"]))).toEqual([
      { status: "refused", message: expect.stringMatching(/Mail .*"b;c".*split at ";"/) },
      { status: "refused", message: expect.stringContaining("another separator") },
      { status: "done", anchor: "3" },
    ]);
  });

  it.each([
    [["=1+1", "a", "@b"], `"'=1+1;a;'@b"`],
    [["-5", "cmd"], `"'-5;cmd"`],
    [["+1 555", "+1 556"], `"'+1 555;+1 556"`],
    [["a", "'=b"], `"a;''=b"`],
  ])("writes %j as %s, which a spreadsheet does not run", async (values, cell) => {
    const site = sheet();
    expect(await site.write(add("1", values))).toEqual([{ status: "done", anchor: "1" }]);
    expect(site.text()).toBe(`ID,Name,Mail\n1,,${cell}\n`);
    expect(await mailsIn(site)).toEqual([values]);
  });

  it("reads back any values, trimmed, or refuses them", async () => {
    const unit = fc.constantFrom(...`"',;|\n =+-@1aé`);
    const values = fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 4 }).map(fromText));
    const readsBack = async (separator, lists) => {
      const site = sheet(undefined, { mail: separator });
      const outcomes = await site.write(...lists.map((list, id) => add(`${id}`, list)));
      const { entries } = await site.read();
      for (const [id, list] of lists.entries()) {
        const read = entries.find(({ anchor }) => anchor === `${id}`);
        const trimmed = [...new Set(list.map((value) => value.trim()))].filter(Boolean);
        if (!read) expect(trimmed.join()).toContain(separator[0]);
        else expect(read.attributes.mail ?? []).toEqual(trimmed);
        if (read) expect(outcomes[id].respelled?.mail ?? list).toEqual(trimmed);
      }
    };
    const separators = fc.constantFrom(";", "||", " ", "\n");
    await fc.assert(fc.asyncProperty(separators, fc.array(values), readsBack));
  });

  it.each([
    [{ Mial: ";" }, /"Mial", which no rule uses. Did you mean "Mail"/],
    [{ id: ";" }, /an anchor has one value/],
  ])("is not %j", (multiValued, message) => {
    expect(() => sheet("", multiValued)).toThrow(message);
  });

  it.each([";", "\n"])("may hold 250,000 of them, separated by %j", async (separator) => {
    const site = sheet(undefined, { mail: separator });
    const mails = Array.from({ length: 250_000 }, (_, index) => `p${index}@example.test`);
    const [added] = await site.write(add("1", mails), add("2", ["a"]));
    const edit = { add: ["new"], remove: mails.slice(-9999) };
    expect(await site.write(editing(added, "mail", edit))).toEqual([added]);
    expect((await mailsIn(site)).map((list) => list.length)).toEqual([240_002, 1]);
  });
});
