import { describe, expect, it } from "vitest";
import { explain } from "../../functions/operations/explain/explain.ts";
import { search } from "../../functions/operations/search.ts";
import { employee, hrFile, staff } from "../kit/company.js";
import { group, numbered, people, twoTrees } from "../kit/groups.js";
import { bothHomes } from "../kit/homes.js";
import { ann, bo, dated, office } from "../kit/office.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { company } from "../kit/story.js";

const HOMES = bothHomes();
const why = (site, query) => explain(site, query, site.clock);

async function accountOf(site, query) {
  const [{ state, reasons }] = (await why(site, query)).accounts;
  return [state, ...reasons.map(({ cause }) => cause)];
}

describe.skipIf(!hasSlapd).each(HOMES)("explain, in %s", (_, home) => {
  it("says where values came from, and why some people have no account", async () => {
    const existing = [
      account("annie", { mail: "e1@example.test", title: "Typist" }),
      account("cy1", { mail: "e3@example.test" }),
      account("cy2", { mail: "e3@example.test" }),
      account("printer", { mail: "printer@example.test" }),
    ];
    const rows = [
      employee(1, "Ann", "Lee", { ManagerID: "2" }),
      employee(2, "Bo", "Roy", { Title: "Intern" }),
      employee(3, "Cy", "Kim"),
      employee(4, "Di", "Diaz", { Email: "dí@example.test" }),
    ];
    const { site, directory } = await company(rows, {
      home: await home(),
      existing: existing.join(""),
      accounts: {
        scope: { export: 'title != "Intern"' },
        import: { title: "title" },
        export: { title: undefined },
      },
    });
    await site.run();

    const explained = await why(site, "MAIL=E1@example.test");
    expect(explained).toMatchObject({
      label: "Ann Lee (hr 1)",
      links: {
        hr: { by: "projection" },
        directory: { dn: `uid=annie,${PEOPLE}`, by: "mail = mail" },
      },
      attributes: {
        givenName: { values: ["Ann"], source: "hr", lost: [] },
        manager: { values: ["Bo Roy (hr 2)"] },
        title: {
          values: ["Clerk"],
          lost: [{ source: "directory", values: ["Typist"], cause: "rank" }],
        },
      },
      accounts: [{ target: "directory", state: "in line", reasons: [] }],
    });
    expect(explained.history.at(-1)).toMatchObject({
      kind: "write",
      changes: { sn: { after: ["Lee"] } },
    });
    const { anchor } = explained.links.directory;
    for (const query of [
      explained.id,
      "1",
      "hr:1",
      anchor,
      `UID=Annie, ${PEOPLE}`,
      "uid=annie",
      "sn=lee",
      "cn=Ann Lee",
    ]) {
      expect(await why(site, query), query).toEqual(explained);
    }

    expect(await accountOf(site, "hr:2")).toEqual(["none", "out of scope"]);
    expect(await accountOf(site, "hr:3")).toEqual(["none", "ambiguous"]);
    expect((await why(site, "hr:4")).accounts[0].reasons).toMatchObject([
      { cause: "failed", detail: expect.stringContaining("syntax") },
    ]);
    expect(await why(site, `uid=cy1,${PEOPLE}`)).toMatchObject({
      kind: "object",
      reasons: [{ cause: "ambiguous" }],
    });
    expect((await why(site, `uid=printer,${PEOPLE}`)).reasons).toMatchObject([
      { cause: "no match", detail: expect.stringContaining("printer@example.test") },
    ]);
    expect((await why(site, "title=Clerk")).identities).toHaveLength(3);
    expect((await search(site, "ANNI")).hits).toMatchObject([{ id: explained.id }]);

    await site.csv([...rows, employee(5, "Ed", "Shah")]);
    await directory.stop();
    await site.run();
    expect((await why(site, "hr:5")).accounts[0]).toMatchObject({
      wanted: "create",
      reasons: [{ cause: "waiting", detail: expect.stringContaining("directory failed") }],
    });
  });
});

