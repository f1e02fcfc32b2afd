import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commandIn } from "../kit/command.js";
import { counts, scratchFolder } from "../kit/site.js";

async function example() {
  const folder = await scratchFolder();
  const rejoin = commandIn(folder);
  expect(await rejoin("init", ".")).toMatchObject({ status: 0 });
  const read = (name) => readFile(join(folder, name), "utf8");
  const edit = async (name, change) => writeFile(join(folder, name), change(await read(name)));
  return { folder, rejoin, read, edit };
}

const SECOND_CHIDI = `
dn: uid=chidi,ou=people,dc=example,dc=com
objectClass: inetOrgPerson
uid: chidi
cn: Chidi Okafor
sn: Okafor
mail: chidi.okafor@example.com
`;

describe("init", () => {
  it("writes an example that adopts and creates accounts, and then has nothing to do", async () => {
    const { rejoin, read } = await example();
    const first = await rejoin("run", "--json");
    expect(first).toMatchObject({ status: 0, stderr: "" });
    expect(first.json()).toMatchObject({
      status: "ok",
      identities: { projected: 8, joined: 0, reverseJoined: 3, deleted: 0 },
      connectors: { directory: { exported: counts({ added: 5, modified: 3 }) } },
    });

    const directory = await read("directory.ldif");
    expect((await rejoin("run")).stdout).toMatch(/directory +no change/);
    expect(await read("directory.ldif")).toBe(directory);
  });

  it("writes an example whose logins suit accents, punctuation and a single name", async () => {
    const { rejoin, read, edit } = await example();
    await edit("hr.csv", (csv) => `${csv}1009,Élodie,O'Neill Jr,,,,,\n1010,,Sukarno,,,,,\n`);

    expect((await rejoin("run")).status).toBe(0);

    expect((await read("directory.ldif")).match(/(?<=^uid: ).*/gm)).toEqual(
      expect.arrayContaining(["eoneilljr", "sukarno"]),
    );
  });

  it("writes a first topology for a file, which passes check and run as it is", async () => {
    const { rejoin } = await example();
    expect((await rejoin("init", "mine", "--from", "hr.csv")).stdout).toMatch(/^Found 8 objects/);
    for (const command of ["check", "run"]) {
      expect(await rejoin(command, "--config", "mine/rejoin.yaml")).toMatchObject({ status: 0 });
    }
  });

  it("overwrites nothing", async () => {
    const { rejoin, read, edit } = await example();
    await edit("rejoin.yaml", () => "mine");
    expect(await rejoin("init", ".")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("exists"),
    });
    expect(await read("rejoin.yaml")).toBe("mine");
  });
});

describe("plan", () => {
  it("shows adoptions, diffs, doubts and orphans, and changes neither the target nor the state", async () => {
    const { folder, rejoin, read, edit } = await example();
    await edit("directory.ldif", (ldif) => ldif + SECOND_CHIDI);
    const directory = await read("directory.ldif");

    const { status, stdout } = await rejoin("plan");
    expect(status).toBe(2);
    expect(stdout).toMatch(/= directory uid=priya,.* for Priya Raman \(hr 1001\), by employeeId/);
    expect(stdout).toMatch(
      /~ directory uid=priya,.*\n +- title: Senior Engineer\n +\+ title: Staff Engineer/,
    );
    expect(stdout).toMatch(/ambiguous: Chidi Okafor/);
    expect(stdout).toMatch(/\? directory uid=alee,/);
    expect(await read("directory.ldif")).toBe(directory);
    expect(existsSync(join(folder, ".rejoin"))).toBe(false);
  });

  it("says what the next run then does", async () => {
    const { rejoin, edit } = await example();
    await rejoin("run");
    await edit("hr.csv", (csv) => csv.replace(/1007.*\n/, "").replace("Recruiter", ""));
    const identities = (await rejoin("dump")).stdout;

    const planned = (await rejoin("plan", "--json")).json();
    expect(planned.adopted).toEqual([]);
    expect(planned.changes).toMatchObject([
      {
        type: "modify",
        name: expect.stringContaining("snovak2"),
        attributes: { title: { before: ["Recruiter"], after: [] } },
      },
      { type: "delete", name: expect.stringContaining("zlindqvist") },
    ]);
    expect((await rejoin("dump")).stdout).toBe(identities);
    expect((await rejoin("run", "--json")).json().connectors).toEqual(planned.connectors);
  });

  it("shows a value that would steer a terminal as text", async () => {
    const { rejoin, edit } = await example();
    await edit("hr.csv", (csv) => csv.replace("Recruiter", '"\u001b[2J\u009bx\n- forged"'));
    const { stdout } = await rejoin("plan");
    expect(stdout).toContain("title: \\u001b[2J\\u009bx\\u000a- forged");
  });
});

describe("dump", () => {
  it("prints one identity a line, with a reference as an id", async () => {
    const { rejoin } = await example();
    await rejoin("run", "--state", "elsewhere");
    expect((await rejoin("dump")).stdout).toBe("");

    const lines = (await rejoin("dump", "--state", "elsewhere")).stdout.trim().split("\n");
    const byAnchor = Object.fromEntries(
      lines.map((line) => JSON.parse(line)).map((one) => [one.links.hr, one]),
    );
    expect(byAnchor[1001]).toMatchObject({
      type: "person",
      attributes: { givenName: ["Priya"], phone: ["+1 555 0199"], manager: [byAnchor[1004].id] },
      origins: { phone: "directory" },
    });
  });
});

