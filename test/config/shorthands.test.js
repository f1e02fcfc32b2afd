import { describe, expect, test } from "vitest";
import { fact } from "../../functions/model/facts.ts";
import { PLACE } from "../../functions/model/mirror.ts";
import { compiled, flowTo, migration, SECRET_KEY, staff, viewed } from "./staff.js";

const targetsOf = ({ flows }) => flows.map(({ to }) => to);

describe("a view", () => {
  function published(view, keys, parts) {
    const { spaces, types } = compiled(staff({ ...viewed(view, keys), ...parts }));
    return { space: spaces[2], type: types.get("person") };
  }

  test("publishes every attribute, and joins on its rdn", () => {
    const { space, type } = published();
    expect(targetsOf(space.outbound)).toEqual(["id", "sn", "mail", "unit", "manager"]);
    expect(space).toMatchObject({
      project: false,
      join: [{ label: "id = id" }],
      inbound: { flows: [] },
      provision: { createsParents: true, naming: { rules: [{ rdn: "id" }] } },
      deprovision: "delete",
    });
    expect(type.owner).toBeUndefined();
  });

  test("leaves out secrets, what is omitted, and what an explicit export writes or copies", () => {
    const directory = { import: { password: { from: "userPassword", secret: true } } };
    const keys = { export: { uid: "id", sn: { expr: "sn + mail" } }, deprovision: "keep" };
    const { space } = published({ rdn: "uid", omit: ["Unit"] }, keys, {
      directory,
      secretKey: SECRET_KEY,
    });
    expect(targetsOf(space.outbound)).toEqual(["uid", "sn", "mail", "manager"]);
    expect(space).toMatchObject({ join: [{ label: "id = uid" }], deprovision: "keep" });
  });

  test("takes edits back, with the latest winning unless the file says otherwise", () => {
    const person = { attributes: { sn: { authority: "ranked" } } };
    const { space, type } = published(
      { edit: ["ou", "sn"] },
      { export: { ou: "unit" } },
      { person },
    );
    expect(space).toMatchObject({
      timed: true,
      inbound: { flows: [{ to: "unit", inputs: ["ou"] }, { to: "sn" }] },
    });
    expect(type.attributes.get("unit")).toMatchObject({ authority: "latest", twoWay: ["portal"] });
    expect(type.attributes.get("sn").authority).toBe("ranked");
  });

  test("takes all of an entry that was made there, and of ours only the edits", () => {
    const { space, type } = published({ create: true, delete: true, edit: ["mail"] });
    expect(space).toMatchObject({ project: true, spreadsDeletes: true });
    expect(type.owner).toEqual([{ slot: "hr", implied: true }]);
    const { applies } = flowTo(space.inbound, "sn");
    expect([applies({ [fact.native]: ["TRUE"] }), applies({})]).toEqual([true, false]);
    expect(flowTo(space.inbound, "mail").applies).toBeUndefined();
  });

  test("ranks last for what cannot be edited, wherever it stands in the file", () => {
    const file = staff(viewed({ create: true, edit: ["mail"] }));
    const { portal, ...others } = file.connectors;
    const { attributes } = compiled({ ...file, connectors: { portal, ...others } }).types.get(
      "person",
    );
    expect(attributes.get("sn").precedence).toEqual(["hr", "directory", "portal"]);
    expect(attributes.get("mail").precedence).toEqual(["portal", "hr", "directory"]);
  });
});

describe("a mirror", () => {
  test.each([
    [
      "CN=Reyes\\2C Ana, ou=Staff,DC=old",
      ["CN=Reyes\\, Ana"],
      ["ou=Staff,DC=old"],
      ["cn=reyes\\2c ana,ou=staff"],
    ],
    ["ou=Staff, dc=OLD", ["ou=Staff"], [], ["ou=staff"]],
  ])("finds the place of %s", (dn, rdn, parent, path) => {
    const [{ inbound, join }] = compiled(migration()).spaces;
    const object = { [fact.names]: [dn] };
    expect(
      Object.fromEntries(inbound.flows.map((flow) => [flow.to, flow.evaluate(object)])),
    ).toEqual({
      [PLACE.rdn]: rdn,
      [PLACE.parent]: parent,
      [PLACE.path]: path,
    });
    expect(join[0].pairs[0].connector.evaluate(object)).toEqual(path);
  });

  test("copies in where it projects and out where it provisions, with no rule for names", () => {
    const { spaces, types } = compiled(
      migration({ entry: { authority: "latest" }, target: { project: true } }),
    );
    expect(spaces).toMatchObject([
      { timed: true, inbound: { copiesAll: true }, outbound: { copiesAll: false } },
      { referenced: true, provision: { naming: undefined }, outbound: { copiesAll: true } },
    ]);
    const { others, attributes } = types.get("entry");
    expect(others).toMatchObject({ authority: "latest", sources: ["old", "new"], twoWay: ["new"] });
    expect(attributes.get(PLACE.parent).refersTo).toEqual(["entry"]);
  });

  test("copies what rules name too, but nothing omitted, operational or a password", () => {
    const source = {
      mirror: { omit: ["jpegPhoto"] },
      scope: { import: { filter: "(&(title=staff)(createTimestamp>=2020))" } },
    };
    const { spaces } = compiled(migration({ source }));
    const names = ["title", "cn", "jpegphoto;binary", "userpassword", "createtimestamp"];
    expect(spaces.map(({ mirror }) => names.filter(mirror.copies))).toEqual([
      ["title", "cn"],
      ["title", "cn", "jpegphoto;binary"],
    ]);
  });

  test("has the attributes that its rules read, two-way unless an export overrides the copy", () => {
    const target = {
      project: true,
      export: { description: { expr: "cn + sn" }, sn: { value: "X" } },
    };
    const { attributes } = compiled(migration({ target })).types.get("entry");
    expect(attributes.get("cn")).toMatchObject({ sources: ["old", "new"], twoWay: ["new"] });
    expect(attributes.get("sn").twoWay).toEqual([]);
  });

  test("goes on copying an attribute that a mapping sets", () => {
    const target = {
      mappings: { gone: { title: { value: "Former" } } },
      rules: [{ on: "export", apply: "gone" }],
    };
    const { outbound } = compiled(migration({ target })).spaces[1];
    expect(flowTo(outbound, "title")).toMatchObject({ applies: undefined, sources: ["title"] });
  });

  test("passes a secret through in each direction that a space has", () => {
    const mirror = { secret: ["userPassword"] };
    const [source, target] = compiled(
      migration({ secretKey: SECRET_KEY, source: { mirror }, target: { mirror } }),
    ).spaces;
    expect(flowTo(source.inbound, "userpassword").secret).toBe(true);
    expect([source.outbound.flows, target.inbound.flows]).toEqual([[], []]);
    expect(target).toMatchObject({
      secrets: ["userpassword"],
      outbound: { flows: [{ secret: true }] },
    });
  });
});
