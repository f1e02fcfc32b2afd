import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { describe, expect, onTestFinished, test } from "vitest";
import { listInbox } from "../../functions/operations/inbox.ts";
import { isThorough } from "../kit/extent.js";
import { asFunction } from "../kit/rig/site.js";
import { all } from "../kit/site.js";
import { hasSlapd } from "../kit/slapd.js";
import { sharedServer } from "../kit/sql/database.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";
import { expectNone, PERSONAL, SECRET, sightings } from "./planted.js";
import { expectEveryFailureIn, ROWS, talkativeSystems } from "./talkative-systems.js";

// In CI, the stack of rig/rules.test.js is searched in the same way.
describe.runIf(isThorough && hasSlapd && hasPostgres)("a stack", { timeout: 300_000 }, () => {
  const emptyDatabase = sharedServer(startPostgres);

  test("tells no planted value or secret, and stores and queues no secret", async () => {
    // The CDK takes seconds to load, which a skipped test should not cost.
    const { synthesize } = await import("../kit/rig/synthesize.js");
    const { deploy } = await import("../kit/rig/deploy.js");
    const systems = await talkativeSystems(await emptyDatabase());
    const { folder } = systems.site;
    const named = Object.keys(systems.secrets).map((name) => [name, `secretsmanager://${name}`]);
    const variables = {
      ...Object.fromEntries(named),
      ...{ OLD_URL: "ldaps://old.example.test", NEW_URL: "ldaps://new.example.test" },
      ...{ APP_URL: "https://app.example.test", HR_FILE: "s3://acme-hr/hr.csv" },
    };
    const topologyFile = join(folder, "rejoin.yaml");
    const assembly = synthesize(join(folder, "cdk.out"), { topologyFile, variables });
    const stack = await deploy(assembly, { variables: systems.addresses });
    onTestFinished(() => stack.stop());
    stack.concurrency = 1;
    for (const secret of Object.entries(systems.secrets)) stack.aws.setSecret(...secret);
    const sent = [];
    stack.faults.push((call, serve) => {
      if (["dynamodb", "sqs"].includes(call.service)) sent.push([call.service, call.input]);
      return serve(call);
    });
    const sentTo = (service) => JSON.stringify(sent.filter(([to]) => to === service));

    await stack.aws.putObject("acme-hr", "hr.csv", stringify(ROWS, { header: true }));
    await stack.execute({});
    await systems.changeAndSpoil();
    await stack.fire(stack.schedules.find(({ input }) => input.connector === "old"));
    const refusal = await stack.invoke("verify", {}).catch((error) => error.message);

    const { logs, payloads, template } = stack;
    const told = { logs, payloads, refusal, template: JSON.stringify(template) };
    const stores = { table: sentTo("dynamodb"), queues: sentTo("sqs") };
    expectNone(PERSONAL, told);
    expectNone(SECRET, { ...told, ...stores });

    expectEveryFailureIn(logs);
    expect(logs).toContain("CloudWatchMetrics");
    for (const text of Object.values(stores)) expect(sightings(PERSONAL, text)).not.toEqual([]);
    const inbox = await asFunction(stack, "report", (site) => all(listInbox(site)));
    expect(JSON.stringify(inbox)).toMatch(/The server answered 400.*personal7/);
  });
});
