import { describe, expect, it } from "vitest";
import { parseTopology } from "../../functions/config/load.ts";
import { run } from "../../functions/operations/run.ts";
import { consoleOf } from "../kit/api.js";
import { openSite } from "../kit/site.js";
import { account, PEOPLE } from "../kit/slapd.js";

const env = { KEY: "a-key-of-sixteen-letters", PLACE: "from-the-environment" };
const FILE = `name: acme
secretKey: \${KEY}
module: rules.ts
tables:
  places: { Lee: "\${PLACE}", Roy: Oslo }
metaverse:
  group:
    attributes: { members: { ref: person } }
    computed:
      teams: { of: person, by: sn, import: { cn: name, members: members } }
connectors:
  old:
    kind: ldif
    path: old.ldif
    objects:
      person:
        base: ${PEOPLE}
        objectClass: inetOrgPerson
        project: true
        scope: { import: { filter: (sn=*) } }
        let: { pinPassword: { value: typed-in-the-file } }
        import:
          uid: uid
          sn: sn
          password: { from: userPassword, secret: true }
          title:
            - { when: 'sn == "Lee"', value: Chief }
            - { from: title, default: "\${PLACE}" }
  new:
    kind: ldif
    path: new.ldif
    objects:
      person:
        base: ${PEOPLE}
        objectClass: inetOrgPerson
        join: [{ uid: uid, when: 'sn != ""' }]
        provision: { rdn: uid }
        deprovision: delete
        export:
          uid: { expr: uid.lowerAscii(), unique: true }
          userPassword: { from: password, secret: true }
`;

async function withSecrets() {
  const { folder, home, write, read } = await openSite({});
  await write("rules.ts", "export const home = () => process.env.HOME;");
  await write("old.ldif", account("ann", { sn: "Lee", userPassword: "ann-one" }));
  await write("new.ldif", "");
  const site = { home, topology: parseTopology(FILE, { folder, env }) };
  const report = await run(site);
  expect(report).toMatchObject({ status: "ok" });
  const api = consoleOf(site);
  const [{ id }] = await api.list("/identities?text=uid=ann");
  const [{ space, anchor }] = await api.list("/objects?space=old/person");
  const tryOn = (expression, on = { identity: id }) => api.ask("/rules/try", { expression, on });
  return { ...api, write, read, id, run: report.run, object: { space, anchor }, tryOn };
}

describe("the rules", () => {
  it("are as the file states them, with nothing from the environment", async () => {
    const [source, target, computed] = await (await withSecrets()).list("/rules");
    expect(source.imports.slice(2)).toEqual([
      { to: "password", how: "copy", from: "userPassword", options: ["secret"] },
      { to: "title", how: "constant", from: "Chief", when: 'sn == "Lee"', options: [] },
      { to: "title", how: "copy", from: "title", options: [`default: \${PLACE}`] },
    ]);
    expect(source.settings.slice(-2)).toEqual([
      { name: "scope import", value: "filter: (sn=*)" },
      { name: "let pinPassword", value: "(secret)" },
    ]);
    expect(target).toMatchObject({
      id: "new/person",
      kind: "ldif",
      joins: ['uid = uid, when sn != ""'],
    });
    expect(target.exports[0]).toEqual({
      to: "uid",
      how: "expression",
      from: "uid.lowerAscii()",
      options: ["unique"],
    });
    expect(target.settings).toContainEqual({ name: "deprovision", value: "delete" });
    expect(computed).toMatchObject({
      kind: "computed",
      imports: [{ to: "cn" }, { to: "members" }],
    });
  });
});

