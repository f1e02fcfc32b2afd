import { describe, expect, it, onTestFinished, vi } from "vitest";
import { consoleSettings } from "../../functions/config/schema/console.ts";
import { CLIENT, startOpenId } from "../kit/openid.js";
import { Visitor } from "../kit/visitor.js";
import { listening, PAGE } from "./listening.js";

const person = (login, groups, more) => ({
  [login]: { email: `${login}@example.test`, email_verified: true, groups, ...more },
});
const PEOPLE = {
  ...person("vi", ["staff", "audit"]),
  ...person("ops", ["idm"], { nickname: "Olive", teams: "security" }),
  ...person("abe", ["security"]),
  ...person("bo", ["idm", "managers"]),
  ...person("nell", ["staff", "IDM", "idm-fans"]),
  ...person("lone", undefined),
  ...person("mark", [], { email: "<b>mark</b>@example.test" }),
  ...person("una", ["idm"], { email_verified: false, nickname: "Una@example.test" }),
  ...person("mum", ["idm"], { email_verified: undefined }),
};
const ROLES = { viewer: "audit", operator: ["idm"], approver: ["security", "managers"] };
const CALLBACK = "/sign-in/callback";

async function team(signIn, configuration) {
  const openId = await startOpenId(PEOPLE, configuration);
  onTestFinished(openId.stop);
  const settings = { signIn: { issuer: openId.issuer, ...CLIENT, roles: ROLES, ...signIn } };
  const start = () => listening({ team: consoleSettings.parse(settings) });
  const server = await start();
  openId.register(server.origin);
  async function arrive(login, { browser = new Visitor(), path = "/", before } = {}) {
    openId.atKeyboard = login;
    return { browser, ...(await browser.open(server.origin + path, { before })) };
  }
  const me = (browser) => browser.request(`${server.origin}/api/me`);
  return { ...server, openId, start, me, arrive };
}

const cookieOf = (browser, kind) => [...browser.cookies].find(([name]) => name.includes(kind));

function later(minutes) {
  vi.setSystemTime(Date.now() + minutes * 60_000);
  onTestFinished(() => vi.useRealTimers());
}

describe("signing in", () => {
  it.each([
    ["vi", ["viewer"]],
    ["ops", ["viewer", "operator"]],
    ["abe", ["viewer", "approver"]],
    ["bo", ["viewer", "operator", "approver"]],
  ])("gives %s the roles of their groups", async (login, roles) => {
    const { arrive, me, origin } = await team();
    const { browser, address, text } = await arrive(login);

    expect([address, text]).toEqual([`${origin}/`, PAGE]);
    expect(await (await me(browser)).json()).toEqual({
      name: `${login}@example.test`,
      roles,
      canSignOut: true,
    });
  });

  it("asks for a code, with PKCE, a state and a nonce that are new each time", async () => {
    const { origin } = await team();
    const ask = async () => {
      const { headers } = await new Visitor().request(origin);
      return Object.fromEntries(new URL(headers.get("location")).searchParams);
    };
    const [first, second] = [await ask(), await ask()];

    expect(first).toMatchObject({ response_type: "code", code_challenge_method: "S256" });
    for (const key of ["code_challenge", "state", "nonce"])
      expect(first[key]).not.toBe(second[key]);
  });

  it("takes the claims that the file names, also from the ID token alone", async () => {
    const { arrive, me } = await team(
      { nameClaim: "nickname", groupsClaim: "teams" },
      {
        conformIdTokenClaims: false,
        clientAuthMethods: ["client_secret_basic"],
        features: { userinfo: { enabled: false }, devInteractions: { enabled: false } },
      },
    );
    const { browser } = await arrive("ops");

    expect(await (await me(browser)).json()).toMatchObject({
      name: "Olive",
      roles: ["viewer", "approver"],
    });
  });

  it.each([
    ["no group with a role", "nell", {}, "You have no role here"],
    ["no groups", "lone", {}, "You have no role here"],
    ["markup in their name, which stays text", "mark", {}, "You are &lt;b&gt;mark"],
    ["an unverified address", "una", {}, "Your address is not verified"],
    ["an address that nobody vouches for", "mum", {}, "Your address is not verified"],
    ["an unverified address in another claim", "una", { nameClaim: "nickname" }, "not verified"],
    ["no name", "bo", { nameClaim: "nickname" }, "Your name is missing"],
  ])("is refused to someone with %s", async (_, login, settings, words) => {
    const { arrive, me } = await team(settings);
    const { browser, status, text } = await arrive(login);

    expect([status, text]).toEqual([403, expect.stringContaining(words)]);
    expect((await me(browser)).status).toBe(401);
  });

  it("works in two tabs at once", async () => {
    const { arrive } = await team();
    const { browser, address: first } = await arrive("vi", { before: CALLBACK });
    const { address: second } = await arrive("vi", { browser, before: CALLBACK });

    expect((await browser.open(first)).text).toBe(PAGE);
    expect((await browser.open(second)).text).toBe(PAGE);
  });

  it("ends at the console, wherever the address asks to go", async () => {
    const { arrive, origin } = await team();
    const elsewhere = "next=//example.test&redirect_uri=//example.test";
    const { browser, address } = await arrive("vi", {
      path: `/sign-in?${elsewhere}`,
      before: CALLBACK,
    });

    expect(address).toMatch(origin + CALLBACK);
    expect((await browser.request(`${address}&${elsewhere}`)).headers.get("location")).toBe("/");
  });

  it.each([
    ["the person declines", undefined, {}, "access_denied"],
    ["the secret is wrong", "vi", { clientSecret: "outdated" }, "invalid_client"],
  ])("fails when %s, and logs why", async (_, login, settings, cause) => {
    const { arrive, logged } = await team(settings);

    expect((await arrive(login)).text).toContain("Sign-in failed");
    expect(logged).toEqual([expect.stringMatching(cause)]);
    expect(logged[0]).not.toContain("outdated");
  });

  it("fails while the provider is down", async () => {
    const { arrive, openId, logged } = await team();
    openId.stop();

    expect((await arrive("vi")).status).toBe(502);
    expect(logged).toEqual([expect.stringContaining("ECONNREFUSED")]);
  });
});

