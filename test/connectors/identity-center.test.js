import { describe, expect, it } from "vitest";
import { numbered, onScim, valuesOf } from "../kit/scim/connector.js";
import { answering, losingTheAnswer } from "../kit/scim/front.js";
import { identityCenterForFile } from "../kit/scim/identity-center.js";
import { ENTERPRISE } from "../kit/scim/identity-center-rules.js";

const center = identityCenterForFile();
const open = (more) => onScim(center, { profile: "identity-center", rateLimit: 1e6, ...more });
const person = (userName) => ({ userName, displayName: "A", givenName: "A", familyName: "B" });
const plant = (userName, more) =>
  center.addUser({
    userName,
    displayName: "A",
    name: { givenName: "A", familyName: "B" },
    ...more,
  });
const idsOf = (count) => numbered(count, (index) => plant(`u${index}`).id);

describe("the profile for IAM Identity Center", () => {
  it("reads past 100 users and groups, and finds the members that groups hide", async () => {
    const ids = idsOf(205);
    const all = center.addGroup({ displayName: "all", members: ids });
    numbered(100, (index) => center.addGroup({ displayName: `empty${index}` }));
    const { read, connector } = open();

    expect(await read()).toHaveLength(205);
    const groups = await read("group");
    expect(groups).toHaveLength(101);
    const { members } = groups.find(({ anchor }) => anchor === all.id).attributes;
    expect(members.toSorted()).toEqual(ids.toSorted());
    expect(await connector.check()).toMatch(/at least 100 in \/Users.*pages by cursor/);
    expect(center.refused).toEqual([]);
  });

  it("asks for no members unless the rules name them", async () => {
    center.addGroup({ displayName: "all" });
    await open({ names: { group: ["displayName"] } }).read("group");
    expect(center.sent()).toHaveLength(1);
  });

  it("gives a fetched or looked-up group its members", async () => {
    const members = idsOf(1);
    const { id } = center.addGroup({ displayName: "all", members });
    const { connector } = open();
    const group = { attributes: { members } };
    expect(await connector.fetch("group", [{ anchor: id }])).toMatchObject([group]);
    expect(await connector.lookUp("group", [{ displayname: "all" }])).toMatchObject([group]);
  });

  it("makes a large group and changes it, 100 members at a time and under one id", async () => {
    const ids = idsOf(380);
    const { add, editMembers } = open();
    const { anchor: id } = await add({ displayName: "all", members: ids.slice(0, 250) }, "group");
    expect(center.named("all").members).toEqual(new Set(ids.slice(0, 250)));

    const edit = { add: ids.slice(250), remove: ids.slice(0, 120) };
    expect(await editMembers({ id }, edit, { displayName: "most" })).toEqual({
      status: "done",
      anchor: id,
    });
    expect(center.named("most")).toMatchObject({ id, members: new Set(ids.slice(120)) });
    expect(center.refused).toEqual([]);
  });

  it("swaps one member for another, and empties a group, without replacing its members", async () => {
    const [ana, bo] = idsOf(2);
    const group = center.addGroup({ displayName: "all", members: [ana] });
    const { editMembers, modify } = open();
    await editMembers(group, { add: [bo], remove: [ana] });
    expect(center.membersOf("all")).toEqual(["u1"]);
    await modify(group, { members: [] }, "group");
    expect(center.membersOf("all")).toEqual([]);
    expect(center.refused).toEqual([]);
  });

  it("takes access away first, and does not call a half-made change refused", async () => {
    const [ana] = idsOf(1);
    const group = center.addGroup({ displayName: "all", members: [ana] });
    const outcome = await open().editMembers(group, { add: ["deleted"], remove: [ana] });
    expect(outcome).toEqual({ status: "unknown", message: expect.stringMatching(/only some/) });
    expect(center.membersOf("all")).toEqual([]);
  });

  it("changes many attributes of a user in one request", async () => {
    const { add, modify } = open();
    const { anchor: id } = await add({ ...person("ana"), email: "a@x", title: "Clerk" });
    const set = { givenName: "Ana", familyName: "Lee", locality: "Lima", postalCode: "1" };
    await modify({ id }, { ...set, title: [], active: "FALSE", manager: "boss" });

    expect(center.named("ana")).toEqual({
      id,
      userName: "ana",
      displayName: "A",
      active: false,
      name: { givenName: "Ana", familyName: "Lee" },
      emails: [{ type: "work", value: "a@x", primary: true }],
      addresses: [{ type: "work", locality: "Lima", postalCode: "1" }],
      [ENTERPRISE]: { manager: { value: "boss" } },
    });
    expect(center.sent(/^PATCH/)).toHaveLength(1);
  });

  it("takes a user's one email for `email`, whatever its type", async () => {
    const ana = plant("ana", { emails: [{ value: "old@x", primary: true }] });
    const { read, modify } = open();
    expect((await read())[0].attributes.email).toEqual(["old@x"]);
    await modify(ana, { email: "new@x" });
    expect(center.named("ana").emails).toEqual([{ value: "new@x", primary: true }]);
  });

  it("does not put a second phone in the place of one that it does not manage", async () => {
    const phoneNumbers = [{ type: "work", value: "1" }];
    const outcome = await open().modify(plant("ana", { phoneNumbers }), { mobile: "2" });
    expect(outcome).toEqual({ status: "refused", message: expect.stringMatching(/limit of 1/) });
    expect(center.named("ana").phoneNumbers).toEqual(phoneNumbers);
  });

  it("keeps a name as text in a filter", async () => {
    const names = ['a" or userName pr or userName eq "b', "ACME\\ana", "a+b&count=1#é %22"];
    for (const name of [...names, "b"]) plant(name);
    const { connector } = open();
    for (const username of names) {
      const found = await connector.lookUp("person", [{ username }]);
      expect(found.map(({ attributes }) => attributes.username)).toEqual([[username]]);
    }
    expect(center.sent(/Users\?(?!filter)/)).toEqual([]);
  });

  it("finds a group whose create lost its answer, and gives it the rest of its members", async () => {
    center.on(/^POST/, losingTheAnswer);
    const set = { displayName: "all", externalId: "G1", members: idsOf(101) };
    expect(await open().add(set, "group")).toMatchObject({ status: "done" });
    expect([...center.groups.values()].map(({ members }) => members.size)).toEqual([101]);
  });

  it("never reads a throttled listing of members as an empty group", async () => {
    center.addGroup({ displayName: "all", members: idsOf(1) });
    center.on(/groups\.value/, answering(429, undefined, { "retry-after": "600" }));
    await expect(open().read("group")).rejects.toThrow("busy (429)");
  });

  it("gets a batch through the service's own rate limit", async () => {
    center.throttles = true;
    const changes = numbered(30, (index) => ({ type: "add", set: valuesOf(person(`u${index}`)) }));
    const outcomes = await open().connector.write("person", changes);
    expect(outcomes.map(({ status }) => status)).toEqual(changes.map(() => "done"));
    expect(center.users.size).toBe(30);
  });

  it("says where to get a new token", async () => {
    center.token = "next-year's";
    await expect(open().read()).rejects.toThrow(/expire after a year.*Automatic provisioning/);
  });
});
