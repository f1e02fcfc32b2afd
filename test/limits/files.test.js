import { describe, expect, it } from "vitest";
import { formatEntry } from "../../functions/connectors/ldif/entry-text.ts";
import { isThorough } from "../kit/extent.js";
import { workbookParts, zipped } from "../kit/workbook.js";
import { cappedSite, people } from "./capped.js";

const MILLION = 1_000_000;
const x = (count) => "x".repeat(count);
const entry = (id, name, more = "") =>
  `dn: uid=${id},o=test\nobjectClass: person\nid: ${id}\nname: ${name}\n${more}\n`;

/** For each kind: its settings, what comes first in a file, and a person's record. */
const KINDS = {
  csv: { head: "id,name,note\n", record: (id, name, note = "") => `${id},${name},${note}\n` },
  "fixed-width": {
    settings: { columns: { id: 2, name: 4, note: 100_000 }, ragged: true },
    record: (id, name, note = "") => `${id} ${name.padEnd(4)}${note}\n`,
  },
  jsonl: { record: (id, name, note = "null") => `{"id":${id},"name":"${name}","note":${note}}\n` },
  "name-value": { record: (id, name, lines = "") => `id: ${id}\nname: ${name}\n${lines}\n` },
  ldif: { rules: { base: "o=test", objectClass: "person" }, record: entry },
};
const LISTS = { multiValued: { note: ";" } };

function textOf({ kind }, third, ...second) {
  const { head = "", record } = KINDS[kind];
  return head + record(1, "Ana") + record(2, "Bo", ...second) + record(3, third);
}

/** A source for each case, from which Ana, Bo and Cy have been read. */
async function synced(cases, caps) {
  const connectors = cases.map(({ kind, rules }, index) => {
    const { settings, rules: usual } = KINDS[kind];
    const objects = people({ ...usual, ...rules });
    return [`c${index}`, { kind, path: `c${index}`, settle: "0s", ...settings, objects }];
  });
  const site = await cappedSite(Object.fromEntries(connectors), caps);
  for (const [index, each] of cases.entries()) await site.write(`c${index}`, textOf(each, "Cy"));
  expect(await site.run()).toMatchObject({ status: "ok" });
  return site;
}

/** Bo's record gets what its case says, and Cy becomes Di. */
async function afterChange(cases, caps) {
  const site = await synced(cases, caps);
  for (const [index, each] of cases.entries()) {
    const text = textOf(each, "Di", each.note?.());
    if (each.endless) await site.writeEndless(`c${index}`, textOf(each, "Di"), each.endless);
    else await site.write(`c${index}`, each.edit?.(text) ?? text);
  }
  return { site, report: await site.cappedRun() };
}

const each = (cases, ...names) => names.flatMap((name) => cases.map(() => name));
const withDn = (dn) => (text) => text.replace("uid=2,o=test", dn);

