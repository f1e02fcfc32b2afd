import { rm } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { RejoinError } from "../../functions/model/errors.ts";
import { accountRules, employee, ldap, staff } from "../kit/company.js";
import { counts, openDirectory } from "../kit/site.js";
import { account, hasSlapd, PEOPLE, record, SUFFIX } from "../kit/slapd.js";
import { company, expectSilentRun, modify, syncedCompany } from "../kit/story.js";

const rows = staff(5);

describe.skipIf(!hasSlapd)("a source that cannot be read", () => {
  it.each([
    ["its file is missing", /hr\.csv/, (site) => rm(join(site.folder, "hr.csv"))],
    ["a column is missing", /Title/, (site) => site.csv(rows.map(({ Title, ...rest }) => rest))],
    [
      "a quote is never closed",
      /quote/i,
      async (site) => site.write("hr.csv", `${await site.read("hr.csv")}9,"Ann`),
    ],
  ])("fails with the cause and changes nothing when %s", async (_, cause, spoil) => {
    const story = await syncedCompany(rows);
    await spoil(story.site);
    const report = await expectSilentRun(story);
    expect(report).toMatchObject({
      status: "failed",
      connectors: { hr: { error: expect.stringMatching(cause) } },
    });

    await story.site.csv(rows);
    expect(await expectSilentRun(story)).toMatchObject({ status: "ok" });
  });

  it.each([
    ["dies", () => Promise.reject(new Error("Out of memory")), /Out of memory/],
    ["runs out of time", (time) => Object.assign(time, { left: 0 }), /does not fit/],
  ])("fails alone when its read %s", async (_, mishap, cause) => {
    const { site, directory } = await syncedCompany(rows);
    await directory.write(modify(`uid=alee,${PEOPLE}`, { title: "Emperor" }));
    const time = { left: 60_000 };
    // The shortage is felt once, by the read that caused it.
    function deadline() {
      const { left } = time;
      time.left = 60_000;
      return site.clock + left;
    }
    const ailing = (connector) => ({
      async *read() {
        for await (const page of connector.read()) {
          await mishap(time);
          yield page;
        }
      },
    });
    const wrap = (connector, name) => name === "hr" && ailing(connector);
    const { connectors } = await site.run({ mode: "full", wrap, runtime: { deadline } });
    expect(connectors.hr.error).toMatch(cause);
    expect(connectors.directory.exported).toEqual(counts({ modified: 1 }));
  });

  it("quotes no person's cell when the header is missing, since the message is logged", async () => {
    const { site } = await company(rows);
    await site.write("hr.csv", "1000,Planted,Lee\n");
    expect((await site.run()).connectors.hr.error).toMatch(/no column "\w+"\. Add/);
  });

  it("deletes nobody when the read breaks off half way", async () => {
    const story = await syncedCompany(rows);
    const cutShort = (connector) => ({
      async *read() {
        for await (const page of connector.read())
          yield { ...page, entries: page.entries.slice(0, 2) };
        throw new RejoinError("The connection was lost.");
      },
    });
    expect(await expectSilentRun(story, { mode: "full", wrap: cutShort })).toMatchObject({
      status: "failed",
      connectors: { hr: { error: "The connection was lost." } },
    });
    expect(await expectSilentRun(story)).toMatchObject({ status: "ok" });
    expect(await story.site.dump()).toHaveLength(5);
  });
});

describe.skipIf(!hasSlapd)("a row that cannot be used", () => {
  it.each([
    ["an empty anchor", { EmployeeID: "" }, /line 2/],
    ["another row's anchor", { EmployeeID: "1001" }, /duplicate anchor 1001 \(lines 2, 3\)/],
    ["an anchor past the limit", { EmployeeID: "1".repeat(801) }, /line 2.*800 bytes/],
  ])(
    "is named and deprovisions nobody when it has %s, and the rest go on",
    async (_, fault, cause) => {
      const { site, directory } = await syncedCompany(rows);
      await site.csv([
        { ...rows[0], ...fault },
        rows[1],
        { ...rows[2], Title: "Lead" },
        ...rows.slice(3),
      ]);

      const report = await site.run();
      expect(report.connectors.directory.exported).toEqual(counts({ modified: 1 }));
      expect(report.inbox).toEqual({ ambiguous: 0, held: 1, approval: 0, error: 1 });
      expect((await site.inbox()).find(({ kind }) => kind === "error").summary).toMatch(cause);
      expect(await expectSilentRun({ site, directory })).toMatchObject({ status: "attention" });

      await site.csv(rows);
      expect(await site.run()).toMatchObject({ status: "ok" });
      expect(await directory.accounts()).toHaveLength(5);
    },
  );

  it("stops holding leavers once it is rejected, which excuses no other row", async () => {
    const starter = employee("", "New", "Starter");
    const { site, directory } = await company([starter, ...rows]);
    await site.run();
    await site.reject((await site.inbox())[0]);
    await site.csv([starter, ...rows.slice(1)]);
    expect(await site.run()).toMatchObject({ status: "ok", identities: { deleted: 1 } });

    await site.csv([
      { ...starter, EmployeeID: "1" },
      { ...rows[1], EmployeeID: "" },
      ...rows.slice(2),
    ]);
    expect(await site.run()).toMatchObject({ inbox: { held: 1, error: 1 } });
    expect(await directory.by("employeeNumber")).toHaveProperty("1001");
  });

  it("is named when its values multiply into too many join keys", async () => {
    const many = Array.from({ length: 400 }, (_, index) => `v${index}`);
    const existing = account("hoarder", { givenName: many, sn: many });
    const { site, directory } = await company(rows, {
      existing,
      accounts: { join: [{ givenName: "givenName", sn: "sn" }] },
    });
    expect(await site.run()).toMatchObject({ status: "attention", identities: { projected: 5 } });
    expect((await site.inbox())[0].summary).toMatch(/uid=hoarder.*more than 1000 keys/);
    expect(await directory.accounts()).toMatchObject([{ uid: ["hoarder"] }]);
  });
});

