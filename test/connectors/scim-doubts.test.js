import { describe, expect, it } from "vitest";
import { onScim, valuesOf } from "../kit/scim/connector.js";
import { answering, hangingUp, losingTheAnswer } from "../kit/scim/front.js";
import { scimmyForFile } from "../kit/scim/scimmy.js";

const server = scimmyForFile();

describe("a create in doubt", () => {
  const ana = { userName: "ana", externalId: "E1", familyName: "Reyes" };
  const longAgo = { created: "2020-01-01T00:00:00Z" };

  it.each([
    ["a user", ana, "person"],
    ["a user with no externalId", { userName: "ana" }, "person"],
    ["a group", { displayName: "ana", members: ["a"] }, "group"],
  ])("finds %s whose answer was lost, and makes no second one", async (_, set, type) => {
    server.on(/^POST/, losingTheAnswer);
    const outcome = await onScim(server).add(set, type);
    expect(outcome).toMatchObject({ status: "done", anchor: server.named("ana").id });
    expect(server.sent(/^POST/)).toHaveLength(1);
  });

  it("is unknown, and not sent again, if nothing shows", async () => {
    server.on(/^POST/, hangingUp);
    expect(await onScim(server).add(ana)).toMatchObject({ status: "unknown" });
    expect(server.sent(/^POST/)).toHaveLength(1);
  });

  it("takes a 409 for its own earlier create if that holds its externalId and all else", async () => {
    const { add } = onScim(server);
    const first = await add(ana);
    expect(await add(ana)).toEqual(first);
    expect(server.users.size).toBe(1);
  });

  it.each([
    ["another externalId", ana, { externalId: "E2", name: { familyName: "Reyes" } }],
    ["other values", ana, { externalId: "E1", name: { familyName: "Lee" } }],
    ["nothing to tell it by", { userName: "ana" }, {}],
  ])("leaves a stranger with the same userName and %s alone", async (_, set, rest) => {
    const stranger = structuredClone(server.addUser({ userName: "ana", ...rest }));
    expect(await onScim(server).add(set)).toEqual({
      status: "refused",
      message: expect.stringMatching(/Another user has this name.*409 \(uniqueness\)/),
    });
    expect([...server.users.values()]).toEqual([stranger]);
  });

  it("does not take an older namesake for the result of a lost request", async () => {
    server.addUser({ userName: "ana", meta: longAgo });
    server.on(/^POST/, losingTheAnswer);
    expect(await onScim(server).add({ userName: "ana" })).toMatchObject({ status: "unknown" });
  });

  it("never gives one account to two creates of a batch", async () => {
    const change = { type: "add", set: valuesOf(ana) };
    const outcomes = await onScim(server).connector.write("person", [change, change]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(["done", "refused"]);
  });
});

describe("a server that fails", () => {
  it("has one object refused alone for a 500, once it shows that nothing happened", async () => {
    const { add, modify, remove } = onScim(server);
    const bo = server.addUser({ userName: "bo" });
    server.on(/^(POST|PATCH|DELETE)/, answering(500, { detail: "Value too long" }), 3);
    const refused = { status: "refused", message: "The server answered 500: Value too long" };
    expect(await add({ userName: "ana" })).toEqual(refused);
    expect(await modify(bo, { title: "Chief" })).toEqual(refused);
    expect(await remove(bo)).toEqual(refused);
  });

  it("has a change done if it took effect before the 500", async () => {
    server.on(/^PATCH/, answering(500));
    const bo = server.addUser({ userName: "bo", title: "Chief" });
    expect(await onScim(server).modify(bo, { title: "Chief" })).toMatchObject({ status: "done" });
  });

  it("is sent a change or a delete again when the answer is lost", async () => {
    const { modify, remove } = onScim(server);
    const bo = server.addUser({ userName: "bo" });
    server.on(/^PATCH/, losingTheAnswer);
    server.on(/^DELETE/, losingTheAnswer);
    expect(await modify(bo, { title: "Chief" })).toMatchObject({ status: "done" });
    expect(await remove(bo)).toMatchObject({ status: "done" });
    expect(server.users.size).toBe(0);
  });

  it("is not sent the rest of a batch once its gateway has given up", async () => {
    server.on(/^POST/, answering(504));
    const changes = ["ana", "bo"].map((name) => ({ type: "add", set: { username: [name] } }));
    const outcomes = await onScim(server, { concurrency: 1 }).connector.write("person", changes);
    expect(outcomes.map(({ status }) => status)).toEqual(["unknown", "unknown"]);
    expect(server.sent(/^POST/)).toHaveLength(1);
  });
});
