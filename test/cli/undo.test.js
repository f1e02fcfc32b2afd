import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { awsForFile } from "../kit/aws-for-file.js";
import { commandIn } from "../kit/command.js";
import { scratchFolder } from "../kit/site.js";
import { stackForTest } from "../kit/stack.js";

const aws = await awsForFile();

const withBadTitle = (text) => text.replace("Engineer", "Null");

describe("undo", () => {
  it("previews, restores and ends with 0, and the next run holds", async () => {
    const folder = await scratchFolder();
    const rejoin = commandIn(folder);
    const read = (name) => readFile(join(folder, name), "utf8");
    await rejoin("init", ".");
    await rejoin("run");
    await writeFile(join(folder, "hr.csv"), withBadTitle(await read("hr.csv")));
    const { run } = (await rejoin("run", "--json")).json();

    const preview = await rejoin("undo", run, "--preview");
    expect(preview.stdout).toMatch(/^To be restored\n~ directory uid=.*\n +- title: .*Null/);
    expect(await read("directory.ldif")).toContain("Null");

    const undone = await rejoin("undo", run, "--json");
    expect(undone).toMatchObject({ status: 0, stderr: "" });
    expect(undone.json()).toMatchObject({
      undone: run,
      restored: [{ connector: "directory", type: "modify" }],
      notRestored: [],
      holds: [{ kind: "held", count: 1 }],
    });
    expect(await rejoin("run")).toMatchObject({ status: 2 });
    expect(await read("directory.ldif")).not.toContain("Null");
  });

  it("is an execution on a stack, and starts none for an unknown run", async () => {
    const { rejoin, read, stepFunctions } = await stackForTest(aws);
    expect(await rejoin("undo", "yesterday")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("There is no run yesterday"),
    });
    expect(stepFunctions.executions.size).toBe(0);
    const { run } = (await rejoin("run", "--json")).json();
    expect(await read("directory.ldif")).toContain("uid: snovak2");

    const undone = await rejoin("undo", run, "--created", "delete");

    expect(undone.status).toBe(0);
    expect(await read("directory.ldif")).not.toContain("uid: snovak2");
    const { input } = [...stepFunctions.executions.values()].at(-1);
    expect(input.undo).toEqual({ run, created: "delete", by: expect.stringContaining("arn:") });
  });
});
