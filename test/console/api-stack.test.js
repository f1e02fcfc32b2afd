import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stackDesk } from "../../console/api/stack-desk.ts";
import { doTask } from "../../functions/operations/tasks/do-task.ts";
import { acquireLease, releaseLease } from "../../functions/store/records/lease.ts";
import { apiOf } from "../kit/api.js";
import { awsForFile } from "../kit/aws-for-file.js";
import { stackForTest } from "../kit/stack.js";

const aws = await awsForFile();

describe("on a stack", () => {
  it("a run is an execution, and all else is read from the table by a desk that keeps nothing", async () => {
    const { home, runtime, deployment, stepFunctions } = await stackForTest(aws);
    vi.stubEnv("AWS_ENDPOINT_URL_SFN", stepFunctions.url);
    onTestFinished(() => vi.stubEnv("AWS_ENDPOINT_URL_SFN", undefined));
    const site = { home, topology: runtime.topology };
    const fresh = () =>
      apiOf(stackDesk(site, deployment.stateMachineArn, (id) => doTask(site, id)));

    const preview = await fresh().ask("/previews", {});
    expect((await fresh().ask(`/previews/${preview.id}`)).consequence).toContain(
      "create 5 accounts",
    );

    const epoch = await acquireLease(home, "other", Date.now(), Date.now() + 60_000);
    const { run } = await fresh().ask("/runs", {});
    // Step Functions does not show the execution at the first look.
    expect(await fresh().ask(`/runs/${run}`)).toMatchObject({ status: "waiting" });
    expect(await fresh().ask(`/runs/${run}`)).toMatchObject({ status: "waiting" });
    await releaseLease(home, epoch);
    await stepFunctions.allEnded();

    const { ask, list } = fresh();
    expect(await ask(`/runs/${run}`)).toMatchObject({ status: "ok", by: "olga", exported: 8 });
    const writes = await list(`/runs/${run}/changes?kind=write&limit=3`);
    expect(writes.filter(({ type }) => type === "add")).toHaveLength(5);
    expect((await ask("/overview")).metaverse).toEqual([{ type: "person", identities: 8 }]);
    const people = await list("/identities?limit=3");
    expect(people).toHaveLength(8);
    expect(await list(`/identities/${people[0].id}/timeline`)).not.toEqual([]);
  });
});
