import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validations } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { AwsSolutionsChecks } from "cdk-nag";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { serve } from "../kit/aws-service.js";
import { CLIENT, startOpenId } from "../kit/openid.js";
import { jsonAnswer } from "../kit/rig/calls.js";
import { deploy } from "../kit/rig/deploy.js";
import { REGION } from "../kit/rig/template.js";
import { Visitor } from "../kit/visitor.js";
import { exampleStack } from "./stack.js";

const URL_ID = "abcdefgh";
const ORIGIN = `https://${URL_ID}.lambda-url.${REGION}.on.aws`;
const SIGN_IN = {
  issuer: "https://id.example.test",
  clientId: CLIENT.clientId,
  clientSecret: "ssm://rejoin/console",
  roles: { operator: "idm" },
};

let built;

beforeAll(() => {
  built = exampleStack({
    edit(connectors, file) {
      delete connectors.directory;
      // The construct refuses a provider on loopback, so the rig changes this variable afterwards.
      file.console = { signIn: { ...SIGN_IN, issuer: `\${ISSUER}` } };
    },
    props: (stack) => ({
      console: true,
      variables: { ISSUER: SIGN_IN.issuer },
      vpc: new Vpc(stack, "Vpc", { flowLogs: { All: {} } }),
    }),
    extend: ({ app }) => Validations.of(app).addPlugins(new AwsSolutionsChecks(app)),
  });
});

