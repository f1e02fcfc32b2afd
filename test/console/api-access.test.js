import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { ROLES } from "../../console/access/user.ts";
import { api } from "../../console/api/api.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { ann, apiOf, bo, consoleAfterRun, cy, twoAccounts } from "../kit/api.js";
import { all } from "../kit/site.js";

const ROUTES = [...new Set(api({}).routes.map(({ method, path }) => `${method} ${path}`))];
const OPERATORS = ["operator"];

/** A site that has some of everything, and for each route a request that is good and who may make it. */
async function everyRoute() {
  const office = await consoleAfterRun([ann, bo, cy], { existing: twoAccounts(cy) });
  const { ask, run, idOf, ended } = office;
  const [id, preview, drift] = [
    await idOf("ann"),
    await ask("/previews", {}),
    await ask("/drift", {}),
  ];
  await ended();
  const [item] = (await ask("/inbox")).items;
  const lot = { answer: "reject", ids: [item.id] };
  const { count, seen } = await ask("/inbox/bulk/preview", lot);
  const { wish } = item.joins[0];
  const requests = {
    "GET /overview": [],
    "GET /runs": [],
    "GET /runs/:run": [`/runs/${run}`],
    "GET /runs/:run/changes": [`/runs/${run}/changes`],
    "GET /previews/:id": [`/previews/${preview.id}`],
    "GET /previews/:id/changes": [`/previews/${preview.id}/changes`],
    "GET /identities": [],
    "GET /identities/:id": [`/identities/${id}`],
    "GET /identities/:id/timeline": [`/identities/${id}/timeline`],
    "GET /spaces": [],
    "GET /objects": ["/objects?space=hr/person"],
    "GET /object": ["/object?space=hr/person&anchor=1"],
    "GET /inbox": [],
    "GET /inbox/:id": [`/inbox/${item.id}`],
    "GET /drift": [],
    "GET /drift/:id": [`/drift/${drift.id}`],
    "GET /drift/:id/rows": [`/drift/${drift.id}/rows`],
    "GET /drift/:id/download": [`/drift/${drift.id}/download?format=csv`],
    "GET /rules": [],
    "POST /rules/try": [undefined, { expression: "sn", on: { identity: id } }],
    "POST /inbox/bulk/preview": [undefined, lot, ["operator", "approver"]],
    "POST /inbox/bulk": [undefined, { ...lot, count, seen }, OPERATORS],
    "POST /inbox/:id/answer": [
      `/inbox/${item.id}/answer`,
      { answer: "reject", seen: item.seen },
      OPERATORS,
    ],
    "POST /joins/preview": [undefined, wish, OPERATORS],
    "POST /joins": [undefined, wish, OPERATORS],
    "POST /connectors/:name/pause": ["/connectors/hr/pause", { paused: false }, OPERATORS],
    "POST /drift": [undefined, {}, OPERATORS],
    "POST /previews": [undefined, {}, OPERATORS],
    "POST /runs/:run/undo/preview": [`/runs/${run}/undo/preview`, {}, OPERATORS],
    "POST /runs/:run/undo": [`/runs/${run}/undo`, {}, OPERATORS],
    "POST /runs": [undefined, {}, OPERATORS],
  };
  const routes = Object.entries(requests).map(
    ([route, [path = route.split(" ")[1], body, roles = ROLES]]) => ({ route, path, body, roles }),
  );
  expect(Object.keys(requests).sort()).toEqual(ROUTES.toSorted());
  return { ...office, routes };
}