describe("the rules of a database", () => {
  it("name its tables, and show neither its password nor a query", async () => {
    const person = { anchor: "id", project: true, import: { sn: "sn" } };
    const url = "postgres://rejoin:hush@127.0.0.1/hr";
    const query = "select id, decrypt(sn, 'hush') as sn from temps";
    const site = await openSite({
      name: "acme",
      connectors: {
        hr: { kind: "sql", url, objects: { person: { ...person, table: "staff" } } },
        agency: { kind: "sql", url, objects: { person: { ...person, query } } },
      },
    });
    const rules = await consoleOf(site).list("/rules");
    expect(rules[0].settings).toContainEqual({ name: "table", value: "staff" });
    expect(JSON.stringify(rules)).not.toContain("hush");
  });
});

describe("a trial", () => {
  it("evaluates an expression on an identity or an object, and shows what it read", async () => {
    const { tryOn, object } = await withSecrets();
    expect(await tryOn('title + " " + sn.replace("ee", "i") + nothing')).toEqual({
      subject: expect.stringContaining("Lee"),
      result: { values: ["Chief Li"] },
      reads: [
        { attribute: "title", values: ["Chief"] },
        { attribute: "sn", values: ["Lee"] },
        { attribute: "nothing", values: [] },
      ],
    });
    expect(
      (await tryOn('values("uid").map(one, one + "!") + [dn()]', object)).result.values,
    ).toEqual(["ann!", `uid=ann,${PEOPLE}`]);
    expect(
      (await tryOn('[lookup("places", "roy"), string(1 + 2)].join("-")')).result.values,
    ).toEqual(["Oslo-3"]);
    expect((await tryOn("sn.uper()")).fault).toContain('no function "uper"');
    expect((await tryOn("int(sn)")).fault).toContain("int");
  });

  it("reads no secret, nothing of the environment, and not the module", async () => {
    const { tryOn, object } = await withSecrets();
    expect((await tryOn("password.substring(1)")).result.values).toEqual(["secret)"]);
    expect((await tryOn("userPassword.substring(1)", object)).result.values).toEqual(["secret)"]);
    expect((await tryOn(`lookup("places", sn) + "\${KEY}"`)).result.values).toEqual([
      `\${PLACE}\${KEY}`,
    ]);
    expect((await tryOn("home()")).fault).toContain('no function "home"');
  });

  it("is stopped when it takes too long or grows too large", async () => {
    const { tryOn } = await withSecrets();
    const loops = [..."abcdefghijkl"].reduce(
      (inner, name) => `[1,2,3,4,5,6].all(${name}, ${inner})`,
      "true",
    );
    expect((await tryOn(loops)).fault).toBe("it takes more than 200 ms");
    expect((await tryOn(`[sn]${".map(a, a + a)".repeat(20)}`)).fault).toContain("50000 characters");
    expect((await tryOn(`sn${'.replace("e", "eeee")'.repeat(10)}`)).fault).toContain(
      "50000 characters",
    );
    expect((await tryOn("sn")).result.values).toEqual(["Lee"]);
  });
});

describe("a secret", () => {
  it("is in no answer, and neither is its digest", async () => {
    const { ask, request, write, read, ended, id, run, object } = await withSecrets();
    await write(
      "new.ldif",
      (await read("new.ldif")).replace(/^userPassword.*/im, "userPassword: other"),
    );
    const [drift, preview] = [await ask("/drift", {}), await ask("/previews", {})];
    await ended();
    const showing = [
      ...[`/identities/${id}`, `/identities/${id}/timeline`, `/runs/${run}/changes`],
      ...[`/object?${new URLSearchParams(object)}`, `/previews/${preview.id}/changes`],
      ...["rows", "download?format=csv", "download?format=json"].map(
        (end) => `/drift/${drift.id}/${end}`,
      ),
    ];
    for (const path of [...showing, "/overview", "/rules"]) {
      const text = await (await request(path)).text();
      expect(text, path).not.toMatch(/hmac|ann-one|sixteen-letters|typed-in-the-file/);
      if (showing.includes(path)) expect(text, path).toContain("(secret)");
    }
    expect((await ask("/identities?text=hmac")).items).toEqual([]);
    expect((await ask("/objects?space=old/person&text=hmac")).items).toEqual([]);
  });
});
