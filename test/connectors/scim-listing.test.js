import { describe, expect, it } from "vitest";
import { numbered, onScim } from "../kit/scim/connector.js";
import { answering, reply } from "../kit/scim/front.js";
import { scimmyForFile } from "../kit/scim/scimmy.js";

const server = scimmyForFile();
const names = { person: ["userName", "externalId", "email"] };
const open = (more) => onScim(server, { names, pageSize: 3, ...more });
const populate = (count) => numbered(count, (index) => server.addUser({ userName: `u${index}` }));
const anchorsOf = (entries) => entries.map(({ anchor }) => anchor);
const page = (ids, more) => ({ Resources: [...ids].map((id) => ({ id })), ...more });

/** The server gives these answers to listings, in turn. */
function script(...bodies) {
  server.on(/Users\?/, (response) => reply(response, 200, bodies.shift()), bodies.length);
}

describe("paging by index", () => {
  it("follows a server that gives smaller pages than it was asked for", async () => {
    script(...["ab", "bc", "cd"].map((ids) => page(ids, { totalResults: 4 })));
    expect(anchorsOf(await open({ pageSize: 500 }).read())).toEqual([..."abcd"]);
  });

  it("is incomplete if a delete and an addition shift the list, with the same total", async () => {
    const [first] = populate(7);
    server.on(/startIndex=3/, () => {
      server.users.delete(first.id);
      server.addUser({ userName: "late" });
    });
    await expect(open().read()).rejects.toThrow("incomplete: it shifted between two pages");
  });

  it("is incomplete if the total changes", async () => {
    populate(7);
    server.on(/startIndex=3/, () => server.addUser({ userName: "late" }));
    await expect(open().read()).rejects.toThrow("incomplete: its total went from 7 to 8");
  });

  it.each([
    ["it showed 3 of 5", ["abc", "c"]],
    ["it showed 3 of 5", ["abc", ""]],
    ["it showed 0 of 5", [""]],
    ["it showed one id twice", ["abc", "cda"]],
    ["it shifted between two pages", ["abc", "abc"]],
  ])("is incomplete if %s: %j", async (cause, pages) => {
    script(...pages.map((ids) => page(ids, { totalResults: 5 })));
    await expect(open().read()).rejects.toThrow(`incomplete: ${cause}`);
  });

  it("is incomplete without a total", async () => {
    script(page("abc"));
    await expect(open().read()).rejects.toThrow("incomplete: it states no total");
  });

  it("reports a resource that has no id", async () => {
    script({ totalResults: 2, Resources: [{ id: "a" }, { userName: "ghost" }] });
    const { value } = await open().connector.read().next();
    expect(value).toMatchObject({ entries: [{ anchor: "a" }], rejects: [expect.any(String)] });
  });
});

describe("paging by cursor", () => {
  it("is used where the server advertises it, and goes on past an empty page", async () => {
    const pagination = { cursor: true, maxPageSize: 2 };
    server.on(/ServiceProviderConfig/, answering(200, { pagination }));
    script(page("ab", { nextCursor: "x+/=" }), page("", { nextCursor: "y" }), page("c"));
    expect(anchorsOf(await open().read())).toEqual([..."abc"]);
    expect(server.sent(/Users/).map((line) => line.split("?")[1])).toEqual([
      "cursor=&count=2",
      "cursor=x+/=&count=2",
      "cursor=y&count=2",
    ]);
  });

  it("is followed where the server gives a cursor unasked", async () => {
    script(page("ab", { nextCursor: "x" }), page("c"));
    expect(anchorsOf(await open().read())).toEqual([..."abc"]);
  });

  it("is incomplete on a server that ignores the cursor", async () => {
    populate(4);
    await expect(open({ paging: "cursor" }).read()).rejects.toThrow("it showed 3 of 4");
  });

  it("ends if the cursors go in a circle", async () => {
    script(page("", { nextCursor: "x" }), page("", { nextCursor: "x" }));
    await expect(open({ paging: "cursor" }).read()).rejects.toThrow("in a circle");
  });

  it("fails if a cursor has expired", async () => {
    script(page("ab", { nextCursor: "x" }));
    server.on(/cursor=x/, answering(400, { scimType: "expiredCursor" }));
    await expect(open({ paging: "cursor" }).read()).rejects.toThrow("400 (expiredCursor)");
  });

  it.each([[{}], ["<html>Sign in</html>"], [undefined]])(
    "never reads %j as empty",
    async (body) => {
      script(body);
      await expect(open({ paging: "cursor" }).read()).rejects.toThrow("but not in SCIM");
    },
  );
});

describe("a look-up", () => {
  const many = numbered(30, (index) => ({ username: `u${index * 2}` }));
  const found = async (connector, probes) =>
    (await connector.lookUp("person", probes)).map(({ attributes }) => attributes.username[0]);

  it("finds joiners by filter, each once", async () => {
    const { id } = server.addUser({ userName: "ana", externalId: "E1" });
    const probes = [{ username: "ana" }, { externalid: "E1", email: "a@x" }, { username: "bo" }];
    expect(await open().connector.lookUp("person", probes)).toEqual([
      { anchor: id, attributes: { username: ["ana"], externalid: ["E1"] }, standing: "unread" },
    ]);
    expect(server.sent(/Users\?(?!filter)/)).toEqual([]);
  });

  it("lists the users for an attribute that the server may not filter on", async () => {
    populate(4);
    server.addUser({ userName: "ana", emails: [{ type: "work", value: "Ana@x.test" }] });
    expect(await found(open().connector, [{ email: "ana@x.test" }])).toEqual(["ana"]);
    expect(server.sent(/filter/)).toEqual([]);
  });

  it("lists the users if the server refuses the filter", async () => {
    populate(4);
    server.on(/filter/, answering(400, { scimType: "invalidFilter" }));
    expect(await found(open().connector, [{ username: "u3" }])).toEqual(["u3"]);
  });

  it("lists the users where that takes fewer requests than a large batch of filters", async () => {
    populate(5);
    expect(await found(open().connector, many)).toEqual(["u0", "u2", "u4"]);
    expect(server.sent(/Users/)).toHaveLength(2);
  });

  it("turns to filters if that listing is long", async () => {
    populate(13);
    expect(await found(open().connector, many)).toHaveLength(7);
    expect(server.sent(/Users\?(?!filter)/)).toHaveLength(5);
  });

  it("turns to filters if that listing is incomplete", async () => {
    populate(1);
    script(page("", { totalResults: 1 }));
    expect(await found(open().connector, many)).toEqual(["u0"]);
  });

  it("sends nothing for a large batch after a complete read, and only then", async () => {
    populate(5);
    const { connector, read } = open();
    await read();
    server.forgetRequests();
    expect(await found(connector, many)).toEqual([]);
    expect(server.sent()).toEqual([]);

    for await (const _ of connector.read()) break;
    expect(await found(connector, many)).toHaveLength(3);
  });
});
