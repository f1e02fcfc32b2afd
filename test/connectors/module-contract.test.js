import { describe, expect, test } from "vitest";
import { testConnector } from "../../functions/testing/index.ts";
import { define, memorySystem, STAND_IN } from "../kit/own-connector.js";

const EVERY_ROLE = {
  key: "Login",
  text: "Name",
  optional: "Title",
  list: "Mail",
  unmanaged: "Note",
};

function subject(choose, more) {
  return {
    module: STAND_IN,
    attributes: EVERY_ROLE,
    ...more,
    setUp() {
      const system = memorySystem();
      define({ objects: { person: choose(system.operations, system) } });
      return { plant: system.add, peek: (login) => system.withLogin(login)[0].Note };
    },
  };
}

describe("a module with every operation", () => {
  testConnector(
    test,
    subject((all) => all, { many: 2500 }),
  );
});

describe("a module with single values, and only the plain operations", () => {
  const plain = ({ get, lookUp, changes, multiValued, ...others }) => others;
  const attributes = { key: "Login", text: "Name" };
  testConnector(test, subject(plain, { attributes, constants: { Kind: "staff" } }));
});

describe("a module that only reads", () => {
  testConnector(
    test,
    subject(({ anchor, list }) => ({ anchor, list })),
  );
});

describe("the suite", () => {
  async function failuresOf(choose) {
    const cases = [];
    testConnector((title, run) => cases.push({ title, run }), subject(choose));
    const failed = [];
    for (const { title, run } of cases) await run({ skip() {} }).catch(() => failed.push(title));
    return failed;
  }

  test.for([
    [
      "stops at the first page",
      (all) => ({ list: () => [...all.list()].slice(0, 100) }),
      /many pages/,
    ],
    [
      "replaces the whole object",
      (_, { put, people }) => ({
        update: (_, Id, values) => put({ Id, Login: people.get(Id)?.Login, ...values }),
      }),
      /does not manage/,
    ],
    [
      "trims in silence",
      (all) => ({
        update: (call, id, { Title }) => all.update(call, id, { Title: Title?.trim() }),
      }),
      /says how it respelled/,
    ],
    ["makes twins", (_, { add }) => ({ create: (_, values) => add(values) }), /taken name/],
    ["looks up nobody", () => ({ lookUp: () => [] }), /looks up/],
  ])("fails a connector that %s", async ([_, flaw, title]) => {
    const failed = await failuresOf((all, system) => ({ ...all, ...flaw(all, system) }));
    expect(failed).toContainEqual(expect.stringMatching(title));
  });
});
