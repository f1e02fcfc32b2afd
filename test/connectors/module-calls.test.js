import { describe, expect, it, vi } from "vitest";
import { Refusal } from "../../functions/connectors/module/api.ts";
import { RejoinError } from "../../functions/model/errors.ts";
import { fromBytes } from "../../functions/model/values.ts";
import { searchSince } from "../kit/change-search-contract.js";
import { connectorWith, memorySystem } from "../kit/own-connector.js";
import { all } from "../kit/site.js";

const BRIEF = { timeout: 0.02 };
const never = () => new Promise(() => {});
const failing = (error) => () => Promise.reject(error);
const adding = (login, more) => ({ type: "add", set: { login: [login], ...more } });
const write = (connector, ...changes) => connector.write("person", changes);
const statuses = (outcomes) => outcomes.map(({ status }) => status);

async function read(...items) {
  const pages = await all(connectorWith({ list: () => items }).read());
  return {
    entries: pages.flatMap(({ entries }) => entries),
    rejects: pages.flatMap(({ rejects }) => rejects),
  };
}

describe("what a module lists", () => {
  it("is taken in any letter case and in NFC, less what no rule names", async () => {
    const item = {
      ID: 7,
      LOGIN: "zoë".normalize("NFD"),
      name: null,
      mail: ["a", "", null, "a"],
      x: {},
    };
    expect((await read(item)).entries).toEqual([
      { anchor: "7", attributes: { login: ["zoë"], mail: ["a"] } },
    ]);
  });

  it.each([
    [true, "TRUE"],
    [2n ** 64n, "18446744073709551616"],
    [new Date(0), "1970-01-01T00:00:00.000Z"],
    [Uint8Array.of(0, 255), fromBytes(Buffer.of(0, 255))],
  ])("may hold %s", async (Name, value) => {
    expect((await read({ Id: 1, Name })).entries[0].attributes).toEqual({ name: [value] });
  });

  it.each([
    [{ Login: "ana" }, /anchor "Id"/],
    [{ Id: " " }, /anchor "Id"/],
    [{ Id: [1, 2] }, /anchor "Id"/],
    [{ Id: 2 ** 53 }, /"Id" must be .* below 2\^53/],
    [{ Id: 1, Name: { first: "Ana" } }, /"Name" must be/],
    [{ Id: 1, Name: "\ud800" }, /"Name" must be/],
    [{ Id: 1, Name: "a", name: "b" }, /twice/],
    [[{ Id: 1 }], /not an object/],
    [null, /not an object/],
  ])("has %j rejected alone", async (item, reason) => {
    const { entries, rejects } = await read({ Id: 8 }, item, { Id: 9 });
    expect(entries.map(({ anchor }) => anchor)).toEqual(["8", "9"]);
    expect(rejects).toEqual([expect.stringMatching(reason)]);
    expect(rejects[0]).toMatch(/^Item 2 of person: /);
  });

  it.each([
    ["gives nothing", () => {}, /must give a list/],
    ["gives text", () => "[]", /must give a list/],
    [
      "throws half-way",
      async function* () {
        yield { Id: 1 };
        throw new TypeError("fetch failed", { cause: new Error("reset") });
      },
      /^person.list\(\) failed: fetch failed \(reset\)$/,
    ],
    [
      "hangs half-way",
      async function* () {
        yield { Id: 1 };
        await never();
      },
      /^person.list\(\) gave no answer in 0.02 s/,
    ],
  ])("is no complete read if it %s", async (_, list, message) => {
    const reading = all(connectorWith({ list }, BRIEF).read());
    await expect(reading).rejects.toThrow(message);
    await expect(reading).rejects.toBeInstanceOf(RejoinError);
  });

  it("is ended when it is no longer wanted", async () => {
    const ended = vi.fn();
    function* list() {
      try {
        for (let Id = 1; ; Id++) yield { Id };
      } finally {
        ended();
      }
    }
    expect(await connectorWith({ list }).check()).toBe("read 1000 of type person");
    expect(ended).toHaveBeenCalledOnce();
  });

  it("is not believed where get gives another object", async () => {
    const connector = connectorWith({ get: () => ({ Id: 2 }) });
    await expect(connector.fetch("person", [{ anchor: "1" }])).rejects.toThrow(/another anchor/);
  });
});

