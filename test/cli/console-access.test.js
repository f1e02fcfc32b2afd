import { once } from "node:events";
import { appendFile, cp } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { awsForFile } from "../kit/aws-for-file.js";
import { serve } from "../kit/aws-service.js";
import { startCommand } from "../kit/command.js";
import { CLIENT, startOpenId } from "../kit/openid.js";
import { scratchFolder } from "../kit/site.js";
import { stackForTest } from "../kit/stack.js";
import { Visitor } from "../kit/visitor.js";

const aws = await awsForFile();

const SIGN_IN = { ...CLIENT, issuer: "https://id.example.test", roles: { operator: "idm" } };

async function addressOf({ child }) {
  onTestFinished(() => child.kill("SIGKILL"));
  const [firstLine] = String(await once(child.stdout, "data")).split("\n");
  return firstLine.match(/http:\/\/127\.0\.0\.1:\S+/)[0];
}

async function serveStarter(settings) {
  const folder = await scratchFolder();
  await cp("examples/starter", folder, { recursive: true });
  await appendFile(join(folder, "rejoin.yaml"), stringify({ console: settings }));
  return addressOf(startCommand(folder, ["serve"]));
}

async function arriveAt(address) {
  const browser = new Visitor();
  const home = (await browser.open(address)).address;
  return {
    read: async (path) => (await browser.request(`${home}api/${path}`)).json(),
    act: async (path) => (await browser.post(`${home}api/${path}`)).json(),
  };
}

it("signs people in where the file says so, and records what they do under their name", async () => {
  const ops = { email: "ops@example.test", email_verified: true, groups: ["idm"] };
  const openId = Object.assign(await startOpenId({ ops }), { atKeyboard: "ops" });
  onTestFinished(openId.stop);
  const address = await serveStarter({ signIn: { ...SIGN_IN, issuer: openId.issuer } });
  openId.register(new URL(address).origin);
  const { read, act } = await arriveAt(address);
  const { run } = await act("runs");

  expect(address).not.toContain("token");
  await expect
    .poll(() => read(`runs/${run}`), { timeout: 30_000 })
    .toMatchObject({ status: "ok", by: ops.email });
});

it("answers only under its proxy's name when it has one", async () => {
  const address = await serveStarter({ url: "https://rejoin.example.test", signIn: SIGN_IN });

  expect((await fetch(`${address}/api/me`)).status).toBe(403);
});

it("shows a stack under the caller's ARN, and starts nothing", async () => {
  const arn = "arn:aws:iam::000000000000:user/ann";
  const sts = await serve(() => ({
    type: "text/xml",
    body: `<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>${arn}</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`,
  }));
  onTestFinished(sts.stop);
  const stack = await stackForTest(aws);
  stack.env.AWS_ENDPOINT_URL_STS = sts.url;
  const command = stack.start("serve");
  const { read } = await arriveAt(await addressOf(command));

  expect((await read("me")).name).toBe(arn);
  expect((await read("runs")).items).toEqual([]);
  command.child.kill("SIGTERM");
  expect(await command.ended).toMatchObject({ status: 0, stderr: "" });
});
