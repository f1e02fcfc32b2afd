import { SNS } from "@aws-sdk/client-sns";
import { SQS } from "@aws-sdk/client-sqs";
import { describe, expect, it, onTestFinished } from "vitest";
import { plan } from "../../functions/operations/plan/plan.ts";
import { ann, bo, chief, guardedOffice, needsDana } from "../kit/approvals.js";
import { awsForFile } from "../kit/aws-for-file.js";
import { serve } from "../kit/aws-service.js";
import { staff } from "../kit/company.js";

const aws = await awsForFile();

async function webhook() {
  const hook = { status: 200, messages: [] };
  const server = await serve((_request, body) => {
    if (hook.status === 200) hook.messages.push(JSON.parse(body));
    return { status: hook.status, type: "text/plain", body: "" };
  });
  onTestFinished(() => server.stop().catch(() => {}));
  return Object.assign(hook, { url: `${server.url}/t0ps3cret`, stop: server.stop });
}

async function announcingTo(announce) {
  const story = await guardedOffice([needsDana("export")]);
  story.site.file.announce = announce;
  await story.site.csv([chief(ann), bo]);
  return story;
}

describe("a waiting item", () => {
  it("is announced once, with no personal value, and not by a plan", async () => {
    const hook = await webhook();
    const { site, feed } = await announcingTo({ webhook: hook.url });
    await (await plan(site)).close();
    expect(hook.messages).toEqual([]);

    const report = await site.run();
    const [{ id, expiresAt }] = await feed();
    const approvers = [{ by: ["dana"], need: "any" }];
    expect(report.announcement).toEqual({ items: 1 });
    expect(hook.messages).toEqual([
      {
        text: "Rejoin test needs a person: 1 to approve. See rejoin inbox.",
        name: "test",
        run: report.run,
        counts: { held: 0, approval: 1, ambiguous: 0 },
        items: [
          { id, kind: "approval", connector: "directory", event: "modify", approvers, expiresAt },
        ],
        unlisted: 0,
      },
    ]);

    await feed([ann, bo]);
    await feed([chief(ann), bo]);
    expect(hook.messages).toHaveLength(2);
  });

  it("is announced later if the webhook fails, which fails no run and names no URL", async () => {
    const hook = await webhook();
    const { site } = await announcingTo({ webhook: hook.url });
    hook.status = 302;
    expect(await site.run()).toMatchObject({
      status: "attention",
      announcement: { error: "The webhook answered with status 302." },
    });
    hook.status = 200;
    site.clock += 5 * 60_000;
    expect((await site.watch("hr")).due).toBe("the last run left work");
    await site.run();
    expect(hook.messages).toHaveLength(1);

    await hook.stop();
    await site.csv([chief(ann), chief(bo)]);
    expect((await site.run()).announcement.error).toMatch(
      /^The webhook cannot be reached \(\w+\)\.$/,
    );
  });

  it("is counted in one message among very many, behind the holds", async () => {
    const hook = await webhook();
    aws.setSecret("hook", hook.url);
    const { feed } = await announcingTo({ webhook: "secretsmanager://hook", summaries: true });
    await feed([...staff(120), { ...ann, EmployeeID: "" }]);
    expect(hook.messages).toMatchObject([{ counts: { held: 1, approval: 120 }, unlisted: 21 }]);
    expect(hook.messages[0].items[0]).toMatchObject({
      hazard: "gone",
      summary: expect.stringContaining("gone from hr"),
    });
  });

  it("is published to a topic", async () => {
    const [sns, sqs] = [new SNS(aws.clientConfig.sqs), new SQS(aws.clientConfig.sqs)];
    for (const client of [sns, sqs]) onTestFinished(() => client.destroy());
    const { TopicArn } = await sns.createTopic({ Name: "waiting" });
    const { QueueUrl } = await sqs.createQueue({ QueueName: "waiting" });
    await sns.subscribe({
      TopicArn,
      Protocol: "sqs",
      Endpoint: TopicArn.replace(":sns:", ":sqs:"),
    });
    const { site } = await announcingTo({ sns: `${TopicArn}-not` });
    expect((await site.run()).announcement.error).toContain(`Cannot publish to ${TopicArn}-not`);

    site.file.announce.sns = TopicArn;
    await site.run();
    const { Messages } = await sqs.receiveMessage({ QueueUrl });
    expect(JSON.parse(JSON.parse(Messages[0].Body).Message).counts.approval).toBe(1);
  });
});

describe("the announce key", () => {
  it("is in no digest, and a URL that is refused is not repeated", async () => {
    const { site } = await guardedOffice([]);
    const load = (announce) => () => Object.assign(site.file, { announce }) && site.topology;
    const { digest } = site.topology;
    expect(load({ webhook: "https://hooks.example.test/t0ps3cret" })().digest).toBe(digest);
    for (const webhook of [
      "http://hooks.example.test/t0ps3cret",
      "https://a:t0ps3cret@example.test",
    ]) {
      expect(load({ webhook })).toThrow(/^(?!.*t0ps3cret).*use an https:\/\/ URL/s);
    }
    expect(load({})).toThrow('give either "webhook" or "sns"');
    expect(load({ sns: "waiting" })).toThrow("the ARN of a standard topic");
  });
});
