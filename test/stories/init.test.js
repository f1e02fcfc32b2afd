import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { fillIn } from "../../functions/config/environment.ts";
import { list, text as yamlOf } from "../../functions/operations/init/draft.ts";
import { initFrom } from "../../functions/operations/init/init.ts";
import { initialised } from "../kit/init.js";
import { openDirectory, scratchFolder } from "../kit/site.js";
import { account, GROUPS, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { sharedServer } from "../kit/sql/database.js";
import { hasPostgres, startPostgres } from "../kit/sql/postgres.js";

const fromCsv = (...lines) =>
  initialised({ from: "hr.csv", files: { "hr.csv": `${lines.join("\n")}\n` } });
const rulesIn = ({ text }, type = "person") =>
  Object.values(parse(text).connectors)[0].objects[type];

describe("a first topology from a CSV file", () => {
  it("has the anchor, the join keys, the usual names and the manager, and no value", async () => {
    const result = await fromCsv(
      "Surname,First Name,E-Mail,Emp No.,Dept Id,Reports To,Shoe Size,Password,SSN",
      "Lee,Ann,ann@example.test,1,2,,38,hunter2,111",
      "Roy,Bo,bo@example.test,2,1,1,44,hunter3,222",
      "Kim,Cy,,3,1,1,41,hunter4,333",
    );
    expect(rulesIn(result)).toEqual({
      anchor: "Emp No.",
      project: true,
      join: [{ employeeId: "Emp No." }, { mail: "E-Mail" }],
      import: {
        employeeId: "Emp No.",
        givenName: "First Name",
        sn: "Surname",
        mail: "E-Mail",
        department: "Dept Id",
        manager: "Reports To",
      },
    });
    expect(result.text).toContain("# an employee number, filled and unique in all 3");
    expect(result.text).toContain("# shoeSize: Shoe Size");
    expect(result.text).not.toMatch(/Lee|Ann|example\.test|hunter|Password|SSN/);
    expect(result.identities.filter(({ attributes }) => attributes.manager)).toHaveLength(2);
    expect(result.warnings).toEqual([]);
  });

  it.each([
    ["an id before an address", "Mail,ID\na@x.test,7\nb@x.test,9", "ID", false],
    ["a code in the first column", "Kennung,Name\nK17,Ann\nK04,Bo", "Kennung", false],
    [
      "an address before the place of a row",
      "#,Name,Mail\n1,A,a@x.test\n2,B,b@x.test",
      "Mail",
      true,
    ],
    ["an address before an id with gaps", "Staff No,Mail\n7,a@x.test\n,b@x.test", "Mail", true],
    ["a name as the last resort", "Name,Room\nAnn,1\nBo,2", "Name", true],
    ["by name alone if there are no rows", "Name,EmployeeID", "EmployeeID", false],
  ])("takes as the anchor %s", async (_, content, anchor, isWeak) => {
    const result = await fromCsv(content);
    expect(rulesIn(result).anchor).toBe(anchor);
    expect(result.text.includes("# Warning: There is no stable id")).toBe(isWeak);
  });

  it("names the columns of a file that has no header, and copies none of its first row", async () => {
    const result = await fromCsv("K17;Ann Lee;ann@x.test", "K04;Bo Roy;bo@x.test");
    expect(rulesIn(result)).toMatchObject({ anchor: "Column1", join: [{ mail: "Column3" }] });
    expect(result.text).not.toMatch(/Ann|K17/);
    expect(result.identities).toHaveLength(2);
  });

  it("proposes no join on an address that two people share", async () => {
    const result = await fromCsv("EmployeeID,Mail", "1,a@x.test", "2,A@x.test");
    expect(rulesIn(result).join).toEqual([{ employeeId: "EmployeeID" }]);
  });

  it.each([
    ["Id,Mail,Boss\n1,a@x.test,\n2,b@x.test,a@x.test", { from: "Boss", by: "mail" }],
    ["Id,Up\nE1,\nE2,E1\nE3,E1", "Up"],
    ["Id,Floor\n1,\n2,1\n3,1", undefined],
    ["Id,Manager\n1,Ann Lee\n2,Ann Lee", undefined],
  ])("takes a column for the manager only if it points at people (%#)", async (content, flow) => {
    expect(rulesIn(await fromCsv(content)).import.manager).toEqual(flow);
  });

  it("keeps odd column names as text, and leaves out those that cannot be used", async () => {
    const odd = `\${ID} #: 'x'`;
    const result = await fromCsv(`${odd},constructor,"a\nb: c",null,Name`, "K7,a,b,c,Ann");
    expect(result.identities[0].attributes).toEqual({ sourceId: ["K7"], displayName: ["Ann"] });
    expect(result.text).toContain('# null: "null"');
    expect(result.warnings.join()).toMatch(/Column 2 is left out.*Column 3 is left out/);
  });

  it("writes any text so that it loads as itself", () => {
    const unit = fc.oneof(
      fc.constantFrom(..."$}{:# -a\n'\"\\", "${"),
      fc.string({ unit: "binary" }),
    );
    const loaded = (yaml) => parse(`key: ${yaml} # why`, { schema: "failsafe" }).key;
    const filled = (typed) => fillIn(typed, {}, expect.unreachable);
    fc.assert(
      fc.property(fc.string({ unit }), (value) => {
        expect(filled(loaded(yamlOf(value)))).toBe(value);
        expect(loaded(list([value])).map(filled)).toEqual([value]);
      }),
    );
  });

  it("writes nothing if no column can be the anchor, and never overwrites", async () => {
    const folder = await scratchFolder();
    const [from, config] = ["hr.csv", "rejoin.yaml"].map((name) => join(folder, name));
    await writeFile(from, "EmployeeID,Room\n1,4\n1,5\n");
    await expect(initFrom({ folder, from })).rejects.toThrow(/"EmployeeID" is repeated in 1 of 2/);
    await expect(initFrom({ folder, from, table: "a" })).rejects.toThrow(/--table does not apply/);
    expect(existsSync(config)).toBe(false);
    await writeFile(config, "mine");
    await expect(initFrom({ folder, from })).rejects.toThrow(/exists already/);
    expect(await readFile(config, "utf8")).toBe("mine");
  });
});

describe.skipIf(!hasSlapd)("a first topology from a directory", () => {
  const ANA = `uid=ana,${PEOPLE}`;
  const STAFF =
    account("ana", { employeeNumber: "7", mail: ["a@x.test", "team@x.test"] }) +
    account("bo", { mail: ["b@x.test", "team@x.test"], manager: ANA, userPassword: "hunter2" });
  const from = ({ url, bindDn, password }, path = "") => ({
    from: url + path,
    bindDn,
    secret: password,
  });

  it("finds people and groups from the root, and neither writes nor keeps the password", async () => {
    const group = { objectClass: "groupOfNames", cn: "staff", member: ANA };
    const directory = await openDirectory(STAFF + record(`cn=staff,${GROUPS}`, group), {
      accessLog: true,
    });
    const before = await directory.stamps();
    const result = await initialised(from(directory));
    expect(rulesIn(result)).toMatchObject({
      base: PEOPLE,
      objectClass: "inetOrgPerson",
      anchor: "entryUUID",
      join: [{ employeeId: "employeeNumber" }, { login: "uid" }],
      import: { mail: "mail", manager: "manager" },
    });
    expect(rulesIn(result, "group")).toMatchObject({ base: GROUPS, import: { members: "member" } });
    expect(result.identities).toHaveLength(3);
    expect(result.text).toContain(`password: \${LDAP_PASSWORD}`);
    expect(result.text).not.toMatch(new RegExp(`${directory.password}|x\\.test|uid=ana`));
    expect(await directory.stamps()).toBe(before);
  });

  it("takes its base from the URL, reads POSIX groups, and says what is missing", async () => {
    const group = { objectClass: "posixGroup", cn: "staff", gidNumber: "9", memberUid: "bo" };
    const directory = await openDirectory(STAFF + record(`cn=staff,${SUFFIX}`, group));
    const whole = await initialised(from(directory, `/${encodeURIComponent(SUFFIX)}`));
    expect(whole.identities.find(({ type }) => type === "group").attributes.members).toHaveLength(
      1,
    );
    expect(rulesIn(await initialised(from(directory, `/${PEOPLE}`)), "group")).toBeUndefined();

    const fails = (request) => expect(initialised({ ...from(directory), ...request })).rejects;
    await fails(from(directory, `/${GROUPS}`)).toThrow(/shows no people under ou=groups/);
    await fails({ bindDn: undefined }).toThrow(/--bind-dn/);
    await fails({ secret: undefined }).toThrow(/LDAP_PASSWORD/);
    await fails({ secret: "wrong" }).toThrow(/password or `bindDn` is wrong/);
    await fails({ from: directory.url.replace("//", "//me:hunter2@") }).toThrow(
      /^Write the URL as/,
    );
  });
});

describe.skipIf(!hasPostgres)("a first topology from a table", () => {
  const databaseWith = sharedServer(startPostgres);
  async function fromTable(statements, table = "people") {
    const { url, password } = await databaseWith(statements);
    const from = url.replace("@", `:${encodeURIComponent(password)}@`);
    const result = await initialised({ from, table, secret: password });
    expect(result.text).toContain(`url: ${url}\n    password: \${SQL_PASSWORD}\n`);
    return result;
  }

  it("takes the primary key as the anchor, and the password out of the URL", async () => {
    const result = await fromTable(
      `create schema hr;
       create table hr."Staff" ("Key" int primary key, last_name text, email text, boss int, photo bytea);
       insert into hr."Staff" select n, 'Lee', n || '@x.test', nullif(n / 2, 0) from generate_series(1, 1100) n`,
      "hr.Staff",
    );
    expect(rulesIn(result)).toMatchObject({
      table: "hr.Staff",
      anchor: "Key",
      join: [{ mail: "email" }],
      import: { sn: "last_name", manager: "boss" },
    });
    expect(result.text).toContain("the primary key, filled and unique in all 1100");
  });

  it.each([
    ["email text primary key, staff_no text", "staff_no"],
    ["site text, number text, primary key (site, number)", ["site", "number"]],
  ])("finds the anchor of a table with %s", async (columns, anchor) => {
    const rows = "insert into people values ('a@x.test', '7'), ('b@x.test', '9')";
    const result = await fromTable(`create table people (${columns}); ${rows}`);
    expect(rulesIn(result).anchor).toEqual(anchor);
    expect(result.identities).toHaveLength(2);
  });

  it("says what is missing, without the password", async () => {
    const { url, password } = await databaseWith("");
    await expect(initialised({ from: url })).rejects.toThrow(/--table/);
    await expect(initialised({ from: url, table: "a", secret: password })).rejects.toThrow(/table/);
    await expect(initialised({ from: "db2://a:hunter2@b/c" })).rejects.toThrow(
      /^(?!.*hunter).*scheme/,
    );
  });
});
