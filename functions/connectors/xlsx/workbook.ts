import { posix } from "node:path";
import { RejoinError } from "../../model/errors.ts";
import type { Archive } from "./archive.ts";
import { type NumberFormat, numberFormat } from "./number-formats.ts";
import { RichText, readPart } from "./xml.ts";

export interface Worksheet {
  readonly name: string;
  readonly part: string;
  readonly isHidden: boolean;
}

/** All that the cells of a sheet refer to. */
export interface Workbook {
  readonly archive: Archive;
  readonly sheets: readonly Worksheet[];
  readonly strings: readonly string[];
  /** By the number of a cell's style. */
  readonly formats: readonly NumberFormat[];
}

interface Relation {
  readonly id?: string;
  readonly type: string;
  readonly part: string;
}

export async function readWorkbook(archive: Archive): Promise<Workbook> {
  const main = partOf("officeDocument", await relationsOf(archive, ""));
  if (!main || !/workbook[^/]*\.xml$/i.test(main)) {
    throw new RejoinError(
      `${archive.location} is a zip file, but not an .xlsx workbook. Save it as one.`,
    );
  }
  const relations = await relationsOf(archive, main);
  const sheets: Worksheet[] = [];
  let startsIn1904 = false;
  await readPart(archive, main, {
    open(element, attributes) {
      if (element === "workbookPr") startsIn1904 ||= /^(1|true)$/.test(attributes.date1904 ?? "");
      if (element !== "sheet") return;
      const [, id] = Object.entries(attributes).find(([key]) => key.endsWith(":id")) ?? [];
      const part = partOf(
        "worksheet",
        relations.filter((relation) => relation.id === id),
      );
      const { name = "", state = "visible" } = attributes;
      if (part) sheets.push({ name, part, isHidden: state !== "visible" });
    },
  });
  const strings = await readStrings(archive, partOf("sharedStrings", relations));
  const formats = await readFormats(archive, partOf("styles", relations), startsIn1904);
  return { archive, sheets, strings, formats };
}

function partOf(type: string, relations: readonly Relation[]): string | undefined {
  return relations.find((relation) => relation.type === type)?.part;
}

/** Only parts of this same file are ever opened, whatever a relation points to. */
async function relationsOf(archive: Archive, owner: string): Promise<Relation[]> {
  const { dir, base } = posix.parse(owner);
  const list = posix.join(dir, "_rels", `${base}.rels`);
  const relations: Relation[] = [];
  if (!archive.has(list)) return relations;
  await readPart(archive, list, {
    open(element, { Id: id, Type = "", Target = "" }) {
      const part = posix.resolve("/", dir, Target).slice(1);
      if (element === "Relationship") relations.push({ id, type: posix.basename(Type), part });
    },
  });
  return relations;
}

async function readStrings(archive: Archive, part: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  if (!part || !archive.has(part)) return strings;
  const rich = new RichText();
  await readPart(archive, part, {
    open: (element) => rich.open(element),
    close: (element, text) =>
      element === "si" ? strings.push(rich.take()) : rich.close(element, text),
  });
  return strings;
}

async function readFormats(archive: Archive, part: string | undefined, startsIn1904: boolean) {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let list = "";
  if (part) {
    await readPart(archive, part, {
      open(element, { numFmtId = "0", formatCode = "" }) {
        // Named styles and conditional formats have elements of the same names.
        if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(element)) list = element;
        if (element === "numFmt" && list === "numFmts") codes.set(Number(numFmtId), formatCode);
        if (element === "xf" && list === "cellXfs") ids.push(Number(numFmtId));
      },
    });
  }
  const formats = new Map(
    [...new Set(ids)].map((id) => [id, numberFormat(id, codes.get(id), startsIn1904)]),
  );
  return ids.flatMap((id) => formats.get(id) ?? []);
}
