import { once } from "node:events";
import { get, Server } from "node:http";
import { describe, expect, it, vi } from "vitest";
import { listen } from "../../console/listen.ts";
import { Visitor } from "../kit/visitor.js";
import { listening, PAGE } from "./listening.js";

async function served(parts) {
  const server = await listening({ person: "ann" }, parts);
  const token = new URL(server.address).searchParams.get("token");
  return { ...server, token, bearer: { authorization: `Bearer ${token}` } };
}

/** `fetch` would put in the true Host. */
async function statusOf(url, headers) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

describe("the printed address", () => {
  it("takes a browser to the app, as the one person with every role, and drops the token", async () => {
    const { address, token } = await served();
    const browser = new Visitor();
    const home = await browser.open(address);

    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{32}$/);
    expect(home).toMatchObject({ status: 200, text: PAGE });
    expect(home.address).not.toContain(token);
    expect((await browser.open(`${home.address}app.js`)).status).toBe(200);
    expect(await (await browser.request(`${home.address}api/me`)).json()).toEqual({
      name: "ann",
      roles: ["viewer", "operator", "approver"],
      canSignOut: false,
    });
  });

  it("stays good, also for a client that keeps no cookies", async () => {
    const { address } = await served();
    await new Visitor().open(address);

    expect((await new Visitor().open(address)).text).toBe(PAGE);
    expect(await (await fetch(address)).text()).toBe(PAGE);
  });

  it("sets a cookie that neither scripts nor programs on other ports get", async () => {
    const { address, origin, token } = await served();
    const { headers } = await new Visitor().request(address);
    const home = headers.get("location");

    expect(home).toMatch(/^\/[\da-f]{32}\/$/);
    expect(headers.get("set-cookie")).toContain(`; Path=${home}; HttpOnly; SameSite=Lax`);
    expect(headers.get("set-cookie")).not.toContain(token);
    expect((await new Visitor().open(origin + home)).status).toBe(401);
    expect((await fetch(`${origin}${home}api/me`)).status).toBe(401);
  });

  it("gives a script its bearer token, which no other start accepts", async () => {
    const [one, other] = [await served(), await served()];

    expect(await statusOf(`${one.origin}/api/me`, one.bearer)).toBe(200);
    expect(await statusOf(`${other.origin}/api/me`, one.bearer)).toBe(401);
  });

  it.each(["/", "/?token=", "/?token=guess"])("is asked for at %s", async (path) => {
    const { origin } = await served();
    const browser = new Visitor();

    expect(await browser.open(origin + path)).toMatchObject({
      status: 401,
      text: expect.stringContaining("Use the printed address"),
    });
    expect(browser.cookies.size).toBe(0);
  });
});

describe("the guards", () => {
  it("refuse a foreign Host or Origin, even with the token and on a GET", async () => {
    const { origin, address, bearer } = await served();
    const { port } = new URL(origin);
    const me = (headers) => statusOf(`${origin}/api/me`, { ...bearer, ...headers });

    expect(await me({ origin })).toBe(200);
    expect(await me({ host: `localhost:${port}` })).toBe(200);
    for (const host of [`example.test:${port}`, "127.0.0.1:1", `localhost.example.test:${port}`]) {
      expect(await me({ host })).toBe(403);
      expect(await statusOf(address, { host })).toBe(403);
    }
    for (const foreign of ["https://example.test", "http://127.0.0.1:1", "null"]) {
      expect(await me({ origin: foreign })).toBe(403);
    }
  });

  it("keep the API from other pages, and let a link open the app", async () => {
    const { origin, address, bearer } = await served();
    const from = (site) => ({ ...bearer, "sec-fetch-site": site });

    expect(await statusOf(`${origin}/api/me`, from("same-origin"))).toBe(200);
    expect(await statusOf(`${origin}/api/me`, from("same-site"))).toBe(403);
    expect(await statusOf(`${origin}/api/me`, from("cross-site"))).toBe(403);
    expect(await statusOf(address, from("cross-site"))).toBe(200);
  });

  it("take only JSON, and not too much of it", async () => {
    const { origin, bearer } = await served();
    const post = (body, headers) =>
      new Visitor().post(`${origin}/api/sign-out`, body, { ...bearer, ...headers });

    expect((await post({}, { "content-type": "text/plain" })).status).toBe(415);
    expect((await post("x".repeat(1_000_000))).status).toBe(413);
    expect(await (await post({})).json()).toEqual({ error: "A token is good until serve stops." });
  });

  it.each(["/", "/app.js", "/notice.css", "/api/me", "/nothing"])(
    "give %s a strict policy, with or without a login",
    async (path) => {
      const { origin, bearer } = await served();
      for (const headers of [{}, bearer, { origin: "https://example.test" }]) {
        const given = Object.fromEntries((await fetch(origin + path, { headers })).headers);

        expect(given).toMatchObject({
          "cache-control": "no-store",
          "referrer-policy": "no-referrer",
          "x-content-type-options": "nosniff",
          "x-frame-options": "DENY",
        });
        expect(given["content-security-policy"]).toMatch(
          /^default-src 'none'; script-src 'self'; style-src 'self';.* frame-ancestors 'none'/,
        );
        expect(given["content-security-policy"]).not.toContain("unsafe");
      }
    },
  );

  it("keep an unforeseen fault for the log", async () => {
    const site = () => {
      throw new TypeError("Something inside");
    };
    const { origin, bearer, logged } = await served({ desk: { site } });
    const response = await fetch(`${origin}/api/overview`, { headers: bearer });

    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain("inside");
    expect(logged).toEqual([expect.stringContaining("Something inside")]);
  });

  it.each(["/missing.js", "/index.html", "/..%2Fapp.js", "/api/nothing"])(
    "find nothing at %s",
    async (path) => {
      const { origin, bearer } = await served();
      const response = await fetch(origin + path, { headers: bearer });

      expect(response.status).toBe(404);
      expect(await response.json()).toEqual({ error: "There is nothing at this address." });
    },
  );
});

describe("listening beyond loopback", () => {
  const team = (url) => ({ team: { url, signIn: {} } });

  /** No socket is bound, even if the guard fails. */
  function tryToListen(host, audience) {
    const binding = vi.spyOn(Server.prototype, "listen").mockImplementation(() => {
      throw new Error("It would have listened");
    });
    return listen({ host, port: 0, audience }).finally(() => binding.mockRestore());
  }

  it.each(["0.0.0.0", "::", "", "192.0.2.1", "127.example.test"])(
    "on %j is refused without sign-in",
    async (host) => {
      await expect(tryToListen(host, { person: "ann" })).rejects.toThrow(/only on loopback/);
    },
  );

  it("also takes an https address", async () => {
    const tryWith = (url) => expect(tryToListen("0.0.0.0", team(url))).rejects;

    await tryWith(undefined).toThrow(/TLS/);
    await tryWith("http://localhost:8080").toThrow(/TLS/);
    await tryWith("https://example.test").toThrow("It would have listened");
  });
});
