import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Pace, retryAfterMs } from "../../functions/connectors/scim/pace.ts";
import { CredentialsRejected } from "../../functions/model/errors.ts";
import { issueCertificate } from "../kit/certificates.js";
import { numbered, onScim } from "../kit/scim/connector.js";
import { answering, reply, startFront, TOKEN } from "../kit/scim/front.js";
import { scimmyForFile } from "../kit/scim/scimmy.js";
import { startSecrets } from "../kit/secrets.js";
import { scratchFolder } from "../kit/site.js";

const server = scimmyForFile();
const adding = (count) =>
  numbered(count, (index) => ({ type: "add", set: { username: [`u${index}`] } }));

async function openFront(...settings) {
  const front = await startFront(...settings);
  onTestFinished(front.close);
  return front;
}

function fakeClock(toFake) {
  vi.useFakeTimers({ toFake });
  onTestFinished(() => vi.useRealTimers());
}

describe("a bearer token", () => {
  it("is tried once, and its rejection says what to do", async () => {
    server.token = "another";
    const error = await onScim(server)
      .read()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CredentialsRejected);
    expect(error.message).toMatch(/rejected the token \(401\).*store it where `token` points/);
    expect(server.sent()).toHaveLength(1);
  });

  it("is read again from its secret when it is rejected", async () => {
    const secrets = await startSecrets();
    onTestFinished(() => Promise.all([secrets.stop(), vi.unstubAllEnvs()]));
    vi.stubEnv("AWS_ENDPOINT_URL_SECRETS_MANAGER", secrets.url);
    vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
    vi.stubEnv("AWS_REGION", "us-east-1");
    vi.stubEnv("AWS_ACCESS_KEY_ID", "dummy");
    vi.stubEnv("AWS_SECRET_ACCESS_KEY", "dummy");
    secrets.setSecret("app", TOKEN);
    const { read } = onScim(server, { token: "secretsmanager://app" });
    await read();

    server.token = "rotated";
    secrets.setSecret("app", "rotated");
    expect(await read()).toEqual([]);
    expect(secrets.reads).toEqual(["app", "app"]);
  });

  it("may end in a line break, but not hold a space", async () => {
    expect(await onScim(server, { token: `${TOKEN}\n` }).read()).toEqual([]);
    await expect(onScim(server, { token: `Bearer ${TOKEN}` }).read()).rejects.toThrow(/alone/);
  });

  it("is in no message, even if the server quotes it", async () => {
    server.on(/^POST/, answering(400, { detail: `Bad request by ${TOKEN}` }));
    const { message } = await onScim(server).add({ userName: "ana" });
    expect(message).toBe("The server answered 400: Bad request by [token]");
  });

  it.each([301, 307])("is not taken along by a redirect (%i)", async (status) => {
    const elsewhere = await openFront((_, response) => reply(response, 200, { totalResults: 0 }));
    server.on(/Users/, answering(status, undefined, { location: elsewhere.origin }));
    await expect(onScim(server).read()).rejects.toThrow("Put the final address in `url`");
    expect(elsewhere.requests).toEqual([]);
  });

  it("goes only to a server whose certificate is trusted", async () => {
    const { certificateFile: caFile, keyFile } = await issueCertificate(await scratchFolder());
    const tls = { cert: await readFile(caFile), key: await readFile(keyFile) };
    const front = await openFront((_, response) => reply(response, 200, { totalResults: 0 }), tls);
    await expect(onScim({ url: front.origin }).read()).rejects.toThrow(/TLS.*`caFile`/);
    expect(front.requests).toEqual([]);
    expect(await onScim({ url: front.origin }, { caFile }).read()).toEqual([]);
  });
});

