import { describe, expect, it } from "vitest";
import { plan } from "../../functions/operations/plan/plan.ts";
import { runToRest } from "../kit/at-rest.js";
import { answering, hangingUp, losingTheAnswer, TOKEN } from "../kit/scim/front.js";
import { identityCenterForFile } from "../kit/scim/identity-center.js";
import { ENTERPRISE, scimmyForFile } from "../kit/scim/scimmy.js";
import { ANA, BO, hrToScim } from "../kit/scim/story.js";
import { all, openSite } from "../kit/site.js";

const server = scimmyForFile();
const center = identityCenterForFile();
const HOUR = 3_600_000;

async function company(rows, service = server, settings = {}) {
  const site = await openSite(hrToScim(service, settings));
  await site.csv(rows);
  return site;
}

describe("a SCIM target", () => {
  it("has a plan say whose account changes, since its id says nothing", async () => {
    const rows = [ANA, BO].map((row) => ({ ...row, Boss: "" }));
    const site = await company(rows);
    await site.run();
    await site.csv([{ ...rows[0], Login: "anna" }, rows[1]]);
    const planned = await plan(site);
    const changes = await all(planned.changes()).finally(planned.close);
    expect(changes).toMatchObject([{ type: "modify", identity: expect.stringContaining("hr E1") }]);
  });

  it("leaves the rest of a batch to the next invocation when time runs out", async () => {
    const rows = [ANA, BO, { ...ANA, ID: "E3", Login: "cy" }].map((row) => ({ ...row, Boss: "" }));
    const site = await openSite(hrToScim(server, { concurrency: 1 }), {
      tuning: { reserveMs: 1000 },
    });
    await site.csv(rows);
    const sent = [];
    let isLate = false;
    server.on(
      /^POST/,
      () => {
        isLate = true;
      },
      rows.length,
    );
    const wrap = (connector) => ({
      async write(...batch) {
        const outcomes = await connector.write(...batch);
        sent.push(outcomes.filter(({ status }) => status === "done").length);
        isLate = false;
        return outcomes;
      },
    });
    const runtime = { deadline: () => site.clock + (isLate ? 0 : 60_000) };

    expect(await site.run({ wrap, runtime })).toMatchObject({
      status: "ok",
      connectors: { app: { exported: { added: 3 } } },
    });
    expect(sent).toEqual([1, 1, 1]);
    expect(server.sent(/Users\?(?!filter)/)).toHaveLength(1);
  });

  it("finds nothing changed in the users that it has just made", async () => {
    const site = await company([ANA]);
    await site.run();
    expect((await site.run()).connectors.app.imported.modified).toBe(0);
  });

  it("makes a leaver inactive, and the same account active again for a rehire", async () => {
    const site = await company([ANA, BO]);
    await runToRest(site);
    const { id, [ENTERPRISE]: enterprise } = server.named("bo");
    expect(enterprise.manager).toEqual({ value: server.named("ana").id });

    await site.csv([ANA]);
    await runToRest(site);
    expect(server.named("bo")).toMatchObject({ id, active: false });
    await site.csv([ANA, BO]);
    await runToRest(site);
    expect(server.named("bo")).toMatchObject({ id, active: true });
  });

  it("makes a rehire active whose account someone else had disabled first", async () => {
    const site = await company([ANA, BO]);
    await site.run();
    server.named("bo").active = false;
    await site.csv([ANA]);
    await site.run();
    await site.csv([ANA, BO]);
    await runToRest(site);
    expect(server.named("bo").active).toBe(true);
  });

  it("writes nothing again to a server that respells", async () => {
    server.respell = (user) => Object.assign(user, { userName: user.userName.toUpperCase() });
    await runToRest(await company([ANA]));
    expect(server.named("ANA")).toBeDefined();
  });

  it("makes no second account when a create's answer is lost and the server goes away", async () => {
    const site = await company([ANA]);
    server.on(/^POST/, (response) => {
      server.on(/^GET/, hangingUp, 3);
      losingTheAnswer(response);
    });
    expect(await site.run()).toMatchObject({ status: "failed" });
    await runToRest(site);
    expect(server.sent(/^POST/)).toHaveLength(1);
    expect(server.users.size).toBe(1);
  });

  it("reports a stranger who has a joiner's userName, and does not touch them", async () => {
    const stranger = structuredClone(server.addUser({ userName: "ana", externalId: "X9" }));
    const site = await company([ANA, BO]);
    await site.run();
    expect(JSON.stringify(await site.inbox())).toMatch(/Another user has this name/);
    expect(server.named("ana")).toEqual(stranger);
    expect(server.named("bo")).toBeDefined();
  });

  it("makes no account while its look-up is throttled", async () => {
    const site = await company([ANA]);
    server.on(/filter/, answering(429, undefined, { "retry-after": "3600" }));
    expect(await site.run()).toMatchObject({ status: "failed" });
    expect(server.users.size).toBe(0);
    await runToRest(site);
    expect(server.users.size).toBe(1);
  });
});

