import { describe, expect, test } from "vitest";
import { fact } from "../../functions/model/facts.ts";
import { compiled, grouped, SECRET_KEY, staff } from "./staff.js";

const personOf = (parts) => compiled(staff(parts)).types.get("person");

describe("authority", () => {
  test("an attribute knows who imports it, both ways or with an empty value that wins", () => {
    const { attributes } = personOf({
      hr: { import: { mail: { from: "Email", empty: "wins" } } },
      directory: {
        import: { sn: "sn", mail: "mail", unit: "ou" },
        export: { mail: { from: "mail", once: true } },
      },
    });
    const sources = ["hr", "directory"];
    expect(attributes.get("sn")).toMatchObject({ sources, twoWay: ["directory"], emptyWins: [] });
    expect(attributes.get("mail")).toMatchObject({ sources, twoWay: [], emptyWins: ["hr"] });
    expect(attributes.get("unit")).toMatchObject({ sources, twoWay: [], authority: "ranked" });
  });

  test("an attribute's own beats the type's, and only sources of a latest one are timed", () => {
    const person = { authority: "merge", attributes: { sn: { authority: "latest" } } };
    const { types, spaces } = compiled(staff({ person }));
    const { attributes } = types.get("person");
    expect(["sn", "mail"].map((name) => attributes.get(name).authority)).toEqual([
      "latest",
      "merge",
    ]);
    expect(spaces.map(({ timed }) => timed)).toEqual([true, false]);
  });

  test.each([
    [undefined, undefined],
    ["creator", []],
    ["hr", [{ slot: "hr" }]],
    [
      [{ when: 'unit == "it"', connector: "directory" }, "hr"],
      [{ slot: "directory", when: { inputs: ["unit"] } }, { slot: "hr" }],
    ],
  ])("the owner %j", (owner, rules) => {
    expect(personOf({ person: { owner } })).toMatchObject({ owner: rules });
  });
});

test("a further kind of account has a slot of its own, and references do not use it", () => {
  const admin = {
    type: "person",
    base: "ou=admins,dc=test",
    objectClass: "account",
    join: [{ id: "uid" }],
    deleteAfter: "30d",
  };
  const person = { attributes: { sn: { precedence: ["directory/admin"] } } };
  const { types, spaces } = compiled(staff({ objects: { admin }, person }));
  expect(spaces.slice(1)).toMatchObject([
    { id: "directory/person", slot: "directory", referenced: true, graceSeconds: undefined },
    {
      id: "directory/admin",
      slot: "directory/admin",
      objectType: "admin",
      type: "person",
      referenced: false,
      graceSeconds: 30 * 86_400,
    },
  ]);
  expect(types.get("person").attributes.get("sn").precedence).toEqual([
    "directory/admin",
    "hr",
    "directory",
  ]);
});

test("computed groups are a last space that belongs to no connector", () => {
  const { types, spaces, connectors } = compiled(
    staff(grouped({ when: 'owner() == "hr"', join: [{ cn: "name" }] })),
  );
  const units = spaces.at(-1);
  expect(units).toMatchObject({
    id: "units/group",
    slot: "units",
    project: true,
    referenced: true,
    computed: { of: "person", by: { inputs: ["unit"] }, dropsEmpty: false },
    inbound: {
      flows: [{ to: "cn" }, { to: "members", reference: { types: ["person", "group"] } }],
    },
  });
  expect(types.get("person")).toMatchObject({ groupedBy: [units], facts: [fact.owner] });
  expect(connectors.flatMap((connector) => connector.spaces)).not.toContain(units);
});

test.each([SECRET_KEY, "ssm://key"])(
  "only a connector with secrets is given the key %s",
  (secretKey) => {
    const directory = { import: { password: { from: "userPassword", secret: true } } };
    const { connectors, spaces, types } = compiled(
      staff({ secretKey, directory, person: { authority: "merge" } }),
    );
    expect(connectors.map((connector) => connector.secretKey)).toEqual([undefined, secretKey]);
    expect(spaces[1]).toMatchObject({
      secrets: ["userpassword"],
      inbound: { flows: [{ secret: true }] },
    });
    expect(types.get("person").attributes.get("password").authority).toBe("ranked");
  },
);
