import { appendFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { connectorContract } from "../kit/connector-contract.js";
import { fileSite } from "./file-site.js";
import {
  add,
  done,
  flatSource,
  flatTarget,
  matching,
  modify,
  namesIn,
  provisioning,
  refused,
  remove,
} from "./flat-site.js";

const kind = "fixed-width";
const columns = { ID: { width: 3, align: "right" }, Name: 5, Remark: 2 };
const source = (content, more) => flatSource({ kind, columns, ...more }, content);
const target = (content, more) => flatTarget({ kind, columns, ...more }, content);

connectorContract(kind, async () => {
  const columns = { description: 10, uid: 20, cn: 30, sn: 10, mail: 20, title: 1000 };
  const person = {
    ...provisioning("uid", "cn", "sn", "title", "mail"),
    multiValued: { mail: ";" },
  };
  const site = fileSite({ kind, columns, escapes: true, objects: { person } }, "");
  const lineOf = (values) =>
    Object.entries(columns).map(([name, width]) => (values[name] ?? "").padEnd(width));
  return {
    connector: site.connector,
    many: 200,
    plant: (values) => appendFile(site.path, `${lineOf(values).join("")}\n`),
    descriptionOf: async (uid) => new RegExp(`^(.{10})${uid} `, "m").exec(site.text())?.[1].trim(),
  };
});

describe("reading a fixed-width file", () => {
  const CLEAN = "  1Zoë🙂 ab\n007Bo     \n";

  it.each([
    ["nothing unusual", CLEAN],
    ["a byte order mark, CRLF and blank lines", `\uFEFF${CLEAN.replaceAll("\n", "\r\n\r\n")}`],
    ["headings and a rule", `ID name RE\n-- ---- --\n${CLEAN}`],
    ["spaces past the last column", CLEAN.replace("ab", "ab  ")],
    ["titles", `Staff\n2030\n${CLEAN}`, { skipLines: 2 }],
    ["no spaces at the ends of lines", "  1Zoë🙂\n007Bo", { ragged: true }],
    [
      "widths in bytes",
      "  1Zoë🙂a\n007Bo       \n",
      { widthsIn: "bytes", columns: { ID: 3, Name: 8, Note: 1 } },
    ],
  ])("finds the same people in a file with %s", async (_, content, more) => {
    expect(await namesIn(source(content, more))).toEqual({ 1: ["Zoë🙂"], "007": ["Bo"] });
  });

  it("rejects a line whose columns cannot be trusted", async () => {
    const { entries, rejects } = await source(
      "Staff\n  1Zoë ab\n  2Roberta ab\n   Cy     \n",
    ).read();
    expect(entries).toEqual([]);
    expect(rejects).toEqual(
      matching(
        /line 1: .* 5 characters .* 10.*`ragged: true`.*`skipLines`/,
        /line 2: .*`widthsIn: bytes`/,
        /line 3: .* 13 characters/,
        /line 4: .* no ID/,
      ),
    );
    const split = await source("  1Chloëa\n", { widthsIn: "bytes" }).read();
    expect(split.rejects).toEqual(matching(/ends inside a character/));
  });

  it("takes a backslash as it is", async () => {
    expect(await namesIn(source("  1AD\\ni  \n"))).toEqual({ 1: ["AD\\ni"] });
  });
});

describe("writing a fixed-width file", () => {
  it("pads new cells, and leaves all others as they were", async () => {
    const site = target("1  Ana   x\r\n  2Bo   y \r\n");
    await site.write(modify("1", "Zoë🙂"), remove("2"), add("30", "=1"));
    expect(site.text()).toBe("1  Zoë🙂  x\r\n 30=1     \r\n");
  });

  it("refuses alone a value that does not fit, and cuts none", async () => {
    const site = target();
    expect(
      await site.write(add("1", "Robert"), add("1000"), add("2", "a\nb"), add("3", "Chloë")),
    ).toEqual([
      refused(/Name has 6 characters, but its column holds 5/),
      refused(/ID has 4/),
      refused(/line end.*`escapes: true`/),
      done("3"),
    ]);
    expect(site.text()).toBe("  3Chloë  \n");
    expect(await target("", { widthsIn: "bytes" }).write(add("3", "Chloë"))).toEqual([
      refused(/6 bytes/),
    ]);
  });
});