describe("a SCIM source", () => {
  it("flows users and members to a file, and deletes nobody after a short listing", async () => {
    const ana = server.addUser({ userName: "ana", active: false });
    const bo = server.addUser({ userName: "bo", name: { givenName: "Bo" }, active: true });
    server.addGroup({ displayName: "staff", members: [{ value: bo.id }] });
    const file = (type, anchor, more) => ({
      kind: "csv",
      path: `${type}.csv`,
      objects: { [type]: { anchor, provision: true, deprovision: "delete", export: more } },
    });
    const state = { expr: 'active == "TRUE" ? "here: " + givenName : "gone"' };
    const site = await openSite({
      name: "acme",
      metaverse: { group: { attributes: { members: { ref: "person" } } } },
      connectors: {
        app: {
          kind: "scim",
          url: server.url,
          token: TOKEN,
          objects: {
            person: { project: true, import: { login: "userName", state } },
            group: { project: true, import: { name: "displayName", members: "members" } },
          },
        },
        people: file("person", "Login", { Login: "login", State: "state" }),
        groups: file("group", "Name", { Name: "name", Member: { from: "members", by: "login" } }),
      },
    });
    await runToRest(site);
    const people = await site.read("person.csv");
    expect(people.trim().split(/\r?\n/).sort()).toEqual(["Login,State", "ana,gone", "bo,here: Bo"]);
    expect(await site.read("group.csv")).toMatch(/staff,bo/);

    server.on(/Users/, answering(200, { totalResults: 2, Resources: [ana] }), 2);
    expect((await site.run()).connectors.app.error).toMatch(/showed 1 of 2/);
    expect(await site.read("person.csv")).toBe(people);
  });
});

describe("IAM Identity Center on a schedule", () => {
  async function synced() {
    const site = await company([ANA], center, { profile: "identity-center", rateLimit: 1e6 });
    await site.run();
    center.forgetRequests();
    return site;
  }
  async function hire(site) {
    await site.csv([ANA, BO]);
    await site.watch("hr");
    return site.run({ scheduled: true });
  }

  it("adopts an account that was made since the last scan", async () => {
    const site = await synced();
    const name = { givenName: "B", familyName: "L" };
    const { id } = center.addUser({ userName: "b", externalId: "E2", displayName: "B", name });
    expect(await hire(site)).toMatchObject({ status: "ok" });
    expect(center.named("bo").id).toBe(id);
  });

  it("is asked about a joiner by filter, and not scanned until that is due", async () => {
    const site = await synced();
    expect(await hire(site)).toMatchObject({ status: "ok" });
    expect(await site.watch("app")).toMatchObject({ outcome: "deferred" });

    expect(center.named("bo")).toBeDefined();
    expect(center.sent(/filter=externalId eq "E2"/)).toHaveLength(1);
    expect(center.sent(/Users\?(?!filter)/)).toEqual([]);
    site.clock += 6 * HOUR;
    await site.watch("app");
    expect(center.sent(/Users\?(?!filter)/)).toHaveLength(1);
  });

  it("shows a rejected token before the next scan is due, and is back with a new one", async () => {
    const site = await synced();
    center.token = "next-year's";
    expect((await hire(site)).connectors.app.error).toMatch(/rejected the token/);
    expect(await site.watch("app")).toMatchObject({ isRejected: true });

    site.file.connectors.app.token = center.token;
    expect(await site.watch("app")).toMatchObject({ isRejected: false, due: expect.any(String) });
    expect(await site.run({ scheduled: true })).toMatchObject({ status: "ok" });
    expect(center.named("bo")).toBeDefined();
  });
});
