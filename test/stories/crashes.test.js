import { describe, expect, it } from "vitest";
import { openOverlayHome } from "../../functions/store/embedded/overlay.ts";
import { advance } from "../../functions/workflow/advance.ts";
import { begin } from "../../functions/workflow/begin/begin.ts";
import { report as summarize } from "../../functions/workflow/report/report.ts";
import { work } from "../../functions/workflow/work.ts";
import { accountRules, employee, hrFile, staff } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { openSite } from "../kit/site.js";
import { account, hasSlapd } from "../kit/slapd.js";
import { company, expectSilentRun } from "../kit/story.js";

describe("a run that stops at any write to the store", () => {
  // The target has no join rule for new accounts, so only their intents can tell that they are ours.
  const rules = accountRules({
    join: [{ employeeId: "carLicense" }],
    provision: { rdn: "cn" },
  });
  const file = {
    name: "crash",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: {
      hr: hrFile({ join: [{ mail: "Email" }] }),
      book: { kind: "ldif", path: "book.ldif", objects: { person: rules } },
    },
  };
  const rows = staff(30);
  const changed = [
    { ...rows[0], Title: "" },
    ...rows.slice(9, -1),
    { ...rows.at(-1), LastName: "Renamed" },
    employee(1, "Ida", "Wren", { ManagerID: "1000" }),
  ];

  async function endState(site) {
    const entries = (await site.read("book.ldif"))
      .split("\n\n")
      .map((entry) => entry.trim().split("\n").sort());
    return {
      entries: entries.sort(),
      identities: await site.dump(),
      inbox: await site.inbox(true),
    };
  }

  it.each([
    ["a first sync", [rows], undefined],
    ["joiners, movers and leavers", [rows, changed], undefined],
    ["leavers who are back by the next run", [rows, rows.toSpliced(5, 8)], rows],
  ])("ends as an undisturbed run does: %s", { timeout: 180_000 }, async (_, feeds, nextFeed) => {
    const site = await openSite(file);
    await site.write("book.ldif", account("old", { carLicense: "1003" }) + account("alee"));
    for (const feed of feeds) {
      if (feed !== feeds[0]) await site.run();
      await site.csv(feed);
    }
    const book = await site.read("book.ldif");
    const start = site.home;

    async function stateAfter(disturb) {
      await site.write("book.ldif", book);
      await site.csv(feeds.at(-1));
      site.home = openOverlayHome(start);
      const first = await site
        .run({ runtime: { home: disturb(site.home) } })
        .catch(() => undefined);
      const wasDisturbed = first?.status !== "ok";
      if (nextFeed) await site.csv(nextFeed);
      if (wasDisturbed || nextFeed) await site.run();
      const state = await endState(site);
      await site.home.close();
      site.home = start;
      return { state, wasDisturbed };
    }

    const { state: expected } = await stateAfter((home) => home);
    let nth = 1;
    for (; ; nth++) {
      const { state, wasDisturbed } = await stateAfter((home) => dyingAt(home, nth));
      expect(state, `after a crash at write ${nth}`).toEqual(expected);
      if (!wasDisturbed) break;
    }
    expect(nth).toBeGreaterThan(30);
  });
});

describe.skipIf(!hasSlapd)("a write whose answer is lost", () => {
  it("is not sent again when Step Functions retries the task that sent it", async () => {
    const { site, directory } = await company(staff(20), { accounts: { join: [] } });
    const sent = [];
    const failingOnce = (connector) => ({
      async write(type, changes) {
        sent.push(...changes.filter((change) => change.type === "add"));
        const outcomes = await connector.write(type, changes);
        if (sent.length === 20 && changes[0].type === "add") throw new Error("Out of memory");
        return outcomes;
      },
    });
    const report = await site.withRuntime({ wrap: failingOnce }, async (runtime) => {
      let progress = await begin(runtime, { execution: "retried", input: {} });
      while (progress.phase !== "Report") {
        const attempt = (job) => work(runtime, { run: progress.run, job });
        const results = await Promise.all(
          progress.jobs.map((job) => attempt(job).catch(() => attempt(job))),
        );
        progress = await advance(runtime, { ...progress, results });
      }
      return summarize(runtime, progress);
    });

    expect(report.status).toBe("ok");
    expect(sent).toHaveLength(20);
    expect(await directory.entries("(manager=*)")).toHaveLength(19);
  });

  it("is recognised as ours, where no join rule would find the account", async () => {
    const { site, directory } = await company(staff(20), { accounts: { join: [] } });
    const losingAnswers = (connector) => ({
      async write(type, changes) {
        // The manager goes first, and alone.
        if (changes.length === 1) return connector.write(type, changes);
        await connector.write(type, changes.slice(0, 11));
        return changes.map(() => ({ status: "unknown", message: "The connection was lost." }));
      },
    });
    const { connectors } = await site.run({ wrap: losingAnswers });
    expect(connectors.directory.error).toBe("The connection was lost.");

    expect(await site.run()).toMatchObject({
      status: "ok",
      connectors: { directory: { exported: { added: 8 } } },
    });
    expect(Object.keys(await directory.by("employeeNumber"))).toHaveLength(20);
    await expectSilentRun({ site, directory });
  });
});