describe("inbox, approve and reject", () => {
  it("take an ambiguous join from the run that finds it to the run that links it", async () => {
    const { rejoin, read, edit } = await example();
    await edit("directory.ldif", (ldif) => ldif + SECOND_CHIDI);
    expect(await rejoin("run")).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("Chidi Okafor"),
      stderr: "",
    });

    const [item] = (await rejoin("inbox", "--json")).json().items;
    expect(item).toMatchObject({ kind: "ambiguous", connector: "directory" });
    const [, number] = (await rejoin("inbox")).stdout.match(/(\d)\. directory uid=chidi,/);
    expect(await rejoin("approve", item.id, "--with", "7")).toMatchObject({ status: 1 });
    expect(await rejoin("approve", item.id, "--with", number)).toMatchObject({ status: 0 });
    expect((await rejoin("inbox")).stdout).toContain("Nothing needs a person");

    expect(await rejoin("run")).toMatchObject({ status: 0 });
    expect(await read("directory.ldif")).toMatch(/uid: chidi\n(.+\n)*employeeNumber: 1004/);
  });

  it("refuse an id that is not in the inbox", async () => {
    const { rejoin } = await example();
    expect(await rejoin("reject", "nonsense")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("no item"),
    });
  });
});

describe("status, runs, pause and resume", () => {
  it("show a failed poll and the history, and say by their exit status whether to look", async () => {
    const { rejoin, edit } = await example();
    await rejoin("run");
    expect(await rejoin("status")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/hr +last read/),
    });
    await edit("hr.csv", (csv) => csv.replace("Title", "Titel"));
    await rejoin("run", "--full");

    const failed = await rejoin("status", "--json");
    expect(failed.status).toBe(1);
    expect(failed.json().connectors.hr.error).toContain("Title");
    expect((await rejoin("runs", "--json")).json().runs).toMatchObject([
      { status: "failed", request: { mode: "full" } },
      { status: "ok", report: { identities: { projected: 8 } } },
    ]);

    await rejoin("pause", "hr");
    expect(await rejoin("run")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("paused"),
    });
    await rejoin("resume", "hr");
    expect(await rejoin("run")).toMatchObject({ status: 1 });
    expect((await rejoin("pause", "rh")).stderr).toContain("hr, directory");
    expect((await rejoin("queue", "hr", "--json")).json()).toEqual({
      waiting: [],
      deadLetters: [],
    });
  });
});

describe("verify", () => {
  it("reports drift as text, JSON and CSV, in which a formula stays text", async () => {
    const { rejoin, edit } = await example();
    await rejoin("run");
    await edit("directory.ldif", (ldif) => ldif.replace("title: Recruiter", "title: =1+1"));

    expect(await rejoin("verify")).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("title: expected Recruiter, found =1+1"),
    });
    expect((await rejoin("verify", "--json")).json()).toMatchObject({
      status: "drift",
      drift: [{ kind: "differs" }],
    });
    expect((await rejoin("verify", "--csv")).stdout).toContain(`dc=com",title,Recruiter,'=1+1`);
    expect((await rejoin("status", "--json")).json().verified).toMatchObject({ drifted: 1 });
  });
});

describe("backup and restore", () => {
  it("carry the state to another folder", async () => {
    const { rejoin } = await example();
    expect((await rejoin("backup", "state.gz")).stderr).toContain("no state");
    await rejoin("run");
    expect(await rejoin("backup", "state.gz")).toMatchObject({ status: 0 });
    expect((await rejoin("restore", "missing.gz", "--state", "copy")).stderr).toContain(
      "missing.gz",
    );
    expect(await rejoin("restore", "state.gz", "--state", "copy")).toMatchObject({ status: 0 });
    expect((await rejoin("dump", "--state", "copy")).stdout).toBe((await rejoin("dump")).stdout);
  });
});

describe("a failure", () => {
  it.each([
    [
      "check",
      "rejoin.yaml",
      (yaml) => yaml.replace("deprovision", "deprovison"),
      /rejoin\.yaml:\d+.*deprovision/,
    ],
    ["check", "hr.csv", (csv) => csv.replace("Title", "Titel"), /hr failed.*Title/],
    ["run", "hr.csv", (csv) => csv.replace("Title", "Titel"), /hr failed.*Title/],
    ["plan", "rejoin.yaml", (yaml) => yaml.replace("hr.csv", "gone.csv"), /gone\.csv/],
  ])(
    "of %s from a fault in %s names its cause, with no stack trace",
    async (command, file, spoil, cause) => {
      const { rejoin, edit } = await example();
      await edit(file, spoil);
      const { status, stderr, json } = await rejoin(command, "--json");
      expect({ status, reported: json().status }).toEqual({ status: 1, reported: "failed" });
      expect(stderr).toMatch(cause);
      expect(stderr).not.toMatch(/^\s+at /m);
    },
  );
});
