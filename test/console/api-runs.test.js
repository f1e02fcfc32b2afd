import { describe, expect, it } from "vitest";
import { doTask } from "../../functions/operations/tasks/do-task.ts";
import { getFindings, putFindings } from "../../functions/store/records/findings.ts";
import { acquireLease, releaseLease } from "../../functions/store/records/lease.ts";
import { begin } from "../../functions/workflow/begin/begin.ts";
import { ann, apiOf, bo, consoleAfterRun, consoleOf, cy, twoAccounts } from "../kit/api.js";
import { staff } from "../kit/company.js";
import { deskWith } from "../kit/manual-joins.js";
import { account } from "../kit/slapd.js";

const chief = { ...ann, Title: "Chief" };
const TITLE = { attribute: "title", before: { values: ["Clerk"] }, after: { values: ["Chief"] } };
const totalOf = ({ points }, name) => points.reduce((sum, point) => sum + point[name], 0);

describe("the overview", () => {
  it("of a site with no run knows its shape and nothing else", async () => {
    const { site } = await deskWith([ann]);
    expect(await consoleOf(site).ask("/overview")).toMatchObject({
      status: "ok",
      countsAreExact: true,
      connectors: [
        { name: "hr", kind: "csv", health: "unknown", objects: 0 },
        { name: "directory", kind: "ldif" },
      ],
      pipelines: [{ id: "hr/person:import" }, { id: "directory/person:export" }],
      needs: [],
    });
  });

  it("counts what runs add and remove, and says what needs a person", async () => {
    const existing = twoAccounts(cy) + account("printer");
    const { site, ask } = await consoleAfterRun([ann, bo, cy], { existing });
    await site.csv([ann, cy]);
    await site.run();
    const overview = await ask("/overview?hours=1");
    expect(overview).toMatchObject({
      status: "attention",
      countsAreExact: true,
      metaverse: [{ type: "person", identities: 2 }],
      connectors: [
        { objects: 2, health: "ok" },
        { objects: 4, health: "attention", spaces: [{ unlinked: 3 }] },
      ],
      pipelines: [
        { health: "ok", queueDepth: 0, lagSeconds: 0 },
        { health: "attention", openItems: 1 },
      ],
      needs: [{ kind: "ambiguous", count: 1, summary: "1 join is ambiguous." }],
    });
    expect(overview.series.points).toHaveLength(12);
    expect([totalOf(overview.series, "imported"), totalOf(overview.series, "exported")]).toEqual([
      7, 3,
    ]);
    expect(overview.series.points.some(({ lagSeconds }) => lagSeconds > 0)).toBe(true);
    expect(await ask("/spaces")).toEqual({
      items: overview.connectors.flatMap(({ spaces }) => spaces),
    });
  });

  it("counts afresh after a run that was cut off", async () => {
    const { site, ask } = await consoleAfterRun();
    await site.csv([ann, bo, cy]);
    await site.withRuntime({}, async (runtime) => {
      const { run } = await begin(runtime, { execution: "cut-off", input: {} });
      await releaseLease(site.home, run.epoch);
    });
    expect(await ask("/overview")).toMatchObject({
      countsAreExact: false,
      needs: [{ kind: "run", subject: "cut-off" }],
    });
    await site.run();
    expect(await ask("/overview")).toMatchObject({
      countsAreExact: true,
      metaverse: [{ identities: 3 }],
      connectors: [{ objects: 3 }, { objects: 3, spaces: [{ unlinked: 0 }] }],
    });
  });

  it("shows the work that waits for a paused connector, and one that fails", async () => {
    const { site, ask } = await consoleAfterRun();
    await ask("/connectors/directory/pause", { paused: true });
    await site.csv([chief, bo]);
    await site.run();
    await site.write("hr.csv", "Wrong\n1\n");
    await site.run();
    const { pipelines, connectors, needs } = await ask("/overview");
    expect(pipelines).toMatchObject([
      { health: "failed", reason: expect.stringContaining("no column") },
      { health: "paused", queueDepth: 1, lagSeconds: expect.toSatisfy((lag) => lag > 0) },
    ]);
    expect(connectors[1]).toMatchObject({
      paused: true,
      consequence: expect.stringContaining("again"),
    });
    expect(needs).toMatchObject([{ kind: "connector", subject: "hr" }]);
  });

  it("makes up no queue of thousands for a sweep that waits", async () => {
    const { site, ask } = await consoleAfterRun();
    await ask("/connectors/directory/pause", { paused: true });
    await site.run({ mode: "full" });
    const { queueDepth } = (await ask("/overview")).pipelines.at(-1);
    expect(queueDepth).toBeGreaterThan(0);
    expect(queueDepth).toBeLessThan(50);
  });
});