describe("the template", () => {
  const actionsOf = (name) => [
    ...new Set(built.rightsOf(built.roleOf(name)).map((right) => right.split(" ")[0])),
  ];

  it.each([
    [undefined, /never deployed without sign-in/],
    [{ signIn: { ...SIGN_IN, clientSecret: "typed in" } }, /a secret cannot be deployed/],
    [{ signIn: { ...SIGN_IN, issuer: "http://127.0.0.1:9000" } }, /on loopback/],
    [{ signIn: SIGN_IN, url: "https://example.test" }, /at its function's URL/],
  ])("is refused with the console %j", (settings, message) => {
    const edit = (_, file) => Object.assign(file, { console: settings });

    expect(() => exampleStack({ edit, props: () => ({ console: true }) })).toThrow(message);
  });

  it("passes CDK's validation and cdk-nag, and has no circle", () => {
    const report = JSON.parse(readFileSync(join(built.outdir, "validation-report.json")));

    expect(report.pluginReports.flatMap(({ violations }) => violations)).toEqual([]);
    expect(built.messages).toEqual([]);
    expect(() => Template.fromJSON(built.template)).not.toThrow();
  });

  it("gives one function an address, and keeps that one from the connected systems", () => {
    const [front, task] = ["Console", "ConsoleTask"].map(built.functionNamed);
    const urls = built.resources("Lambda::Url");

    expect(urls.map(({ Properties }) => Properties.TargetFunctionArn)).toEqual([front.arn]);
    expect(front.Properties.VpcConfig).toBeUndefined();
    expect(task.Properties.VpcConfig).toBeDefined();
    expect(actionsOf("Console").filter((action) => !action.startsWith("logs:"))).toEqual([
      "dynamodb:BatchGetItem",
      "dynamodb:BatchWriteItem",
      "dynamodb:PutItem",
      "dynamodb:Query",
      "lambda:InvokeFunction",
      "secretsmanager:GetSecretValue",
      "ssm:GetParameter",
      "states:DescribeExecution",
      "states:StartExecution",
    ]);
    expect(actionsOf("ConsoleTask")).toEqual(actionsOf("Verify"));
  });

  it("leaves the console out of the other functions' bundle", () => {
    const folder = built.folderOf(built.functionNamed("Export").Properties.Code);
    const scripts = readdirSync(folder).filter((name) => name.endsWith(".mjs"));

    expect(scripts.filter((name) => name.startsWith("console"))).toEqual([]);
    for (const name of scripts) {
      expect(readFileSync(join(folder, name), "utf8").includes("code_challenge")).toBe(false);
    }
  });
});

describe("the built function", () => {
  let stack;
  let browser;
  const invocations = [];

  /** Does what a function URL does. Any other address is the provider's. */
  async function throughUrl(address, init) {
    const url = new URL(address);
    if (url.origin !== ORIGIN) return fetch(address, init);
    const { cookie, ...given } = init.headers;
    const headers = { host: url.host, ...given };
    const answer = await stack.invoke("console", {
      version: "2.0",
      rawPath: url.pathname,
      rawQueryString: url.search.slice(1),
      cookies: cookie.split("; "),
      headers,
      body: init.body,
      isBase64Encoded: false,
      requestContext: {
        apiId: URL_ID,
        domainName: headers.host,
        http: { method: init.method ?? "GET" },
      },
    });
    const cookies = (answer.cookies ?? []).map((line) => ["set-cookie", line]);
    return new Response(answer.body, {
      status: answer.statusCode,
      headers: [...Object.entries(answer.headers), ...cookies],
    });
  }

  beforeAll(async () => {
    const ops = { email: "ops@example.test", email_verified: true, groups: ["idm"] };
    const openId = Object.assign(await startOpenId({ ops }), { atKeyboard: "ops" });
    openId.register(ORIGIN);
    const lambda = await serve(({ url, headers }, body) => {
      invocations.push({ url, type: headers["x-amz-invocation-type"], event: JSON.parse(body) });
      return { status: 202, type: "application/json" };
    });
    const variables = { ISSUER: openId.issuer, AWS_ENDPOINT_URL_LAMBDA: lambda.url };
    stack = await deploy(built, { variables });
    stack.aws.setParameter("/rejoin/console", CLIENT.clientSecret);
    stack.aws.setSecret(built.resources("SecretsManager::Secret")[0].arn, "as if generated");
    browser = new Visitor(throughUrl);
    await browser.open(ORIGIN);
    return () => Promise.all([stack.stop(), openId.stop(), lambda.stop()]);
  });

  it("signs people in, and has the app in its bundle", async () => {
    expect((await browser.open(ORIGIN)).text).toBe(readFileSync("dist/console/index.html", "utf8"));
    expect((await browser.request(`${ORIGIN}/app.js`)).status).toBe(200);
    expect(await (await browser.request(`${ORIGIN}/api/me`)).json()).toMatchObject({
      name: "ops@example.test",
    });
    expect(browser.cookies.has("__Host-rejoin-session")).toBe(true);
  });

  it("refuses no login, and a foreign Host", async () => {
    const headers = { host: "example.test" };

    expect((await new Visitor(throughUrl).request(`${ORIGIN}/api/overview`)).status).toBe(401);
    expect((await browser.request(`${ORIGIN}/api/overview`, { headers })).status).toBe(403);
    expect((await new Visitor(throughUrl).request(ORIGIN, { headers })).status).toBe(403);
  });

  it("reads the state and starts a run, within its rights", async () => {
    const started = vi.fn(() => jsonAnswer({ executionArn: "arn", startDate: 0 }));
    stack.faults = [(call, next) => (call.operation === "StartExecution" ? started : next)(call)];
    const { run } = await (await browser.post(`${ORIGIN}/api/runs`, { mode: "full" })).json();

    expect(started.mock.calls[0][0].input.name).toBe(run);
    for (const page of ["overview", "runs", "identities", "spaces", "inbox", "drift", "rules"]) {
      expect((await browser.request(`${ORIGIN}/api/${page}`)).status, page).toBe(200);
    }
    await stack.ended();
  });

  it("hands a preview to the function that can read the systems", async () => {
    const people = "EmployeeID,FirstName,LastName,Email,ManagerID\n1,Ann,Lee,ann@example.test,\n";
    await stack.aws.putObject("example-hr-exports", "people.csv", people);
    const { id } = await (await browser.post(`${ORIGIN}/api/previews`)).json();
    const url = expect.stringContaining(built.functionNamed("ConsoleTask").id);

    expect(invocations).toEqual([{ url, type: "Event", event: { task: id } }]);
    await stack.invoke("console-task", invocations[0].event);
    expect(await (await browser.request(`${ORIGIN}/api/previews/${id}`)).json()).toMatchObject({
      report: { identities: { projected: 1 } },
    });
    await stack.ended();
  });
});
