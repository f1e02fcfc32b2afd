import { describe, expect, it } from "vitest";
import { explain } from "../../functions/operations/explain/explain.ts";
import { forget } from "../../functions/operations/forget/forget.ts";
import { readJournal } from "../../functions/operations/journal/journal.ts";
import { findIdentities } from "../../functions/operations/search.ts";
import { employee, staff } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { bothHomes } from "../kit/homes.js";
import { ann, bo, DISABLE, dated, office } from "../kit/office.js";
import { all } from "../kit/site.js";
import { GROUPS, hasSlapd } from "../kit/slapd.js";
import { company } from "../kit/story.js";
import { wholeState } from "../kit/whole-state.js";

const HOMES = bothHomes();
const PLANTED = ["xanthe", "quixley", "zorbach", "x-7731", "astrologer", "xq@private"];

const xanthe = employee("X-7731", "Xanthe", "Quixley", {
  Email: "xq@private.test",
  Title: "Astrologer",
});
const married = { ...xanthe, LastName: "Zorbach" };
const reportingTo = (ManagerID, rows) => rows.map((row) => ({ ...row, ManagerID }));

/** Her name is in her DN and in her reports' accounts, and event rules remember old managers. */
const RULES = {
  hr: {
    join: [{ employeeId: "EmployeeID" }],
    rules: [{ on: "import", when: 'old("ManagerID") == "nobody"', abort: true }],
  },
  accounts: {
    provision: { rdn: "cn" },
    deprovision: "delete",
    export: { description: { expr: 'ref("manager", "sn") + ", " + ref("manager", "title")' } },
    rules: [{ on: "export", when: 'old("sn") == "nobody"', abort: true }],
  },
};

function withGroupOfAll(site) {
  const teams = {
    of: "person",
    by: { value: "Everyone" },
    import: { cn: "name", members: "members" },
  };
  site.file.metaverse.group = { attributes: { members: { ref: "person" } }, computed: { teams } };
  site.file.connectors.directory.objects.group = {
    base: GROUPS,
    objectClass: "groupOfNames",
    provision: { rdn: "cn" },
    deprovision: "delete",
    export: { cn: "cn", member: "members" },
  };
}

/** She joins, marries and leaves. Gives her id. */
async function career(site, others, reports = 3) {
  const rest = others.slice(reports);
  const team = (boss) => [...reportingTo(boss, others.slice(0, reports)), ...rest];
  let id;
  for (const rows of [[xanthe, ...team("X-7731")], [married, ...team("X-7731")], team("")]) {
    await site.csv(rows);
    expect(await site.run()).toMatchObject({ status: "ok" });
    id ??= (await findIdentities(site, "hr:X-7731"))[0].id;
  }
  return id;
}

async function tracesIn(site, words) {
  const texts = await wholeState(site.home);
  return words.flatMap((word) =>
    texts
      .filter((text) => text.includes(word))
      .map(
        (text) =>
          `${text.slice(0, 40)} … ${text.slice(Math.max(0, text.indexOf(word) - 80), text.indexOf(word) + 40)}`,
      ),
  );
}

describe.skipIf(!hasSlapd).each(HOMES)("a forgotten leaver, in %s", (_, home) => {
  it("is in no item of the state, and her login is still never given to another", async () => {
    const { site, directory } = await company([], { ...RULES, home: await home() });
    withGroupOfAll(site);
    const others = reportingTo("", staff(2));
    const id = await career(site, others);
    const before = (await wholeState(site.home)).join();
    for (const word of [...PLANTED, id]) expect(before).toContain(word);

    expect(await forget(site, "X-7731", "dpo")).toEqual({
      forgotten: "Xanthe Zorbach (hr X-7731)",
      remaining: [],
    });
    expect(await tracesIn(site, [...PLANTED, id])).toEqual([]);
    const entries = await all(readJournal(site));
    expect(entries.at(-1)).toMatchObject({
      action: "forget",
      by: "dpo",
      about: "one departed person",
    });
    expect(entries.filter(({ type }) => type === "add")).toHaveLength(3);

    // The same number gives the same id, which must not bring the claim back.
    await site.csv([...others, xanthe]);
    await site.run();
    expect((await directory.by("employeeNumber"))["X-7731"].uid).toEqual(["xquixley2"]);
  });
});

