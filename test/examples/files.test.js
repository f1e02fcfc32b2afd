import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { recordedRun, runToRest } from "../kit/at-rest.js";
import { exampleSite } from "../kit/example-site.js";

describe("the example of files as people save them", () => {
  it("joins four kinds of file, writes two, and lets nobody go from a cut one", async () => {
    const { site } = await exampleSite("files");
    const linesOf = async (name) => (await site.read(name)).trimEnd().split(/\r?\n/);
    await runToRest(site);
    expect((await linesOf("payroll.txt")).sort()).toEqual([
      "0007  Ann Lee             20150301     ",
      "0042  Zoë Müller          20190902  311",
      "1003  Chidi Okafor        20210111     ",
      "END5",
      "Z-01  Jörg Weiß           20250203   87",
      "Z-02  Reyes, Ana          20250301     ",
    ]);
    const book = await linesOf("phonebook.csv");
    expect(book.slice(0, 3)).toEqual([
      "\uFEFFPhone book;;;",
      "Name;Phone;Notes;ID",
      "Chidi Okafor;'0301234;Not on Fridays;1003",
    ]);
    expect(book).toContain("Ann Lee;'+1 555 0100 / +1 555 0101;;'0007");

    const whole = await readFile(join(site.folder, "agency.csv"), "latin1");
    const cut = whole.slice(0, whole.indexOf("Z-02"));
    await site.write("agency.csv", Buffer.from(cut, "latin1"));
    expect(await recordedRun(site)).toMatchObject({ status: "failed", writes: [] });

    await site.write("agency.csv", Buffer.from(`${cut}Anzahl;1\r\n`, "latin1"));
    expect(await runToRest(site)).toMatchObject({ identities: { deleted: 1 } });
    expect((await linesOf("payroll.txt")).at(-1)).toBe("END4");
  });
});
