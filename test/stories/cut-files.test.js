import { appendFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { plan } from "../../functions/operations/plan/plan.ts";
import { openSite } from "../kit/site.js";

const WHOLE = "ID,Name\n1,Ana\n2,Bo\n3,Cy\n4,Di\n";
const WITHOUT_DI = WHOLE.replace("4,Di\n", "");

async function synced(text, settings) {
  const person = { anchor: "ID", project: true, import: { cn: "Name" } };
  const hr = { kind: "csv", path: "hr", objects: { person }, ...settings };
  const site = await openSite({ name: "test", connectors: { hr } });
  const runOn = async (next, request) => {
    await site.write("hr", next);
    return site.run(request);
  };
  expect(await runOn(text)).toMatchObject({ status: "ok" });
  return { site, runOn, path: join(site.folder, "hr") };
}

const failure = (cause) => ({
  status: "failed",
  identities: { deleted: 0 },
  connectors: { hr: { error: expect.stringMatching(cause) } },
});
const departures = (deleted) => ({ status: "ok", identities: { deleted } });

describe("a file that is cut short", () => {
  it("deletes nobody when it ends inside a last cell, however often it is read", async () => {
    const { site, runOn } = await synced(WHOLE);
    const cut = WITHOUT_DI.slice(0, -2);
    expect(await runOn(cut)).toMatchObject(failure(/cut short.*a line end/));
    await site.watch("hr");
    expect(await runOn(cut, { mode: "full" })).toMatchObject(failure(/cut short/));
    expect(await runOn("")).toMatchObject({ inbox: { held: 1 } });
    expect(await runOn(cut)).toMatchObject(failure(/cut short/));
    expect(await runOn(WITHOUT_DI)).toMatchObject(departures(1));
  });

  it("fails a plan as it would the run", async () => {
    const { site } = await synced(WHOLE);
    await site.write("hr", WITHOUT_DI.slice(0, -2));
    const planned = await plan(site, {});
    await planned.close();
    expect(planned.report).toMatchObject(failure(/cut short/));
  });

  it("deletes nobody when joiners make up for the rows that it lost", async () => {
    const { runOn } = await synced(WHOLE);
    expect(await runOn("ID,Name\n0,Al\n1,Ana\n2,Bo\n3,C")).toMatchObject(failure(/cut short/));
  });

  it("deletes nobody when it ends at a line end inside a record", async () => {
    const { runOn } = await synced("ID: 1\nName: Ana\n\nID: 2\n\n", { kind: "name-value" });
    expect(await runOn("ID: 1\n")).toMatchObject(failure(/a blank line/));
  });

  it("clears nothing when it ends inside the object that is last", async () => {
    const { runOn } = await synced("ID: 1\nName: Ana\nName: Anita\n\n", { kind: "name-value" });
    expect(await runOn("ID: 1\nName: Ana\n")).toMatchObject(failure(/lost text.*a blank line/));
    expect(await runOn("ID: 1\nName: Ana\n\n")).toMatchObject(departures(0));
  });

  it("deletes nobody when it ends exactly with a row and has a trailer", async () => {
    const { runOn } = await synced(`${WHOLE}END\n`, { trailer: "END" });
    expect(await runOn(WITHOUT_DI)).toMatchObject(failure(/not the trailer/));
    expect(await runOn(`${WITHOUT_DI}END`)).toMatchObject(departures(1));
  });

  it("is not suspected of a producer that has stopped writing a last line end", async () => {
    const { runOn } = await synced(WHOLE);
    expect(await runOn(WHOLE.trimEnd())).toMatchObject(departures(0));
    expect(await runOn(WITHOUT_DI.trimEnd())).toMatchObject(departures(1));
  });
});

describe("a file that was saved a moment ago", () => {
  it("deletes nobody if it grows after its last row was read", async () => {
    const { site, path } = await synced(WHOLE, { settle: "1s" });
    await writeFile(path, WITHOUT_DI);
    // As by a clock that is ahead, so that the whole wait is due however slowly the run starts.
    const later = new Date(Date.now() + 60_000);
    await utimes(path, later, later);
    const wrap = (connector) => ({
      async *read(last) {
        for await (const page of connector.read(last)) {
          yield page;
          setTimeout(() => appendFile(path, "4,Di\n"), 50);
        }
      },
    });
    expect(await site.run({ wrap })).toMatchObject(failure(/changed while it was being read/));
    expect(await site.run()).toMatchObject(departures(0));
  });

  it("must rest for `settle` only if it has lost someone", async () => {
    const { site, runOn, path } = await synced(WHOLE, { settle: "30s" });
    await writeFile(path, `${WHOLE}5,Ed\n`);
    expect(await site.run()).toMatchObject({ status: "ok", identities: { projected: 1 } });
    await writeFile(path, WHOLE);
    expect(await site.run()).toMatchObject(failure(/left alone for 30s/));
    expect(await runOn(WHOLE)).toMatchObject(departures(1));
  });
});