describe("a record past a limit", () => {
  async function expectRefusedAlone(cases, caps) {
    const { site } = await afterChange(cases, caps);
    expect(await site.names()).toEqual(each(cases, "Ana", "Bo", "Di"));
    const summaries = await site.summaries();
    for (const [index, { cause }] of cases.entries()) {
      expect(summaries).toMatch(new RegExp(`1 entry of c${index} cannot be used: .*${cause}`));
    }
  }
  const past = (kind, note, cause, rules) => ({ kind, note, cause, rules });

  it("is refused alone and by name, and its person stays as they were", () =>
    expectRefusedAlone([
      past("csv", () => x(MILLION - 4), "row is longer than 1000000 characters"),
      past("fixed-width", () => x(MILLION - 5), "row is longer than 1000000 characters"),
      past("csv", () => ";".repeat(2 * MILLION), "more than 2000000 values", LISTS),
      past("csv", () => ",".repeat(100_000), "more than 100000 cells"),
      past("jsonl", () => "[".repeat(10 * MILLION), "more than 2000000 values"),
      past("jsonl", () => `"${x(65 * MILLION)}"`, "line is longer than 64000000 characters"),
      past("ldif", () => "#\n".repeat(2.1 * MILLION), "longer than 2000000 lines"),
      { kind: "ldif", edit: withDn(`uid=${x(9990)},o=test`), cause: "more than 10000 characters" },
      { kind: "ldif", edit: withDn(`${"ou=a,".repeat(100)}o=test`), cause: "more than 100 levels" },
      {
        kind: "csv",
        edit: (text) => text.replace("2,", `${x(801)},`),
        cause: "anchor is over 800 bytes",
      },
    ]));

  it
    .runIf(isThorough)
    .each([
      past("name-value", () => "#\n".repeat(2 * MILLION), "more than 2000000 lines"),
      past("name-value", () => `note: ${x(65 * MILLION)}\n`, "longer than 64000000 characters"),
      past("jsonl", () => `"${x(50 * MILLION)}"`, "values take more than 50 MB"),
      past("csv", () => x(200 * MILLION), "row is longer than 64000000 characters", LISTS),
      past("csv", () => ",".repeat(60 * MILLION), "row is longer than 1000000 characters"),
      past("fixed-width", () => x(65 * MILLION), "row is longer than 1000000 characters"),
      past("ldif", () => `note: ${x(200 * MILLION)}\n`, "longer than 160000000 characters"),
      past("ldif", () => `note: ${`${x(999)}\n `.repeat(300_000)}\n`, "160000000 characters"),
      past("ldif", () => "a:\n".repeat(10 * MILLION), "longer than 2000000 lines"),
    ])("is so in $kind, in little memory: $cause", (one) =>
    expectRefusedAlone([one], { heapMb: 450 }),
  );

  it("is so in a workbook, at a cell that no spreadsheet could hold", async () => {
    const site = await cappedSite({ hr: { kind: "xlsx", path: "hr.xlsx", objects: people() } });
    const inline = (text) => ({ t: "inlineStr", xml: `<is><t>${text}</t></is>` });
    function save(note, third) {
      const Staff = [
        ["id", "name", "note", "unused"],
        ["1", "Ana", note],
        ["2", "Bo", inline(note)],
        ["3", third, "", note],
      ];
      return site.write("hr.xlsx", zipped(workbookParts({ Staff })));
    }
    await save(x(MILLION), "Cy");
    expect(await site.run()).toMatchObject({ status: "ok" });
    await save(x(MILLION + 1), "Di");
    await (isThorough ? site.cappedRun() : site.run());
    expect(await site.summaries()).toMatch(
      /2 entries of hr.*row 2: note has over 1000000 char.*row 3/,
    );
    expect(await site.names()).toEqual(["Ana", "Bo", "Di"]);
  });
});

describe("text that shows no end of its record", () => {
  async function expectFailedReads(cases, caps) {
    const { site, report } = await afterChange(cases, caps);
    expect(await site.names()).toEqual(each(cases, "Ana", "Bo", "Cy"));
    for (const [index, { cause }] of cases.entries()) {
      expect(JSON.stringify(report)).toMatch(new RegExp(`c${index}, line \\d+: [^"]*${cause}`));
    }
  }
  const endless = (kind, limit) => ({
    kind,
    endless: limit + MILLION,
    cause: `longer than ${limit} characters`,
  });

  it("fails the read with the line and the limit, and changes nobody", () =>
    expectFailedReads([
      endless("csv", 64 * MILLION),
      {
        kind: "csv",
        note: () => `"${`${x(99)}\n`.repeat(11_000)}`,
        cause: "within 1000000 characters",
      },
      { kind: "csv", note: () => `${",".repeat(100_000)}"a"`, cause: "more than 100000 cells" },
    ]));

  it.runIf(isThorough).each([
    ...["fixed-width", "jsonl", "name-value"].map((kind) => endless(kind, 64 * MILLION)),
    endless("ldif", 160 * MILLION),
    { kind: "csv", note: () => `"${x(65 * MILLION)}"`, cause: "longer than 64000000 characters" },
    {
      kind: "ldif",
      note: () => `${"a:\n".repeat(3 * MILLION)}dn: o=test\n`,
      cause: "2000000 lines",
    },
  ])("does so in $kind that is $cause", (one) => expectFailedReads([one], { heapMb: 450 }));
});

