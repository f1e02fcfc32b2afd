import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { backup, restore } from "../../functions/operations/backup/backup.ts";
import { explain } from "../../functions/operations/explain/explain.ts";
import { readJournal } from "../../functions/operations/journal/journal.ts";
import { staff } from "../kit/company.js";
import { bothHomes } from "../kit/homes.js";
import { mirror } from "../kit/mirror.js";
import { ann, bo, office } from "../kit/office.js";
import { all, openDirectory, openSite } from "../kit/site.js";
import { account, hasSlapd, PEOPLE } from "../kit/slapd.js";
import { modify, syncedCompany } from "../kit/story.js";
import { wholeState } from "../kit/whole-state.js";

const HOMES = bothHomes();
const DAY = 86_400_000;
const read = (site, filter) => all(readJournal(site, filter, { now: site.clock }));

describe.skipIf(!hasSlapd).each(HOMES)("the journal, in %s", (_, home) => {
  it("has every write and decision in order of time, with who, before and after", async () => {
    const rows = staff(13);
    const { site } = await syncedCompany(rows, {
      home: await home(),
      accounts: { provision: { rdn: "mail" } },
    });
    const mover = { ...rows[0], Title: "Chief", Email: "ann@example.test" };
    site.clock += 1000;
    await site.csv([mover, ...rows.slice(12)]);
    const second = await site.run();
    site.clock += 1000;
    await site.approve((await site.inbox())[0]);
    const third = await site.run();

    const entries = await read(site);
    expect(entries.map(({ at }) => at)).toEqual(entries.map(({ at }) => at).sort());
    const writes = (type) => entries.filter((entry) => entry.type === type);
    expect([writes("add").length, writes("delete").length]).toEqual([13, 11]);
    expect(writes("delete")[0]).toMatchObject({
      run: third.run,
      by: "deprovision",
      changes: { employeeNumber: { before: [expect.any(String)], after: [] } },
    });
    expect(await read(site, { kinds: ["decision"], connector: "hr" })).toMatchObject([
      { run: second.run, by: "brake", action: "hold" },
      {
        run: third.run,
        by: "operator",
        action: "approve",
        decidedAt: expect.stringMatching(/Z$/),
        about: expect.stringContaining("11 objects gone"),
      },
    ]);
    const title = { before: ["Clerk"], after: ["Chief"] };
    expect(await read(site, { identity: "hr:1000", run: second.run })).toMatchObject([
      {
        kind: "values",
        label: "Ann Lee (hr 1000)",
        changes: { title: { ...title, origin: { after: "hr" } } },
      },
      { kind: "write", type: "modify", by: "export", changes: { title } },
      { kind: "write", type: "rename", newDn: `mail=ann@example.test,${PEOPLE}` },
    ]);
    expect(await read(site, { since: site.clock })).toEqual(await read(site, { run: third.run }));
  });
});

describe("the journal", () => {
  it("says who paused, resumed and restored", async () => {
    const { site } = await office([ann]);
    site.clock = Date.now();
    await site.run();
    await site.pause("directory");
    await site.resume("directory");
    await backup(site, join(site.folder, "state.gz"));
    await restore(site, join(site.folder, "state.gz"), "root", true);
    expect(await read(site, { kinds: ["decision"] })).toMatchObject([
      { action: "pause", by: "operator", space: "directory", run: undefined },
      { action: "resume", by: "operator" },
      { action: "restore", by: "root" },
    ]);
  });

  it("shows nothing past its time, and an idle system starts a run that removes it", async () => {
    const { site } = await office([ann, bo]);
    const stored = async () =>
      (await wholeState(site.home)).filter((text) => text.startsWith("journal#"));
    await site.run();
    site.clock += 10 * DAY;
    expect((await site.watch("hr")).due).toBeUndefined();
    site.file.journal = { keep: "30d" };
    expect((await site.watch("hr")).due).toBe("the topology has changed");
    await site.run();

    site.clock += 20.5 * DAY;
    expect(await stored()).not.toEqual([]);
    expect(await read(site)).toEqual([]);
    expect((await explain(site, "hr:1", site.clock)).history).toEqual([]);
    site.clock += DAY;
    expect((await site.watch("hr")).due).toBeDefined();
    await site.run();
    expect(await stored()).toEqual([]);
    expect((await site.watch("hr")).due).toBeUndefined();
  });

  it.skipIf(!hasSlapd)("holds no secret, and shows not even its digest", async () => {
    const source = await openDirectory(account("ann", { userPassword: "first-secret" }));
    const file = {
      ...mirror(source, await openDirectory()),
      secretKey: "a key that is long enough",
    };
    const userPassword = { from: "userPassword", secret: true };
    Object.assign(file.connectors.source.objects.person.import, { userPassword });
    const site = await openSite(file);
    await site.run();
    await source.write(modify(`uid=ann,${PEOPLE}`, { userPassword: "second-secret" }));
    await site.run();
    expect((await read(site)).at(-1).changes).toMatchObject({
      userPassword: { before: ["(secret)"], after: ["(secret)"] },
    });
    expect(JSON.stringify(await explain(site, "uid=ann"))).not.toContain("hmac");
    expect((await wholeState(site.home)).join()).not.toMatch(/first-secret|second-secret/);
  });
});