describe("every route", () => {
  it("serves the roles that it is for, and changes nothing for the others or with no login", async () => {
    const { site, routes, as, ended } = await everyRoute();
    const statusOf = async (user, { path, body }) => (await as(user).request(path, body)).status;
    const state = async () => JSON.stringify(await all(site.home.table.everything()));
    for (const one of routes) {
      const before = await state();
      expect(await statusOf(null, one), one.route).toBe(401);
      expect(await statusOf({ name: "nora", roles: [] }, one), one.route).toBe(403);
      for (const role of ROLES.filter((each) => !one.roles.includes(each))) {
        expect(await statusOf({ name: "nora", roles: [role] }, one), `${one.route} ${role}`).toBe(
          403,
        );
      }
      expect(await state()).toBe(before);
      for (const role of one.roles) {
        expect(await statusOf({ name: "olga", roles: [role] }, one), `${one.route} ${role}`).toBe(
          200,
        );
      }
      await ended();
    }
  });

  it("that takes a body refuses one that is no JSON, has an unknown key, or is too large", async () => {
    const { routes, outcome } = await everyRoute();
    for (const { route, path, body } of routes.filter((one) => one.body)) {
      expect(await outcome(path, "{"), route).toEqual({
        code: 400,
        error: "The body is not JSON.",
      });
      expect(await outcome(path, { ...body, by: "someone else" }), route).toMatchObject({
        code: 400,
      });
      expect(await outcome(path, " ".repeat(1_000_001)), route).toMatchObject({ code: 413 });
    }
  });

  it("is in the documentation, which has no other", async () => {
    const named = (await readFile("docs/api.md", "utf8")).matchAll(
      /^\| `((?:GET|POST) \/[^`]*)`/gm,
    );
    const documented = [...named].map(([, route]) => route);
    expect(documented.sort()).toEqual([...ROUTES, "GET /me", "POST /sign-out"].sort());
  });
});

describe("a request that is wrong", () => {
  it("gets a 4xx that says what is", async () => {
    const { outcome, run, idOf } = await consoleAfterRun();
    const cases = [
      ["/overview?hours=2", 400, "hours"],
      ["/runs?limit=1000", 400, "limit"],
      ["/runs?after=x", 400, "`next`"],
      ["/runs/none", 404, "no run none"],
      [`/runs/${run}/changes?after=0:x`, 400, "`next`"],
      ["/previews/%00", 404, "no such preview"],
      ["/identities?after=0:%00", 400, "`next`"],
      [`/identities?after=0:${"x".repeat(1500)}`, 400, "`next`"],
      ["/identities?txet=ann", 400, "txet"],
      ["/identities/ann", 404, "No identity"],
      [`/identities/${await idOf("ann")}/timeline?after=0:x`, 400, "`next`"],
      ["/objects?space=payroll", 404, "hr/person, directory/person"],
      ["/object?space=hr/person&anchor=%00", 404, "no object"],
      ["/inbox?connector=payroll", 400, "no connector payroll"],
      ["/inbox/%00", 404, "no such item"],
      ["/drift/none/download?format=csv", 404, "no such verification"],
      ["/runs", 400, "connectors", { connectors: ["payroll"] }],
      ["/runs/none/undo", 404, "no run none", {}],
      ["/connectors/payroll/pause", 400, "no connector payroll", { paused: true }],
      ["/joins", 400, "identity", { action: "link", space: "hr/person", anchor: "1" }],
    ];
    for (const [path, code, words, body] of cases) {
      expect(await outcome(path, body), path).toEqual({
        code,
        error: expect.stringContaining(words),
      });
    }
  });

  it("is told apart from a fault of ours, which reveals nothing", async () => {
    const logged = [];
    const failing = (error) => ({
      site() {
        throw error;
      },
    });
    const { outcome } = apiOf(failing(new TypeError("at /srv/state")), (line) => logged.push(line));
    expect(await outcome("/rules")).toEqual({
      code: 500,
      error: expect.not.stringContaining("srv"),
    });
    expect(logged).toEqual([expect.stringContaining("/srv/state")]);
    expect(await apiOf(failing(new RejoinError("Upgrade."))).outcome("/rules")).toEqual({
      code: 400,
      error: "Upgrade.",
    });
  });
});