describe("a module's write", () => {
  it("gets names as the module spells them, lists for lists, and null to clear", async () => {
    const update = vi.fn();
    const operations = { update, attributes: ["LOGIN", "name"], multiValued: ["mail"] };
    const set = { login: ["ana"], name: [], mail: ["a@x"] };
    await write(connectorWith(operations), { type: "modify", anchor: "1", set });
    const call = expect.objectContaining({ attributes: ["Id", "LOGIN", "name", "mail"] });
    expect(update.mock.calls).toEqual([[call, "1", { LOGIN: "ana", name: null, mail: ["a@x"] }]]);
  });

  it("is refused only by a Refusal, and is otherwise of unknown outcome", async () => {
    function create(_, { Login }) {
      if (Login === "ana") throw new Refusal("Too young.");
      if (Login === "bo") throw new Error("Reset.");
      return Login === "cy" ? undefined : { Id: 4 };
    }
    const changes = ["ana", "bo", "cy", "di"].map((login) => adding(login));
    expect(await write(connectorWith({ create }), ...changes)).toEqual([
      { status: "refused", message: "Too young." },
      { status: "unknown", message: "person.create() failed: Reset." },
      { status: "unknown", message: expect.stringContaining("must give the new object") },
      { status: "done", anchor: "4" },
    ]);
  });

  it("that throws is refused only where the listing shows that nothing changed", async () => {
    const list = () => [{ Id: 1, Name: "Old" }, { Id: 2, Name: "New" }, { Id: 3 }];
    const throwing = failing(new Error("Reset."));
    const connector = connectorWith({ list, update: throwing, delete: throwing });
    const outcomes = await write(
      connector,
      ...["1", "2"].map((anchor) => ({ type: "modify", anchor, set: { name: ["New"] } })),
      ...["3", "4"].map((anchor) => ({ type: "delete", anchor })),
    );
    expect(statuses(outcomes)).toEqual(["refused", "unknown", "refused", "unknown"]);
  });

  it.each([
    [{ name: ["a", "b"] }, /"Name" takes one value/],
    [{ name: [fromBytes(Buffer.of(255))] }, /not bytes/],
    [{ id: ["2"] }, /"Id" is the anchor/],
  ])("of %j is refused before it is made", async (set, message) => {
    const update = vi.fn();
    const outcomes = await write(connectorWith({ update }), { type: "modify", anchor: "1", set });
    expect(outcomes).toEqual([{ status: "refused", message: expect.stringMatching(message) }]);
    expect(update).not.toHaveBeenCalled();
  });

  it("reports what the answer respells, unless the answer is not the object", async () => {
    const update = (_, Id) => (Id === "1" ? { Id, name: "ANA", Login: "x" } : { name: "ok" });
    const changes = ["1", "2"].map((anchor) => ({
      type: "modify",
      anchor,
      set: { name: ["Ana"] },
    }));
    expect(await write(connectorWith({ update }), ...changes)).toEqual([
      { status: "done", anchor: "1", respelled: { name: ["ANA"] } },
      { status: "done", anchor: "2" },
    ]);
  });

  it.each([
    ["hangs", never, 1],
    ["keeps failing", failing(new Error("Down.")), 10],
  ])("that %s ends the batch", async (_, behaviour, calls) => {
    const create = vi.fn(behaviour);
    const changes = Array.from({ length: 20 }, (_, index) => adding(`p${index}`));
    const outcomes = await write(connectorWith({ create }, BRIEF), ...changes);
    expect(statuses(outcomes)).toEqual(changes.map(() => "unknown"));
    expect(create).toHaveBeenCalledTimes(calls);
    expect(create.mock.calls[0][0].signal.aborted).toBe(behaviour === never);
  });

  it.each([
    [undefined, 1],
    [3, 3],
  ])("with concurrency %s has %i under way at most", async (concurrency, most) => {
    const counts = [];
    let underWay = 0;
    async function create() {
      counts.push(++underWay);
      await new Promise(setImmediate);
      return { Id: underWay-- };
    }
    const changes = [..."abcdef"].map((login) => adding(login));
    await write(connectorWith({ create }, {}, { concurrency }), ...changes);
    expect(Math.max(...counts)).toBe(most);
  });
});

