import { Hono } from "hono";
import { expect, onTestFinished, vi } from "vitest";
import { ROLES } from "../../console/access/user.ts";
import { localDesk } from "../../console/api/local-desk.ts";
import { consoleApp } from "../../console/server.ts";
import { Background } from "../../functions/operations/background.ts";
import { employee } from "./company.js";
import { deskWith } from "./manual-joins.js";
import { account } from "./slapd.js";

export const ann = employee(1, "Ann", "Lee");
export const bo = employee(2, "Bo", "Roy", { ManagerID: "1" });
export const cy = employee(3, "Cy", "Kim");

/** Two accounts that both match this employee. */
export function twoAccounts({ EmployeeID, Email }) {
  return ["a", "b"].map((one) => account(one + EmployeeID, { mail: Email })).join("");
}

/** Asks a desk's API through the whole console, with no server. A header says who asks. */
export function apiOf(desk, log = () => {}) {
  const access = {
    origins: ["http://localhost"],
    home: "/",
    entrance: new Hono(),
    userOf: async ({ req }) => JSON.parse(req.header("x-user")) ?? undefined,
  };
  const app = consoleApp({ desk, access, assets: "none", log });

  function as(user) {
    const request = (path, body) =>
      app.request(`/api${path}`, {
        method: body === undefined ? "GET" : "POST",
        body: typeof body === "object" ? JSON.stringify(body) : body,
        headers: { "x-user": JSON.stringify(user), "content-type": "application/json" },
      });
    async function outcome(path, body) {
      const response = await request(path, body);
      return { code: response.status, ...(await response.json()) };
    }
    /** Expects success. With a body it is a POST. */
    async function ask(path, body) {
      const { code, ...answer } = await outcome(path, body);
      expect(code, answer.error).toBe(200);
      return answer;
    }
    /** The items of every page. */
    async function list(path, after) {
      const address = after
        ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ after })}`
        : path;
      const { items, next } = await ask(address);
      return next ? items.concat(await list(path, next)) : items;
    }
    const until = (path, holds) =>
      vi.waitUntil(async () => [await ask(path)].find(holds), { timeout: 30_000, interval: 20 });
    return { request, outcome, ask, list, until };
  }
  return { ...as({ name: "olga", roles: ROLES }), as };
}

/** The console of a site on this machine. `ended` waits for all that was started in it. */
export function consoleOf({ home, topology }) {
  const site = { home, topology };
  const stop = new AbortController();
  const faults = [];
  const background = new Background({
    site: () => site,
    signal: stop.signal,
    onRun: () => {},
    onFault: (_, message) => faults.push(message),
  });
  onTestFinished(async () => {
    stop.abort();
    await background.ended();
    expect(faults).toEqual([]);
  });
  const desk = localDesk(() => site, background);
  return {
    ...apiOf(desk, (fault) => faults.push(fault)),
    desk,
    stop,
    ended: () => background.ended(),
  };
}

/** An HR file feeds an LDIF file, and there has been one run. */
export async function consoleAfterRun(rows = [ann, bo], options = {}) {
  const { site, entries } = await deskWith(rows, options);
  // The console goes by the real time.
  Object.defineProperty(site, "clock", { get: Date.now });
  const { run } = await site.run();
  const api = consoleOf(site);
  const idOf = async (text) => (await api.list(`/identities?leavers=true&text=${text}`))[0].id;
  return { site, entries, run, idOf, ...api };
}