describe("OAuth client credentials", () => {
  async function withIssuer(more) {
    const asked = [];
    const issuer = await openFront(async (request, response) => {
      const form = Object.fromEntries(new URLSearchParams(await text(request)));
      asked.push({ ...form, authorization: request.headers.authorization });
      server.token = `issued-${asked.length}`;
      reply(response, 200, { access_token: server.token, expires_in: 3600 });
    });
    const client = { tokenUrl: `${issuer.origin}/token`, clientId: "a:b", clientSecret: "s é&" };
    return { issuer, asked, ...onScim(server, { token: undefined, ...client, ...more }) };
  }

  it("go in a header, encoded as RFC 6749 says", async () => {
    const { asked, read } = await withIssuer({ scopes: ["scim.read", "scim.write"] });
    await read();
    expect(asked).toEqual([
      {
        grant_type: "client_credentials",
        scope: "scim.read scim.write",
        authorization: `Basic ${btoa("a%3Ab:s%20%C3%A9%26")}`,
      },
    ]);
  });

  it("go in the form if the file says so", async () => {
    const { asked, read } = await withIssuer({ clientAuth: "post" });
    await read();
    expect(asked).toEqual([
      { grant_type: "client_credentials", client_id: "a:b", client_secret: "s é&" },
    ]);
  });

  it("get a new token before the old one expires", async () => {
    fakeClock(["Date"]);
    const { asked, read } = await withIssuer();
    await read();
    vi.setSystemTime(Date.now() + 3_500_000);
    await read();
    expect(asked).toHaveLength(2);
  });

  it("get one new token for all the requests that meet a 401", async () => {
    const { asked, connector } = await withIssuer();
    await connector.check();
    server.token = "revoked";
    const outcomes = await connector.write("person", adding(8));
    expect(outcomes.map(({ status }) => status)).toEqual(numbered(8, () => "done"));
    expect(asked).toHaveLength(2);
  });

  it("give up when a new token is rejected too", async () => {
    const { asked, read } = await withIssuer();
    server.on(/./, answering(401), 10);
    await expect(read()).rejects.toThrow(CredentialsRejected);
    expect(asked).toHaveLength(2);
  });

  it("are in no message when they are refused", async () => {
    const { issuer, read } = await withIssuer();
    const refusal = { error: "invalid_client", error_description: "s é& is wrong" };
    issuer.intercept = (_, response) => reply(response, 401, refusal);
    const error = await read().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CredentialsRejected);
    expect(error.message).toMatch(/gave no token \(status 401, invalid_client\)\. Check[^é]*$/);
  });
});

describe("a server that throttles", () => {
  const forAnHour = answering(429, undefined, { "retry-after": "3600" });

  it("is asked again, so that a 429 never reads as not found", async () => {
    const { id } = server.addUser({ userName: "ana" });
    const { connector, add } = onScim(server);
    for (const pattern of [/filter/, /Users\/./, /^POST/]) server.on(pattern, answering(429));
    expect(await connector.lookUp("person", [{ username: "ana" }])).toHaveLength(1);
    expect(await connector.fetch("person", [{ anchor: id }])).toHaveLength(1);
    expect(await add({ userName: "bo" })).toMatchObject({ status: "done" });
  });

  it("fails the call if it wants more than a minute, and still not as not found", async () => {
    const { id } = server.addUser({ userName: "ana" });
    const { connector, read, remove } = onScim(server);
    server.on(/Users/, forAnHour, 10);
    await expect(read()).rejects.toThrow(/busy \(429\).*`rateLimit`/);
    await expect(connector.lookUp("person", [{ username: "ana" }])).rejects.toThrow("busy");
    await expect(connector.fetch("person", [{ anchor: id }])).rejects.toThrow("busy");
    expect(await remove({ id })).toMatchObject({ status: "unknown" });
    expect(server.sent(/Users/)).toHaveLength(4);
  });

  it("may give seconds or a date", () => {
    fakeClock(["Date"]);
    vi.setSystemTime("2026-03-01T10:00:00Z");
    const headers = ["2", "Sun, 01 Mar 2026 10:00:30 GMT", "Sun, 01 Mar 2026 09:00:00 GMT", "soon"];
    expect(headers.map(retryAfterMs)).toEqual([2000, 30_000, 0, 0]);
  });

  it("has no more requests in flight than `concurrency`", async () => {
    const inFlight = { now: 0, most: 0 };
    async function count(response) {
      inFlight.most = Math.max(inFlight.most, ++inFlight.now);
      response.on("finish", () => inFlight.now--);
      await vi.waitUntil(() => inFlight.most >= 3, { interval: 1 });
    }
    server.on(/^POST/, count, 12);
    await onScim(server, { concurrency: 3 }).connector.write("person", adding(12));
    expect(inFlight.most).toBe(3);
  });
});

describe("the pace", () => {
  /** The millisecond at which each request gets its turn. */
  async function turnsOf(settings, methods, meanwhile) {
    fakeClock(["setTimeout", "performance"]);
    const pace = new Pace(settings);
    const turns = methods.map((method) => pace.turn(method).then(() => performance.now()));
    meanwhile?.(pace);
    await vi.runAllTimersAsync();
    return Promise.all(turns);
  }

  it("spreads all requests over `rateLimit`", async () => {
    expect(await turnsOf({ rateLimit: 4 }, ["GET", "POST", "GET"])).toEqual([0, 250, 500]);
  });

  it("gives Identity Center 40 reads and 25 writes a second", async () => {
    const methods = ["GET", "GET", "POST", "PATCH"];
    expect(await turnsOf({ profile: "identity-center" }, methods)).toEqual([0, 25, 0, 40]);
  });

  it("holds back those that wait when the server asks for a pause", async () => {
    const turns = await turnsOf({ rateLimit: 4 }, ["GET", "GET", "GET"], (pace) =>
      pace.pause(2000),
    );
    expect(turns.slice(1)).toEqual([2000, 2250]);
  });
});