describe("forget", () => {
  const undated = (rows) => rows.map((row) => dated(row));
  function inFiles() {
    return office([ann], { ...RULES, hr: { ...RULES.hr, scope: undefined } });
  }

  it("reaches the chunks and memos of a large group", async () => {
    const { site } = await inFiles();
    withGroupOfAll(site);
    const longNames = reportingTo("", staff(500)).map((row) => ({
      ...row,
      FirstName: row.EmployeeID.repeat(50),
    }));
    const id = await career(site, longNames);
    expect((await wholeState(site.home)).join("\n")).toMatch(/^chunks#.*^memos#/ms);
    await forget(site, "uid=xquixley", "dpo");
    expect(await tracesIn(site, [...PLANTED, id])).toEqual([]);
  });

  it("is finished by a second try, wherever the first one died", async () => {
    const { site } = await inFiles();
    const id = await career(site, reportingTo("", staff(1)));
    const { topology, home } = site;
    const claims = (texts) =>
      texts.filter((text) => text.startsWith("term#unique/")).map((text) => text.split(" ")[0]);
    const claimed = new Set(claims(await wholeState(home)));
    const saved = (await all(home.table.everything())).flat();
    for (let nth = 1, isDone = false; !isDone; nth++) {
      const now = (await all(home.table.everything())).flat();
      await home.table.write([
        ...now.map(({ partition, sort }) => ({ partition, sort })),
        ...saved,
      ]);
      isDone = await forget({ topology, home: dyingAt(home, nth) }, "X-7731", "dpo").then(
        () => true,
        () => false,
      );
      if ((await findIdentities({ topology, home }, id)).length > 0)
        await forget({ topology, home }, "X-7731", "dpo");
      expect(await tracesIn(site, [...PLANTED, id])).toEqual([]);
      expect(new Set(claims(await wholeState(home)))).toEqual(claimed);
    }
    const accounts = await site.read("out.ldif");
    expect(await site.run({ mode: "full" })).toMatchObject({ status: "ok" });
    expect(await site.read("out.ldif")).toBe(accounts);
  });

  it("refuses someone who is present, and a leaver whose account is still there", async () => {
    const { site } = await office([ann, bo], { accounts: DISABLE });
    await site.run();
    await expect(forget(site, "sn=Lee", "dpo")).rejects.toThrow("has not departed");
    await site.csv([bo]);
    await site.run();
    await expect(forget(site, "hr:1", "dpo")).rejects.toThrow(
      /still linked to directory uid=alee.*Delete that/,
    );
    await expect(forget(site, "hr:9", "dpo")).rejects.toThrow("Nobody matches");
  });

  it("leaves a namesake's history whole, and says where a source still names the leaver", async () => {
    const twin = dated(employee(2, "Ann", "Lee", { ManagerID: "1" }));
    const { site } = await office([ann, twin], { accounts: {} });
    await site.run();
    await site.csv([twin]);
    await site.run();
    expect((await forget(site, "hr:1", "dpo")).remaining).toEqual([
      { space: "hr/person", name: "2", attributes: ["ManagerID"] },
    ]);
    const { history } = await explain(site, "hr:2", site.clock);
    expect(history.find(({ type }) => type === "add").changes).toMatchObject({
      cn: { after: ["Ann Lee"] },
      uid: { after: ["alee2"] },
    });
    expect(history.at(-1).changes.manager).toMatchObject({ before: [], redacted: true });
  });

  it("waits while the leaver has yet to be taken out of another account", async () => {
    const rules = [{ on: "export", when: 'deleted("manager")', approval: { by: "operator" } }];
    const { site } = await office([], { accounts: { rules } });
    await site.csv(undated([xanthe, { ...bo, ManagerID: "X-7731" }]));
    await site.run();
    const [{ id }] = await findIdentities(site, "X-7731");
    await site.csv([bo]);
    await site.run();
    await expect(forget(site, id, "dpo")).rejects.toThrow(
      "yet to be taken out of directory uid=broy",
    );
    await site.approve((await site.inbox())[0]);
    await site.run();
    await forget(site, id, "dpo");
    expect(await tracesIn(site, [...PLANTED, id])).toEqual([]);
  });

  it("takes the leaver out of another's inbox item and of the decisions on it", async () => {
    const hr = { join: [{ employeeId: "EmployeeID" }, { mail: "Email" }] };
    const { site } = await office(undated([xanthe, bo]), { hr, accounts: {} });
    await site.run();
    const [{ id }] = await findIdentities(site, "X-7731");
    await site.csv([bo]);
    await site.run();
    await site.csv([bo, { ...ann, Email: xanthe.Email }]);
    await site.run();
    const [item] = await site.inbox();
    expect(item.summary).toContain("Xanthe");
    await site.reject(item);
    await forget(site, id, "dpo");
    await site.run();
    expect(await tracesIn(site, ["xanthe", "quixley", "x-7731", id])).toEqual([]);
    expect(await site.dump()).toHaveLength(2);
  });
});