describe("a run", () => {
  it("is started without waiting, takes its turn for the lease, and is journaled under the name", async () => {
    const { site, ask, list, outcome, ended } = await consoleAfterRun();
    const epoch = await acquireLease(site.home, "other", Date.now(), Date.now() + 60_000);
    const { run } = await ask("/runs", { mode: "full" });
    expect(await ask(`/runs/${run}`)).toMatchObject({ status: "waiting" });
    await ask("/runs", {});
    expect(await outcome("/runs", {})).toMatchObject({ code: 409 });
    await releaseLease(site.home, epoch);
    await ended();
    expect(await ask(`/runs/${run}`)).toMatchObject({
      ...{ status: "ok", title: "Full run", by: "olga", exported: 0 },
      undo: { refusal: "It wrote to no connected system." },
    });
    expect(await list(`/runs/${run}/changes`)).toMatchObject([
      { summary: "start, by olga: a full run" },
    ]);
    expect(await list("/runs?limit=1")).toEqual(await list("/runs"));
    expect(await list("/runs")).toHaveLength(3);
  });

  it("shows its progress by phase, whoever started it", async () => {
    const { site } = await deskWith(staff(20));
    const { ask, until } = consoleOf(site);
    let seen;
    const watching = (connector) => ({
      async write(...batch) {
        const [{ run }] = (await ask("/runs")).items;
        seen ??= await until(`/runs/${run}`, ({ phases }) => phases[2].done > 0);
        return connector.write(...batch);
      },
    });
    // Each look at the clock takes a second, so every job is a long one.
    await site.run({
      wrap: watching,
      runtime: { now: () => (site.clock += 1000), deadline: () => Infinity },
    });
    expect(seen).toMatchObject({ status: "running", undo: { refusal: "It has not ended yet." } });
    expect(seen.phases.map(({ state }) => state)).toEqual([...Array(5).fill("done"), "running"]);
    expect(seen.phases[0].done).toBe(20);
    expect(seen.phases[5]).toMatchObject({
      subject: "directory/person",
      left: expect.toSatisfy((left) => left >= 20),
    });
    expect(await ask(`/runs/${seen.run}`)).not.toHaveProperty("phases");
  });

  it("gives each of its changes once, however they are paged", async () => {
    const { site, list, run } = await consoleAfterRun(staff(40));
    const all = await list(`/runs/${run}/changes?limit=200`);
    expect(await list(`/runs/${run}/changes?limit=7`)).toEqual(all);
    expect(await list(`/runs/${run}/changes?kind=write`)).toEqual(
      all.filter(({ kind }) => kind === "write"),
    );
    expect(all.filter(({ type }) => type === "add")).toHaveLength(40);

    await site.csv(staff(40).with(0, { ...staff(40)[0], Title: "Chief" }));
    const later = await site.run();
    expect(await list(`/runs/${later.run}/changes?connector=directory`)).toMatchObject([
      {
        kind: "write",
        type: "modify",
        identity: { label: "Ann Lee (hr 1000)" },
        attributes: [TITLE],
      },
    ]);
  });

  it("is undone, after a preview that changes nothing", async () => {
    const { site, entries, ask, list, ended } = await consoleAfterRun();
    await site.csv([chief, bo]);
    const { run } = await site.run();
    expect((await ask(`/runs/${run}`)).undo.consequences.keep).toContain("wrote to 1 account,");
    const { id } = await ask(`/runs/${run}/undo/preview`, {});
    await ended();
    expect(await ask(`/previews/${id}`)).toMatchObject({ state: "done", undoes: run, by: "olga" });
    expect(await list(`/previews/${id}/changes`)).toMatchObject([
      { kind: "item" },
      { type: "modify", attributes: [{ before: TITLE.after, after: TITLE.before }] },
    ]);
    expect((await entries()).alee.title).toEqual(["Chief"]);

    const undoing = await ask(`/runs/${run}/undo`, {});
    await ended();
    expect((await entries()).alee.title).toEqual(["Clerk"]);
    expect(await ask(`/runs/${undoing.run}`)).toMatchObject({
      title: `Undo of ${run}`,
      by: "olga",
    });
    expect(await list(`/runs/${undoing.run}/changes?kind=decision`)).toMatchObject([
      { summary: `undo, by olga: the run ${run}` },
    ]);
  });
});

describe("a preview", () => {
  /** As in a Lambda: the desk passes the id on, and keeps nothing. */
  async function asked() {
    const office = await consoleAfterRun([ann, bo], {
      existing: account("cy", { mail: cy.Email }),
    });
    await office.site.csv([chief, cy]);
    const api = apiOf({ site: () => office.site, startTask: async () => {} });
    return { ...office, ...api, ...(await api.ask("/previews", {})) };
  }

  it("is asked for, done elsewhere, and collected", async () => {
    const { site, entries, id, state, ask, list, outcome } = await asked();
    expect(state).toBe("running");
    expect(await outcome("/previews", {})).toMatchObject({ code: 409 });
    await Promise.all([doTask(site, id), doTask(site, id)]);
    expect(await ask(`/previews/${id}`)).toMatchObject({
      ...{ state: "done", found: 4, kept: 4 },
      consequence:
        "As things stood at the preview, it would modify 2 accounts and delete 1 account.",
    });
    const rows = await list(`/previews/${id}/changes?limit=1`);
    expect(rows.map(({ kind, type }) => type ?? kind)).toEqual([
      "modify",
      "delete",
      "modify",
      "adopted",
    ]);
    expect(rows[0].attributes).toEqual([TITLE]);
    expect(Object.keys(await entries())).toContain("broy");
  });

  it("says so if it was stopped, or if whoever did it has gone", async () => {
    const { site, id, ask } = await asked();
    await doTask(site, id, { signal: AbortSignal.abort() });
    expect(await ask(`/previews/${id}`)).toMatchObject({
      state: "failed",
      error: expect.stringContaining("stopped"),
    });

    const next = await ask("/previews", {});
    await putFindings(site.home.table, {
      ...(await getFindings(site.home.table, next.id)),
      aliveAt: 1,
    });
    expect(await ask(`/previews/${next.id}`)).toMatchObject({ state: "interrupted" });
    expect(await ask("/previews", {})).toMatchObject({ state: "running" });
  });
});
