import { describe, expect, it } from "vitest";
import { connectorContract } from "../kit/connector-contract.js";
import { onScim, valuesOf } from "../kit/scim/connector.js";
import { answering } from "../kit/scim/front.js";
import { BADGES, ENTERPRISE, scimmyForFile } from "../kit/scim/scimmy.js";

const server = scimmyForFile();
const membersOf = (name) => (server.named(name).members ?? []).map(({ value }) => value);

connectorContract("scim", async () => ({
  connector: onScim(server, {
    names: { person: ["uid", "cn", "sn", "title", "mail"] },
    paths: { uid: "userName", cn: "displayName", sn: "name.familyName", mail: "emails.value" },
    pageSize: 20,
  }).connector,
  many: 45,
  looksUpUnread: true,
  plant: async ({ uid, cn, sn, description }) =>
    server.addUser({
      userName: uid,
      displayName: cn,
      name: { familyName: sn, middleName: description },
    }),
  descriptionOf: async (uid) => server.named(uid).name.middleName,
}));

describe("attributes", () => {
  const home = { type: "home", value: "ana@home.test", primary: true };
  const ana = () =>
    server.addUser({
      userName: "ana",
      name: { givenName: "Ana", middleName: "María" },
      emails: [home, { type: "work", value: "ana@old.test", display: "Office" }],
      addresses: [{ type: "work", locality: "Lima", country: "PE" }],
      [ENTERPRISE]: { costCenter: "7", manager: { value: "boss-1", displayName: "Old Boss" } },
    });

  it("puts short names in their places, and reads them back", async () => {
    const { add, read } = onScim(server);
    const set = {
      userName: "ana",
      givenName: "Ana",
      familyName: "Reyes",
      email: "ana@acme.test",
      locality: "Lima",
      postalCode: "01500",
      department: "Sales",
      manager: "boss-1",
    };
    const { anchor } = await add(set);

    expect(server.named("ana")).toMatchObject({
      active: true,
      name: { givenName: "Ana", familyName: "Reyes" },
      emails: [{ type: "work", value: "ana@acme.test", primary: true }],
      addresses: [{ type: "work", locality: "Lima", postalCode: "01500" }],
      [ENTERPRISE]: { department: "Sales", manager: { value: "boss-1" } },
    });
    expect(await read()).toEqual([{ anchor, attributes: valuesOf({ ...set, active: "TRUE" }) }]);
  });

  it("writes a sub-attribute or a typed value, and leaves its siblings", async () => {
    const set = { familyName: "Reyes", email: "ana@new.test", postalCode: "1", department: "IT" };
    const user = ana();
    expect(await onScim(server).modify(user, { ...set, mobile: "+1 555" })).toEqual({
      status: "done",
      anchor: user.id,
    });
    expect(server.named("ana")).toMatchObject({
      name: { givenName: "Ana", middleName: "María", familyName: "Reyes" },
      emails: [home, { type: "work", value: "ana@new.test", display: "Office" }],
      phoneNumbers: [{ type: "mobile", value: "+1 555" }],
      addresses: [{ type: "work", locality: "Lima", country: "PE", postalCode: "1" }],
      [ENTERPRISE]: { costCenter: "7", department: "IT" },
    });
  });

  it("clears a sub-attribute or a typed value, and leaves its siblings", async () => {
    await onScim(server).modify(ana(), { givenName: [], email: [], locality: [], manager: [] });
    const { name, emails, addresses, [ENTERPRISE]: enterprise } = server.named("ana");
    expect({ name, emails, addresses, enterprise }).toEqual({
      name: { middleName: "María" },
      emails: [home],
      addresses: [{ type: "work", country: "PE" }],
      enterprise: { costCenter: "7" },
    });
  });

  it("takes the old manager's name away with the old manager", async () => {
    await onScim(server).modify(ana(), { manager: "boss-2" });
    expect(server.named("ana")[ENTERPRISE].manager).toEqual({ value: "boss-2" });
  });

  it("reaches any extension by `paths`, with numbers, booleans and lists", async () => {
    const { add, modify, read } = onScim(server, {
      names: { person: ["userName", "floor", "escorted", "doors"] },
      paths: {
        floor: { path: `${BADGES}:floor`, type: "number" },
        escorted: { path: `${BADGES}:escorted`, type: "boolean" },
        doors: { path: `${BADGES}:doors`, list: true },
      },
    });
    const { anchor: id } = await add({ userName: "ana", floor: "0", doors: "A" });
    await modify({ id }, { escorted: "FALSE", doors: ["A", "B"] });

    expect(server.named("ana")[BADGES]).toEqual({ floor: 0, escorted: false, doors: ["A", "B"] });
    expect((await read())[0].attributes).toEqual(
      valuesOf({ userName: "ana", floor: "0", escorted: "FALSE", doors: ["A", "B"] }),
    );
    expect((await modify({ id }, { floor: "ten" })).message).toMatch(/"floor" takes a number/);
  });

  it("reads names in any case, nulls, bare references and the time of a change", async () => {
    const user = {
      ID: 7,
      UserName: "ana",
      title: null,
      active: "False",
      emails: [{ Type: "Work", Value: "a@x" }, null],
      [ENTERPRISE.toLowerCase()]: { manager: "8" },
      meta: { lastModified: "2026-01-02T03:04:05+01:00" },
    };
    server.on(/Users/, answering(200, { totalResults: 1, resources: [user] }));
    expect(await onScim(server, { timed: true }).read()).toEqual([
      {
        anchor: "7",
        attributes: valuesOf({ userName: "ana", active: "FALSE", email: "a@x", manager: "8" }),
        changedAt: Date.UTC(2026, 0, 2, 2, 4, 5),
      },
    ]);
  });

  it.each([
    [{ active: "no" }, /"active" takes true or false, not "no"/],
    [{ title: ["A", "B"] }, /"title" takes one value, and was given 2/],
    [{ title: "\uFDD0AAEC" }, /"title" takes no binary value/],
  ])("refuses %j without sending it", async (set, message) => {
    const outcome = await onScim(server).add({ userName: "ana", ...set });
    expect(outcome).toEqual({ status: "refused", message: expect.stringMatching(message) });
    expect(server.sent(/^POST/)).toEqual([]);
  });

  it("takes a boolean in any case, and no value of `active` as true", async () => {
    const { modify } = onScim(server);
    const user = ana();
    expect((await modify(user, { active: "false" })).respelled).toEqual({ active: ["FALSE"] });
    expect(server.named("ana").active).toBe(false);
    await modify(user, { active: [] });
    expect(server.named("ana").active).toBe(true);
  });

  it("reports what the server respells, even if it answers with no body", async () => {
    server.respell = (user) => Object.assign(user, { userName: user.userName.toLowerCase() });
    const { add, modify } = onScim(server);
    const { anchor: id, respelled } = await add({ userName: "Ana" });
    expect(respelled).toEqual({ username: ["ana"], active: ["TRUE"] });
    expect((await modify({ id }, { userName: "ANA" })).respelled).toEqual({ username: ["ana"] });
    expect(server.sent(/^GET .*Users\/./)).toHaveLength(1);
  });

  it("does not take an account that stays active for disabled", async () => {
    server.respell = (user) => Object.assign(user, { active: true });
    const outcome = await onScim(server).modify(ana(), { active: "FALSE" });
    expect(outcome).toEqual({ status: "refused", message: expect.stringMatching(/still active/) });
  });

  it("reads a list again if someone changed the resource between its look and its write", async () => {
    server.on(/ServiceProviderConfig/, answering(200, { etag: { supported: true } }));
    const user = server.addUser({ userName: "ana", meta: { version: 'W/"1"' } });
    server.on(/^PATCH/, (response, { headers }) => {
      user.emails = [home];
      return headers["if-match"] === 'W/"1"' && answering(412)(response);
    });
    await onScim(server).modify(user, { email: "ana@acme.test" });
    expect(server.named("ana").emails).toEqual([home, { type: "work", value: "ana@acme.test" }]);
  });

  it("keeps an id as one segment of the path", async () => {
    const user = server.addUser({ id: "a/b?c#d %", userName: "ana" });
    expect(await onScim(server).modify(user, { title: "Chief" })).toMatchObject({ status: "done" });
    expect(server.named("ana").title).toBe("Chief");
  });
});

