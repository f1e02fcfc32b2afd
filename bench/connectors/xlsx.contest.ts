import sax from "sax";
import { type Entry, openPromise } from "yauzl";
import { workbookParts, zipped } from "../../test/kit/workbook.js";
import { fileContest, NAMES } from "./files.ts";

export const contests = [
  fileContest({
    settings: { kind: "xlsx" },
    isOnlyRead: true,
    write: (people) => zipped(workbookParts({ Staff: [NAMES, ...people.map(Object.values)] })),
    parse: bareParse,
  }),
];

/** The same unzip and XML libraries, on a workbook that is known to hold only text. */
async function bareParse(path: string): Promise<number> {
  const zip = await openPromise(path, { autoClose: false });
  const parts = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) parts.set(entry.fileName, entry);
  async function scan(name: string, handlers: Partial<sax.SAXParser>): Promise<void> {
    const part = parts.get(name);
    if (!part) throw new Error(`The workbook lacks ${name}`);
    const parser = Object.assign(sax.parser(true), handlers);
    const stream = await zip.openReadStreamPromise(part);
    const decoder = new TextDecoder();
    for await (const chunk of stream) parser.write(decoder.decode(chunk, { stream: true }));
  }
  const strings: string[] = [];
  await scan("xl/strings.xml", { ontext: (text) => strings.push(text) });
  let cells: unknown[] = [];
  let rows = 0;
  await scan("xl/sheet0.xml", {
    ontext: (text) => cells.push(strings[Number(text)]),
    onclosetag(name) {
      if (name !== "row") return;
      if (cells[0]) rows++;
      cells = [];
    },
  });
  zip.close();
  return rows - 1;
}
