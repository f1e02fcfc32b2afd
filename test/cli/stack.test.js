import { once } from "node:events";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runOnStack } from "../../functions/operations/stack/run.ts";
import { acquireLease, releaseLease } from "../../functions/store/records/lease.ts";
import { getReadState, putReadState } from "../../functions/store/records/reads.ts";
import { awsForFile } from "../kit/aws-for-file.js";
import { serveJson } from "../kit/aws-service.js";
import { commandIn } from "../kit/command.js";
import { counts, scratchFolder } from "../kit/site.js";
import { stackForTest } from "../kit/stack.js";

const aws = await awsForFile();

const FIRST_RUN = {
  status: "ok",
  identities: { projected: 8, joined: 0, reverseJoined: 3, deleted: 0 },
  connectors: { directory: { exported: counts({ added: 5, modified: 3 }) } },
};
const headerOnly = (text) => `${text.split("\n")[0]}\n`;

async function itemsIn({ table }) {
  const items = [];
  for await (const page of table.everything()) items.push(...page);
  return items;
}

function told({ child }, words) {
  let said = "";
  child.stderr.on("data", (chunk) => {
    said += chunk;
  });
  return vi.waitUntil(() => said.includes(words), 30_000);
}

describe("run --stack", () => {
  it("needs no local file, follows the run through its executions, and reports it", async () => {
    const { rejoin, read, folder, stepFunctions } = await stackForTest(aws, { historyLimit: 100 });
    const result = await rejoin("run", "--json");
    const [first, ...later] = stepFunctions.executions.values();
    expect(result).toMatchObject({ status: 0, stderr: `Started the run ${first.name}.\n` });
    expect(result.json()).toMatchObject({ ...FIRST_RUN, run: first.name });
    expect(later.length).toBeGreaterThan(1);
    expect(await read("directory.ldif")).toContain("uid: snovak2");
    expect(await readdir(folder)).toEqual([]);
  });

  it("passes its options on, and starts nothing for one that is wrong", async () => {
    const { rejoin, stepFunctions } = await stackForTest(aws);
    expect(await rejoin("run", "--connector", "payroll")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("not a run that can be done"),
    });
    await rejoin("run", "--full", "--no-provision", "--connector", "hr");
    expect([...stepFunctions.executions.values()].map(({ input }) => input)).toEqual([
      { mode: "full", provision: false, connectors: ["hr"] },
    ]);
  });

  it("ends with 1 and the report when a connector fails", async () => {
    const { rejoin, edit } = await stackForTest(aws);
    await edit("hr.csv", (text) => text.replace("EmployeeID", "Employee"));
    const result = await rejoin("run", "--json");
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("no column") });
    expect(result.json().connectors.hr.error).toContain("s3://");
  });

  it("shows the cause of an execution that fails before it has a report", async () => {
    const { rejoin, stepFunctions } = await stackForTest(aws);
    stepFunctions.beforeBegin = () => Promise.reject(new Error("The table is gone"));
    expect(await rejoin("run")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/ended without a report.*FAILED: The table is gone\n$/),
    });
  });

  it("says whom it waits for, and leaves the run going on Ctrl-C", async () => {
    const { start, rejoin, home, stepFunctions } = await stackForTest(aws);
    const epoch = await acquireLease(home, "nightly", Date.now(), Date.now() + 60_000);
    const command = start("run");
    await told(command, "Waiting for nightly");
    command.child.kill("SIGINT");
    expect(await command.ended).toMatchObject({
      status: 130,
      stderr: expect.stringMatching(/The run \S+ goes on in AWS/),
    });

    await releaseLease(home, epoch);
    await stepFunctions.allEnded();
    expect((await rejoin("runs", "--json")).json().runs).toMatchObject([{ report: FIRST_RUN }]);
  });

  it("tells a progress display which job is at work", async () => {
    const { runtime, deployment, env } = await stackForTest(aws);
    vi.stubEnv("AWS_ENDPOINT_URL_SFN", env.AWS_ENDPOINT_URL_SFN);
    const display = new EventTarget();
    const shown = once(display, "job");
    const { connect } = runtime;
    runtime.connect = (plan) => shown.then(() => connect(plan));
    const onProgress = vi.fn(() => display.dispatchEvent(new Event("job")));
    await runOnStack({ ...runtime, deployment }, {}, { onStart() {}, onWait() {}, onProgress });
    expect(onProgress.mock.calls[0][0]).toMatchObject({ step: "poll" });
  });
});

