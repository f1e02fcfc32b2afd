import { crc32, deflateRawSync } from "node:zlib";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const FIRST_OWN_FORMAT = 164;

/**
 * The parts of an .xlsx file, from the rows of each sheet. A cell is text, `undefined`, or
 * `{ v, t, f, format, xml }`, where `format` is a code or the number of a built-in one.
 *
 * @param {Record<string, unknown[][]>} sheets
 * @returns {Record<string, string>}
 */
export function workbookParts(sheets, { date1904 = false, hidden = [] } = {}) {
  const [strings, formats] = [new Map(), new Map([[0, 0]])];
  const numbered = (known, key) => known.get(key) ?? known.set(key, known.size).get(key);
  function cellOf(cell, column, row) {
    if (cell === undefined) return "";
    const given = typeof cell === "string" ? { t: "s", v: numbered(strings, cell) } : cell;
    const { v, t = "n", f, format = 0, xml = "" } = given;
    const place = `${String.fromCharCode(65 + column)}${row + 1}`;
    const content = (f ? `<f>${f}</f>` : "") + (v === undefined ? xml : `<v>${v}</v>`);
    return `<c r="${place}" t="${t}" s="${numbered(formats, format)}">${content}</c>`;
  }
  const rowOf = (cells, row) =>
    `<row r="${row + 1}">${each(cells, (cell, column) => cellOf(cell, column, row))}</row>`;
  const names = Object.keys(sheets);
  const tabOf = (name, index) =>
    `<sheet name="${name}" r:id="r${index}" state="${hidden.includes(name) ? "hidden" : "visible"}"/>`;
  const worksheets = names.map((name, index) => [
    `xl/sheet${index}.xml`,
    `<worksheet ${MAIN}><sheetData>${each(sheets[name], rowOf)}</sheetData></worksheet>`,
  ]);
  return {
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": relations([
      ...names.map((_, index) => ["worksheet", `sheet${index}.xml`]),
      ["sharedStrings", "/xl/strings.xml"],
      ["styles", "styles.xml"],
    ]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr date1904="${date1904}"/><sheets>${each(names, tabOf)}</sheets></workbook>`,
    "xl/strings.xml": `<sst ${MAIN}>${each(strings.keys(), (text) => `<si><t>${escaped(text)}</t></si>`)}</sst>`,
    "xl/styles.xml": styles([...formats.keys()]),
    ...Object.fromEntries(worksheets),
  };
}

/** `sizes` may state another unpacked size for a part than its own. */
export function zipped(parts, sizes = {}) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [name, text] of Object.entries(parts)) {
    const data = Buffer.from(text);
    const packed = deflateRawSync(data);
    const facts = [
      short(20, 0, 8, 0, 33),
      long(crc32(data), packed.length, sizes[name] ?? data.length),
      short(name.length, 0),
    ];
    const body = Buffer.concat([long(0x04034b50), ...facts, Buffer.from(name), packed]);
    directory.push(
      long(0x02014b50),
      short(20),
      ...facts,
      short(0, 0, 0),
      long(0, offset),
      Buffer.from(name),
    );
    bodies.push(body);
    offset += body.length;
  }
  const list = Buffer.concat(directory);
  const end = [
    long(0x06054b50),
    short(0, 0, bodies.length, bodies.length),
    long(list.length, offset),
    short(0),
  ];
  return Buffer.concat([...bodies, list, ...end]);
}

function styles(formats) {
  const idOf = (format, index) => (typeof format === "number" ? format : FIRST_OWN_FORMAT + index);
  const codeOf = (format, index) =>
    typeof format === "number"
      ? ""
      : `<numFmt numFmtId="${idOf(format, index)}" formatCode="${escaped(format)}"/>`;
  const cellStyles = each(formats, (format, index) => `<xf numFmtId="${idOf(format, index)}"/>`);
  return `<styleSheet ${MAIN}><numFmts>${each(formats, codeOf)}</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${cellStyles}</cellXfs></styleSheet>`;
}

function relations(targets) {
  const relation = ([type, target], index) =>
    `<Relationship Id="r${index}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  return `<Relationships>${each(targets, relation)}</Relationships>`;
}

const each = (items, textOf) => Array.from(items, textOf).join("");
const escaped = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const short = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer);
const long = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