describe("the provider's code", () => {
  it("is good once, even with a copy of the browser's cookies", async () => {
    const { arrive, me, logged } = await team();
    const { browser, address } = await arrive("ops", { before: CALLBACK });
    const copy = browser.copy();

    expect((await browser.open(address)).text).toBe(PAGE);
    expect((await browser.open(address)).text).toContain("This sign-in has lapsed");
    expect((await copy.open(address)).status).toBe(400);
    expect((await me(copy)).status).toBe(401);
    expect(logged).toEqual([expect.stringContaining("invalid_grant")]);
  });

  it("is no good in another browser, even under that one's own state", async () => {
    const { arrive, me } = await team();
    const { address } = await arrive("ops", { before: CALLBACK });
    const other = await arrive("vi", { before: CALLBACK });
    const mixed = new URL(other.address);
    mixed.searchParams.set("code", new URL(address).searchParams.get("code"));

    expect((await other.browser.open(address)).status).toBe(400);
    expect((await other.browser.open(mixed.href)).status).toBe(400);
    expect((await me(other.browser)).status).toBe(401);
  });

  it.each(["code", "state", "iss"])("is no good with an altered %s", async (key) => {
    const { arrive, me } = await team();
    const { browser, address } = await arrive("ops", { before: CALLBACK });

    expect((await browser.open(address.replace(`${key}=`, `${key}=x`))).text).not.toBe(PAGE);
    expect((await me(browser)).status).toBe(401);
  });

  it("is no good if the provider was given another nonce", async () => {
    const { arrive, me, logged } = await team();
    const { browser, address } = await arrive("ops", { before: "/auth" });
    await browser.open(address.replace("nonce=", "nonce=x"));

    expect((await me(browser)).status).toBe(401);
    expect(logged).toEqual([expect.stringContaining("nonce")]);
  });

  it("is no good after ten minutes", async () => {
    const { arrive } = await team();
    const { browser, address } = await arrive("ops", { before: CALLBACK });
    later(11);

    expect((await browser.open(address)).text).toContain("This sign-in has lapsed");
  });
});

describe("a session", () => {
  it("cannot be given another name or role", async () => {
    const { arrive, me } = await team();
    const { browser } = await arrive("vi");
    for (const change of [
      ["viewer", "operator"],
      ["vi%40", "bo%40"],
    ]) {
      const copy = browser.copy();
      const [, cookie] = cookieOf(copy, "-session");
      cookie.value = cookie.value.replace(...change);

      expect((await me(copy)).status).toBe(401);
    }
  });

  it("lasts as long as the file says, however long the browser keeps it", async () => {
    const { arrive, me } = await team({ lasts: "5m" });
    const { browser } = await arrive("vi");
    later(4);
    expect((await me(browser)).status).toBe(200);
    later(2);
    expect((await me(browser)).status).toBe(401);
    expect((await arrive(undefined, { browser })).text).toBe(PAGE);
  });

  it("is no good at another console of the same client", async () => {
    const { arrive, start } = await team();
    const { browser } = await arrive("ops");
    const { origin } = await start();
    const [, cookie] = cookieOf(browser, "-session");
    browser.cookies.set(`rejoin${new URL(origin).port}-session`, cookie);

    expect((await browser.request(`${origin}/api/me`)).status).toBe(401);
  });

  it("does not come back by itself after signing out, once the console has another key", async () => {
    const { arrive, start, origin } = await team();
    const { browser } = await arrive("ops");
    await browser.post(`${origin}/api/sign-out`, {});
    const restarted = await start();
    const [, mark] = cookieOf(browser, "-signed-out");
    browser.cookies.set(`rejoin${new URL(restarted.origin).port}-signed-out`, mark);

    expect((await browser.open(restarted.origin)).text).toContain("You are signed out");
  });

  it("ends on signing out, and the provider asks for a login again", async () => {
    const { arrive, me, origin } = await team();
    const { browser } = await arrive("ops");
    const signOut = (headers) => browser.post(`${origin}/api/sign-out`, {}, headers);

    expect((await signOut({ origin: "https://example.test" })).status).toBe(403);
    expect((await signOut()).status).toBe(200);
    expect((await me(browser)).status).toBe(401);
    expect((await browser.open(origin)).text).toContain("You are signed out");
    expect((await arrive(undefined, { browser, path: "/sign-in" })).status).toBe(400);
    expect((await arrive("ops", { browser, path: "/sign-in" })).text).toBe(PAGE);
  });
});