describe("a module's connection", () => {
  const secrets = { token: "x9Kq-72mZ-pw4T" };

  it("is made once and on first use, from settings and secrets, and is closed", async () => {
    const [connect, close, list] = [vi.fn(() => "client"), vi.fn(), vi.fn(() => [])];
    const settings = { port: 8, teams: [{ name: "a" }] };
    const connector = connectorWith({ list }, { settings, secrets }, { connect, close });
    expect(connect).not.toHaveBeenCalled();
    await Promise.all([connector.check(), connector.check()]);
    await connector.close();
    expect(connect.mock.calls).toMatchObject([[{ settings: { ...settings, port: "8" }, secrets }]]);
    expect(list.mock.calls[0][0].client).toBe("client");
    expect(close.mock.calls).toEqual([["client"]]);
  });

  it("fails a whole batch, with nothing written, if it cannot be made", async () => {
    const connector = connectorWith({ create: vi.fn() }, BRIEF, { connect: never });
    await expect(write(connector, adding("ana"))).rejects.toThrow(/^connect\(\) gave no answer/);
  });

  it("lets no message quote a secret", async () => {
    const quoting = `GET /users?key=${secrets.token}`;
    const operations = {
      list: failing(new Error("fetch failed", { cause: new Error(quoting) })),
      create: failing(new Refusal(quoting)),
    };
    const connector = connectorWith(operations, { secrets });
    const error = await connector.check().catch((thrown) => thrown);
    const [{ message }] = await write(connector, adding("ana"));
    expect([error.message, message]).toEqual(Array(2).fill(expect.stringMatching(/withheld/)));
    expect(error.cause).toBeUndefined();
  });
});

describe("a module's change search", () => {
  async function searched(found) {
    const { changes } = memorySystem().operations;
    const connector = connectorWith({ changes: { ...changes, since: () => found } });
    return searchSince(connector, await connector.changes.checkpoint());
  }

  it("gives an object that is named twice in its last state", async () => {
    const changed = ["Old", "New"].map((Name) => ({ Id: 1, Name }));
    expect(await searched({ changed, deleted: [2], checkpoint: "1" })).toEqual({
      checkpoint: expect.any(String),
      entries: [{ anchor: "1", attributes: { name: ["New"] } }],
      gone: [{ anchor: "2" }],
    });
  });

  it("leaves deletes to sweeps if it cannot see them", async () => {
    expect(await searched({ changed: [], checkpoint: "1" })).toMatchObject({ sweep: "regularly" });
  });

  it.each([
    ["nothing", undefined],
    ["an unusable object", { changed: [{}], checkpoint: "1" }],
    ["an unusable anchor", { changed: [], deleted: [{}], checkpoint: "1" }],
    ["one object as changed and deleted", { changed: [{ Id: 1 }], deleted: [1], checkpoint: "1" }],
  ])("asks for a full read if it gives %s", async (_, found) => {
    expect(await searched(found)).toEqual({ entries: [], gone: [] });
  });

  it("fails if it gives another shape", async () => {
    await expect(searched([])).rejects.toThrow(/must give \{ changed, deleted, checkpoint \}/);
  });
});