describe("plan --stack", () => {
  it("tries an edited file under the stack's variables, and changes nothing", async () => {
    const { rejoin, read, text, folder, home } = await stackForTest(aws);
    await rejoin("run");
    const before = [await itemsIn(home), await read("directory.ldif")];
    await writeFile(join(folder, "edited.yaml"), text.replace("title: title", "title: department"));

    const planned = await rejoin("plan", "--config", "edited.yaml", "--json");
    expect(planned).toMatchObject({ status: 0, stderr: "" });
    expect(planned.json().connectors.directory.exported).toEqual(counts({ modified: 8 }));
    expect((await rejoin("plan", "--json")).json().changes).toEqual([]);
    expect((await rejoin("check", "--config", "edited.yaml")).stdout).toContain("8 objects in s3:");
    expect([await itemsIn(home), await read("directory.ldif")]).toEqual(before);
  });

  it("leaves queued messages to the next run", async () => {
    const { rejoin, folder, env, home } = await stackForTest(aws);
    await rejoin("run");
    const queued = [{ attempt: "a", at: Date.now(), count: 1, staged: 0 }];
    const state = await getReadState(home.table, "hr");
    await home.table.write([putReadState("hr", { ...state, queued })]);
    const receive = vi.fn(() => ({}));
    const sqs = await serveJson({ ReceiveMessage: receive });
    onTestFinished(sqs.stop);

    const type = commandIn(folder, { env: { ...env, AWS_ENDPOINT_URL_SQS: sqs.url } });
    expect(await type("plan", "--stack", "acme")).toMatchObject({ status: 0, stderr: "" });
    expect(receive).not.toHaveBeenCalled();
  });
});

describe("an operator of a stack", () => {
  it("sees a hold and approves it", async () => {
    const { rejoin, edit } = await stackForTest(aws);
    await rejoin("run");
    await edit("hr.csv", headerOnly);
    expect(await rejoin("run")).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/ held: /),
    });
    expect((await rejoin("status", "--json")).json()).toMatchObject({ openItems: 1 });

    const [hold] = (await rejoin("inbox", "--json")).json().items;
    expect(await rejoin("approve", hold.id)).toMatchObject({ status: 0 });
    expect((await rejoin("run", "--json")).json().identities.deleted).toBe(8);
  });

  it("pauses a connector and looks at its queue", async () => {
    const { rejoin } = await stackForTest(aws);
    await rejoin("pause", "hr");
    expect((await rejoin("status", "--json")).json().connectors.hr.paused).toBe(true);
    expect((await rejoin("queue", "hr", "--json")).json()).toEqual({
      waiting: [],
      deadLetters: [],
    });
  });

  it("moves a laptop pilot in with its links, and backs it up again", async () => {
    const { rejoin, edit, folder } = await stackForTest(aws);
    const pilot = await scratchFolder();
    const local = commandIn(pilot);
    await local("init", ".");
    await local("run");
    await local("backup", "pilot.backup");
    const identities = (await local("dump")).stdout;
    const directory = await readFile(join(pilot, "directory.ldif"));
    await edit("directory.ldif", () => directory);

    expect(await rejoin("restore", join(pilot, "pilot.backup"))).toMatchObject({ status: 0 });
    expect((await rejoin("run", "--json")).json()).toMatchObject({
      identities: { projected: 0, joined: 0, reverseJoined: 0, deleted: 0 },
      connectors: { directory: { exported: counts() } },
    });
    expect((await rejoin("dump")).stdout).toBe(identities);

    expect(await rejoin("backup", "stack.backup")).toMatchObject({ status: 0 });
    await local("restore", join(folder, "stack.backup"), "--state", "again");
    expect((await local("dump", "--state", "again")).stdout).toBe(identities);
  });
});