describe("a record just under a limit", () => {
  async function expectTaken(cases, caps) {
    const { site, report } = await afterChange(cases, caps);
    expect(await site.summaries()).toBe("");
    expect(report.status).toBe("ok");
    const notes = (await site.dump()).flatMap(
      ({ attributes }) => attributes.note?.join("").length ?? [],
    );
    expect(notes.sort()).toEqual(cases.flatMap(({ length }) => length ?? []).sort());
  }

  it("is taken whole, also where its text is slow to judge", () =>
    expectTaken([
      { kind: "csv", note: () => x(MILLION - 5), length: MILLION - 5 },
      { kind: "fixed-width", note: () => x(100_000).padEnd(MILLION - 6), length: 100_000 },
      { kind: "csv", note: () => `a${"\u0301\u0316".repeat(400_000)}`, length: 800_001 },
      {
        kind: "csv",
        edit: (text) =>
          `${text.replace("id,name,note", "title,id,name,note").replace(/^(?=\d)/gm, ",")}"Total ${"1".repeat(900_000)}\n.",4,Ed,\n`,
      },
      { kind: "ldif", edit: withDn(`uid=${x(9989)},o=test`) },
      { kind: "ldif", edit: withDn(`${"ou=a,".repeat(99)}o=test`) },
      { kind: "csv", edit: (text) => `${text}${x(800)},Ed,\n` },
    ]));

  const numbers = (count) => Array.from({ length: count }, (_, index) => MILLION + index);
  it.runIf(isThorough).each([
    [
      "a value of 49.9 MB",
      { kind: "jsonl", note: () => `"${x(49.9 * MILLION)}"`, length: 49.9 * MILLION },
    ],
    [
      "the same in LDIF, folded",
      {
        kind: "ldif",
        note: () => `note: ${`${x(50)}\n `.repeat(998_000)}\n`,
        length: 49.9 * MILLION,
      },
    ],
    [
      "a list of 2,000,000",
      {
        kind: "csv",
        rules: LISTS,
        note: () => numbers(2 * MILLION).join(";"),
        length: 14 * MILLION,
      },
    ],
    [
      "an array of 1,999,990",
      { kind: "jsonl", note: () => JSON.stringify(numbers(1_999_990)), length: 7 * 1_999_990 },
    ],
    ...["name-value", "ldif"].map((kind) => [
      `1,999,990 lines of ${kind}`,
      {
        kind,
        note: () =>
          numbers(1_999_990)
            .map((n) => `note: ${n}\n`)
            .join(""),
        length: 7 * 1_999_990,
      },
    ]),
  ])("is taken whole: %s", { timeout: 600_000 }, (_, one) =>
    expectTaken([one], { heapMb: 900, memoryMb: 1536, seconds: 90 }),
  );
});

it("fails alone the export of a row or a DN that no read could use", async () => {
  const flows = {
    join: [{ name: "name" }],
    deprovision: "delete",
    export: { name: "name", note: "note" },
  };
  const site = await cappedSite({
    hr: { kind: "jsonl", path: "hr", objects: people() },
    table: {
      kind: "csv",
      path: "table",
      objects: { person: { ...flows, anchor: "name", provision: true } },
    },
    tree: {
      kind: "ldif",
      path: "tree",
      objects: { person: { ...flows, ...KINDS.ldif.rules, provision: { rdn: "note" } } },
    },
  });
  const { record } = KINDS.jsonl;
  await site.write("hr", record(1, "Ana", '"short"') + record(2, "Bo", `"${x(MILLION)}"`));
  await site.run();
  expect(await site.summaries()).toContain("would reach the limit of 1000000 characters");
  expect(await site.summaries()).toContain("its DN would have more than 10000 characters");
  expect(await site.read("table")).toBe("name,note\nAna,short\n");
  expect((await site.read("tree")).match(/^dn: .*/gm)).toEqual(["dn: note=short,o=test"]);
});

it.runIf(isThorough)(
  "leaves an LDIF file as it is rather than lose an entry that is too long",
  async () => {
    const flows = {
      join: [{ id: "id" }],
      deprovision: "delete",
      export: { uid: "id", id: "id", name: "name" },
    };
    const site = await cappedSite({
      hr: { kind: "jsonl", path: "hr", objects: people({ import: { id: "id", name: "name" } }) },
      tree: {
        kind: "ldif",
        path: "tree",
        objects: { person: { ...flows, ...KINDS.ldif.rules, provision: { rdn: "uid" } } },
      },
    });
    const { record } = KINDS.jsonl;
    const tree = entry(1, "Ana", "uid: 1\n") + entry(2, "Bo", "#\n".repeat(2.1 * MILLION));
    await site.write("tree", tree);
    await site.write("hr", record(1, "Anna") + record(2, "Bo"));
    expect((await site.cappedRun()).connectors.tree.error).toContain("longer than 2000000 lines");
    expect((await site.read("tree")) === tree).toBe(true);
  },
);

it.runIf(isThorough).each([
  ["1800000 lines", () => Array(1_800_000).fill("a")],
  ["80000000 characters", () => [x(80 * MILLION)]],
])("writes no LDIF entry of over %s", (limit, notes) => {
  const set = { objectclass: ["person"], note: notes() };
  const scope = { attributes: new Map() };
  expect(() => formatEntry(set, (name) => set[name] ?? [], scope)).toThrow(`longer than ${limit}`);
});
