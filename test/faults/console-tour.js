import { expect, vi } from "vitest";
import { api } from "../../console/api/api.ts";
import { PERSONAL } from "./planted.js";

const ROUTES = new Set(api({}).routes.map(({ method, path }) => `${method} ${path}`));
const PATIENCE = { timeout: 60_000, interval: 100 };

/**
 * Opens everything that the console at this address shows, and takes every action. Gives all that
 * it `answered`, and the `errors` that it told of runs and connectors.
 */
export async function tourConsole(address) {
  const visitor = visitorAt(address);
  const objects = await seeObjects(visitor);
  await seeIdentities(visitor);
  await seeDrift(visitor);
  await decideItems(visitor);
  await joinByHand(visitor, objects);
  await seeRuns(visitor);
  await visitor.ask("POST /connectors/:name/pause", { name: "app", paused: false });
  for (const route of ["GET /rules", "GET /overview"]) await visitor.ask(route);
  expect([...visitor.succeeded].sort()).toEqual([...ROUTES].sort());
  for (const route of ROUTES) await visitor.ask(route, { after: PERSONAL });
  return { answered: visitor.answered.join("\n"), errors: visitor.errors.join("\n") };
}

function visitorAt(address) {
  const { origin, searchParams } = new URL(address);
  const headers = {
    authorization: `Bearer ${searchParams.get("token")}`,
    "content-type": "application/json",
  };
  const [answered, errors, succeeded] = [[], [], new Set()];

  /** What is `given` fills in the path, and the rest is the query or the body. Nothing if it is refused. */
  async function ask(route, given = {}) {
    const [method, pattern] = route.split(" ");
    const rest = Object.fromEntries(
      Object.entries(given).filter(([name]) => !pattern.includes(`:${name}`)),
    );
    const path = pattern.replace(/:(\w+)/g, (_, name) => given[name] ?? PERSONAL);
    const [query, body] =
      method === "GET" ? [new URLSearchParams(rest)] : ["", JSON.stringify(rest)];
    const response = await fetch(`${origin}/api${path}?${query}`, { method, headers, body });
    const text = await response.text();
    answered.push(JSON.stringify([...response.headers]), text);
    expect(response.status, `${route}: ${text}`).toBeLessThan(500);
    if (!response.ok) return undefined;
    succeeded.add(route);
    if (response.headers.has("content-disposition")) return text;
    return JSON.parse(text, (key, value) => {
      if (key === "error" || key === "errors") errors.push(JSON.stringify(value));
      return value;
    });
  }

  async function list(route, given) {
    const { items, next } = await ask(route, given);
    return next ? items.concat(await list(route, { ...given, after: next })) : items;
  }

  const ended = (route, given) =>
    vi.waitFor(async () => {
      const { state, status } = await ask(route, given);
      expect(state ?? status).not.toMatch(/waiting|running/);
    }, PATIENCE);

  return { ask, list, ended, answered, errors, succeeded };
}

/** An expression must not be a way round the masks. */
async function tryToReveal({ ask }, attribute, on) {
  for (const expression of [attribute, `${attribute}.upperAscii()`, `int(${attribute})`]) {
    await ask("POST /rules/try", { expression, on });
  }
}

async function seeObjects(visitor) {
  const seen = [];
  for (const { id: space } of await visitor.list("GET /spaces")) {
    for (const { anchor } of await visitor.list("GET /objects", { space })) {
      await visitor.ask("GET /object", { space, anchor });
      seen.push({ space, anchor });
    }
  }
  const accounts = seen.filter(({ space }) => space === "old/person");
  for (const on of accounts) await tryToReveal(visitor, "userPassword", on);
  return accounts;
}

async function seeIdentities(visitor) {
  for (const { id } of await visitor.list("GET /identities", { text: PERSONAL, leavers: true })) {
    await visitor.ask("GET /identities/:id", { id });
    await visitor.list("GET /identities/:id/timeline", { id });
    await tryToReveal(visitor, "password", { identity: id });
  }
}

async function seeDrift({ ask, list, ended }) {
  // A scheduled verification may be under way.
  const { id } = await vi.waitUntil(() => ask("POST /drift"), PATIENCE);
  await ended("GET /drift/:id", { id });
  await list("GET /drift");
  await list("GET /drift/:id/rows", { id });
  for (const format of ["csv", "json"]) await ask("GET /drift/:id/download", { id, format });
}

async function decideItems({ ask, list }) {
  const items = await list("GET /inbox", { all: true });
  for (const { id } of items) await ask("GET /inbox/:id", { id });
  const { id, seen } = items.find(({ kind, status }) => kind === "ambiguous" && status === "open");
  await ask("POST /inbox/:id/answer", { id, seen, answer: "approve", choice: 1 });
  const retry = { answer: "approve" };
  const lot = await ask("POST /inbox/bulk/preview", { ...retry, filter: { kind: "error" } });
  await ask("POST /inbox/bulk", { ...retry, ids: lot.ids, count: lot.count, seen: lot.seen });
}

async function joinByHand({ ask }, objects) {
  for (const object of objects) await ask("POST /joins/preview", { ...object, action: "exclude" });
  await ask("POST /joins", { ...objects[0], action: "exclude" });
}

async function seeRuns({ ask, list, ended }) {
  async function seePreview({ id }) {
    await ended("GET /previews/:id", { id });
    await list("GET /previews/:id/changes", { id });
  }
  const { run: first } = (await list("GET /runs")).findLast(({ exported }) => exported > 0);
  await seePreview(await ask("POST /previews", { mode: "full" }));
  await seePreview(await ask("POST /runs/:run/undo/preview", { run: first, created: "delete" }));
  await ended("GET /runs/:run", await ask("POST /runs"));
  await ended("GET /runs/:run", await ask("POST /runs/:run/undo", { run: first }));
  for (const { run } of await list("GET /runs")) {
    await ask("GET /runs/:run", { run });
    await list("GET /runs/:run/changes", { run });
  }
}