describe("members", () => {
  const staff = (...ids) =>
    server.addGroup({ displayName: "staff", members: ids.map((value) => ({ value })) });

  it("go as a delta in one request, without a look at the group", async () => {
    const outcome = await onScim(server).editMembers(staff("a", "b"), {
      add: ["c"],
      remove: ["a"],
    });
    expect(outcome.status).toBe("done");
    expect(membersOf("staff")).toEqual(["b", "c"]);
    expect(server.sent(/Groups/)).toEqual([expect.stringMatching(/^PATCH/)]);
  });

  it("can all be taken out, or replaced", async () => {
    const { editMembers, modify } = onScim(server);
    const group = staff("a");
    await editMembers(group, { remove: ["a"] });
    expect(membersOf("staff")).toEqual([]);
    await modify(group, { members: ["b", "c"] }, "group");
    await modify(group, { members: ["c", "d"] }, "group");
    expect(membersOf("staff")).toEqual(["c", "d"]);
  });

  it("are sent again without those that a strict server says are gone already", async () => {
    server.on(/^PATCH/, answering(400, { scimType: "noTarget" }));
    const outcome = await onScim(server).editMembers(staff("a"), { add: ["c"], remove: ["b"] });
    expect(outcome).toMatchObject({ status: "done", misjudged: true });
    expect(membersOf("staff")).toEqual(["a", "c"]);
  });
});