describe("explain", () => {
  it("follows someone from before their start to after their grace", async () => {
    const { site, on } = await office([{ ...ann, Start: "2090-02-01", End: "2090-03-01" }, bo]);
    await on("2090-01-01");
    expect(await accountOf(site, "hr:1")).toEqual(["none", "not started"]);
    site.clock = Date.parse("2090-02-02");
    await site.run({ provision: false });
    expect((await why(site, "hr:1")).accounts[0].reasons[0].detail).toContain(
      "provisioning is off",
    );
    await on("2090-02-02");
    await on("2090-03-05");
    expect(await accountOf(site, "hr:1")).toEqual(["disabled", "ended", "waiting"]);
    await site.csv([bo]);
    await on("2090-05-01");
    expect(await accountOf(site, "hr:1")).toEqual(["none", "departed"]);
  });

  it("names the hold that keeps an account from being changed", async () => {
    const rows = staff(30).map((row) => dated(row));
    const { site } = await office(rows);
    await site.run();
    await site.csv(rows.slice(15).map((row) => ({ ...row, Title: "" })));
    await site.run();
    const idOf = async (connector) =>
      (await site.inbox()).find((item) => item.connector === connector).id;
    expect((await why(site, "1020")).accounts).toMatchObject([
      {
        state: "differs",
        wanted: "change title",
        reasons: [{ cause: "held", item: await idOf("directory") }],
      },
    ]);
    expect((await why(site, "1000")).links.hr.reasons).toMatchObject([
      { cause: "gone" },
      { cause: "held", item: await idOf("hr") },
    ]);
  });

  it("shows what event rules abort, and what waits for approval or was refused", async () => {
    const approval = { by: "operator" };
    const { site } = await office(
      [ann, bo, dated(employee(3, "Cy", "Kim")), dated(employee(4, "Di", "Diaz"))],
      {
        hr: {
          rules: [
            { on: "import", when: 'LastName == "Diaz"', abort: true },
            { on: "import", when: 'Title == "Tsar"', abort: ["title"] },
            {
              on: "import",
              when: 'replaced("LastName")',
              approval: { ...approval, attributes: ["sn"] },
            },
          ],
        },
        accounts: {
          rules: [
            { on: "export", when: 'sn == "Roy"', abort: true },
            { on: "export", when: 'sn == "Kim"', approval },
          ],
        },
      },
    );
    await site.run();
    expect(await accountOf(site, "2")).toEqual(["none", "aborted"]);
    expect(await accountOf(site, "3")).toEqual(["none", "awaiting approval"]);
    expect(await why(site, "4")).toMatchObject({ kind: "object", reasons: [{ cause: "aborted" }] });
    await site.reject((await site.inbox())[0]);
    await site.csv([{ ...ann, Title: "Tsar", LastName: "Fox" }, dated(employee(3, "Cy", "Kim"))]);
    await site.run();
    expect(await accountOf(site, "3")).toEqual(["none", "refused"]);
    expect((await why(site, "1")).attributes).toMatchObject({
      title: { values: ["Clerk"], lost: [{ values: ["Tsar"], cause: "aborted" }] },
      sn: { values: ["Lee"], lost: [{ values: ["Fox"], cause: "awaiting approval" }] },
    });
  });

  it("says when a value lost to a later edit, or to the end of its period", async () => {
    const sources = { payroll: hrFile({ join: [{ employeeId: "EmployeeID" }] }, "payroll.csv") };
    const { site, on } = await office([{ ...ann, End: "2090-01-31" }], { sources });
    site.file.metaverse.person.attributes.title = { authority: "latest" };
    await site.csv([{ ...ann, LastName: "Fox" }], "payroll.csv");
    await on("2090-01-01");
    await site.csv([{ ...ann, LastName: "Fox", Title: "Chief" }], "payroll.csv");
    await on("2090-02-02");
    expect((await why(site, "hr:1")).attributes).toMatchObject({
      sn: { source: "payroll", lost: [{ values: ["Lee"], cause: "period" }] },
      title: { source: "payroll", lost: [{ values: ["Clerk"], cause: "authority" }] },
    });
  });

  it("shows the first members of a group by name", async () => {
    const { site, sync } = await twoTrees();
    await sync(people(numbered(40)) + group("All", numbered(40)));
    const { attributes, accounts, history } = await why(site, "cn=All");
    expect(attributes.members).toMatchObject({
      more: 30,
      values: Array(10).fill(expect.stringMatching(/^u\d+ \(source/)),
    });
    expect(accounts).toMatchObject([{ state: "in line" }]);
    expect(history.at(-1).changes.member.more).toEqual({ after: 30 });
  });
});

describe("search", () => {
  it("finds whole values and parts in any case, and leavers on request", async () => {
    const odd = dated(employee(3, 'Jürgen "Jo"', "Straße\\Lee"));
    const { site } = await office([ann, bo, odd], { accounts: {} });
    await site.run();
    await site.csv([bo, odd]);
    await site.run();
    const found = async (query, options) =>
      (await search(site, query, options)).hits.map(({ label }) => label.at(-2));
    expect(await found("LEE")).toEqual(["3"]);
    expect(await found("lee", { leavers: true })).toEqual(["1", "3"]);
    expect(await found("sn=STRASSE\\l")).toEqual(["3"]);
    expect(await found('JÜRGEN "jo"', { exact: true })).toEqual(["3"]);
    expect(await found("sn=Ro", { exact: true })).toEqual([]);
    expect(await found("title=roy")).toEqual([]);
    expect(await found("projection")).toEqual([]);
    expect(await found("ou=people")).toEqual(["2", "3"]);
    expect(await search(site, "clerk", { limit: 1 })).toMatchObject({ hits: [{}], more: true });
    await expect(search(site, "sn= ")).rejects.toThrow("some text");
  });
});