describe.skipIf(!hasSlapd)("a target that cannot be reached", () => {
  it("gets nothing while the others carry on, and catches up afterwards", async () => {
    const { site, directory } = await company(rows, {
      existing: account("old", { employeeNumber: "1000" }),
    });
    const second = await openDirectory();
    site.file.connectors.second = ldap(second, { person: accountRules() });
    await directory.stop();
    expect(await site.run()).toMatchObject({
      status: "failed",
      connectors: { second: { exported: { added: 5 } } },
    });

    await directory.start();
    expect((await site.run()).connectors.directory.exported).toEqual(
      counts({ added: 4, modified: 1 }),
    );
  });

  it("names a wrong password without showing it", async () => {
    const story = await syncedCompany(rows);
    story.site.file.connectors.directory.password = "hunter2";
    const report = await expectSilentRun(story);
    expect(report.connectors.directory.error).toMatch(/password/);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });
});

describe.skipIf(!hasSlapd)("accounts that drop out of sight", () => {
  /** The rights to see an entry's class hang on its description, so a test can take them away. */
  async function withRights() {
    const { site, directory } = await company(
      [employee(1, "Ann", "Lee"), employee(2, "Bo", "Roy")],
      {
        existing: record(`cn=sync,${SUFFIX}`, {
          objectClass: "person",
          cn: "sync",
          sn: "sync",
          userPassword: "pw",
        }),
        server: {
          database: ["access to filter=(description=hidden) by * =w", "access to * by * write"],
        },
      },
    );
    Object.assign(site.file.connectors.directory, { bindDn: `cn=sync,${SUFFIX}`, password: "pw" });
    await site.run();
    const hide = (uid, description = "hidden") =>
      directory.write(modify(`uid=${uid},${PEOPLE}`, { description }));
    return { site, directory, hide };
  }

  it("are not made again under the next login, and are adopted when they are back", async () => {
    const story = await withRights();
    await story.hide("alee");
    await expectSilentRun(story);
    expect((await story.site.inbox())[0].summary).toContain("out of sight");

    await story.hide("alee", "");
    expect(await expectSilentRun(story)).toMatchObject({ status: "ok" });
  });

  it("are held however few when the target reads as empty", async () => {
    const story = await withRights();
    await story.hide("alee");
    await story.hide("broy");
    expect(await expectSilentRun(story)).toMatchObject({ inbox: { held: 1, error: 0 } });
  });
});

describe.skipIf(!hasSlapd)("an entry that the server rejects", () => {
  const refused = employee(1, "Zoe", "Lee", { Email: "zoë@example.test" });

  it("fails alone with the server's message, and goes through once it is corrected", async () => {
    const { site, directory } = await company([refused, ...rows]);
    expect(await site.run()).toMatchObject({
      status: "attention",
      connectors: { directory: { exported: { added: 5 } } },
    });
    expect((await site.inbox())[0].summary).toMatch(/Zoe Lee \(hr 1\).*mail.*syntax/);

    await site.csv([{ ...refused, Email: "zoe@example.test" }, ...rows]);
    expect(await site.run()).toMatchObject({ status: "ok" });
    expect((await directory.by("employeeNumber"))[1].uid).toEqual(["zlee"]);
  });

  it("is tried again with longer and longer rests, at once on approval, and not after rejection", async () => {
    const { site } = await company([refused]);
    const attemptsAfter = async (minutes) => {
      site.clock += minutes * 60_000;
      await site.run();
      return (await site.inbox(true))[0].attempts;
    };
    const attempts = [];
    for (const minutes of [0, 0, 0, 1, 1, 1]) attempts.push(await attemptsAfter(minutes));
    expect(attempts).toEqual([1, 2, 2, 3, 3, 4]);

    await site.approve((await site.inbox())[0]);
    expect(await attemptsAfter(0)).toBe(5);
    await site.reject((await site.inbox())[0]);
    expect(await attemptsAfter(600)).toBe(5);
    expect(await site.inbox()).toEqual([]);
  });

  it("leaves the inbox when its person leaves", async () => {
    const { site } = await company([refused, ...rows]);
    await site.run();
    await site.run();
    await site.csv(rows);
    expect(await site.run()).toMatchObject({ status: "ok" });
  });
});
