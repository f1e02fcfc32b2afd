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

const kind = "name-value";
const source = (content, more) => flatSource({ kind, ...more }, content);
const target = (content, more) => flatTarget({ kind, ...more }, content);

connectorContract(kind, async () => {
  const person = provisioning("uid", "cn", "sn", "title", "mail");
  const site = fileSite({ kind, escapes: true, objects: { person } }, "");
  return {
    connector: site.connector,
    plant: ({ uid, cn, sn, description }) =>
      appendFile(site.path, `description=${description}\nuid=${uid}\ncn=${cn}\nsn=${sn}\n\n`),
    descriptionOf: async (uid) =>
      new RegExp(`description=(.*)\nuid=${uid}\n`).exec(site.text())?.[1],
  };
});

describe("reading a name-value file", () => {
  it.each([
    ["colons", "ID: 007\nName: a=b\nName: c:d\n\nID: 2\n\n"],
    ["equals signs, and no last line end", "ID=007\nName=a=b\nName=c:d\n\nID=2"],
    [
      "aligned names in any case",
      "\uFEFF\r\n  id : 007\r\nNAME : a=b\r\nname : c:d\r\n \r\n\r\nName :\r\nID : 2\r\n",
    ],
    ["comments", "# Staff\n\nID: 007\n# ID: 8\nName: a=b\nName: c:d\n\n# Next\nID: 2\n"],
    [
      "a list on a line",
      "ID: 007\nName: a=b; c:d\nName: a=b\n\nID: 2\n",
      { multiValued: { Name: ";" } },
    ],
    ["another delimiter", "ID -> 007\nName -> a=b\nName->c:d\n\nID -> 2\n", { delimiter: " -> " }],
  ])("finds the same people in a file with %s", async (_, content, more) => {
    expect(await namesIn(source(content, more))).toEqual({ "007": ["a=b", "c:d"], 2: undefined });
  });

  it("rejects a record that it cannot be sure of, and reads the others", async () => {
    const site = source("ID: 1\nName: Ana\n Reyes\n\nID: 2\nID: 3\n\nName: Di\n\nID: 5\n");
    const { entries, rejects } = await site.read();
    expect(entries).toEqual([{ anchor: "5", attributes: { id: ["5"] }, line: 10 }]);
    expect(rejects).toEqual(
      matching(
        /line 1: line 3 is not a name and a value/,
        /line 5: .* 2 values for ID/,
        /line 8: the record has no ID/,
      ),
    );
    expect(await site.connector.check()).toMatch(/^1 object in .* \(none has Name\), and 3/);
  });
});

describe("writing a name-value file", () => {
  it("keeps comments, other names and the file's own style", async () => {
    const site = target(
      "# Staff\r\nID = 1\r\nNAME   = Ana\r\nNote = x\r\nname = An\r\n\r\nID = 2\r\n\r\nID = 3",
    );
    await site.write(modify("1", "Ann", "Annie"), remove("2"), modify("3", "Cy"), add("4", "Di"));
    expect(site.text().split("\r\n")).toEqual([
      ...["# Staff", "ID = 1", "NAME   = Ann", "NAME   = Annie", "Note = x", ""],
      ...["ID = 3", "Name = Cy", "", "ID = 4", "Name = Di", "", ""],
    ]);
  });

  it("refuses alone a value that would make further lines", async () => {
    const site = target();
    expect(await site.write(add("1", "a\nID: 9"), add("2", "Bo"))).toEqual([
      refused(/line end/),
      done("2"),
    ]);
    expect(site.text()).toBe("ID: 2\nName: Bo\n\n");
  });
});
