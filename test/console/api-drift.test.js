import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { forget } from "../../functions/operations/forget/forget.ts";
import { closeFindings, openFindings, Rows } from "../../functions/operations/tasks/findings.ts";
import { Verification } from "../../functions/operations/verify/verify.ts";
import { ann, bo, consoleAfterRun } from "../kit/api.js";
import { dnOf } from "../kit/manual-joins.js";
import { wholeState } from "../kit/whole-state.js";

/** Everyone's title has been changed in the target, behind the back of the runs. */
async function drifted(title, rows = [ann]) {
  const office = await consoleAfterRun(rows);
  const { site, ask, ended } = office;
  await site.run();
  await new Verification(site).count();
  await site.write("out.ldif", (await site.read("out.ldif")).replaceAll("Clerk", title));
  const { id } = await ask("/drift", {});
  await ended();
  return { ...office, id };
}

describe("a report of verify", () => {
  it("is stored whoever made it, and goes down to the attribute", async () => {
    const { ask, list, id } = await drifted("Emperor");
    const reports = await list("/drift");
    expect(reports).toMatchObject([
      {
        id,
        by: "olga",
        state: "done",
        kept: 1,
        verdict: { status: "drift", connectors: [{ name: "hr" }, { drifted: 1 }] },
      },
      { state: "done", verdict: { status: "in sync" } },
    ]);
    expect(await list(`/drift/${id}/rows`)).toEqual([
      {
        ...{
          connector: "directory",
          type: "person",
          kind: "differs",
          meaning: "differs",
          name: dnOf("alee"),
        },
        attributes: [
          { attribute: "title", expected: { values: ["Clerk"] }, found: { values: ["Emperor"] } },
        ],
      },
    ]);
    expect(await ask("/overview")).toMatchObject({
      inSyncAt: reports[1].verdict.asOf,
      needs: [{ kind: "drift", count: 1 }],
    });
  });

  it("downloads as JSON, and as CSV in which no cell is a formula", async () => {
    const { ask, request, id } = await drifted('=SUM(1,"2")');
    const response = await request(`/drift/${id}/download?format=csv`);
    expect(response.headers.get("content-disposition")).toBe(
      `attachment; filename="drift-${id}.csv"`,
    );
    expect(parse(await response.text(), { columns: true })).toMatchObject([
      { name: dnOf("alee"), found: `'=SUM(1,"2")` },
    ]);
    expect(await ask(`/drift/${id}/download?format=json`)).toMatchObject({
      id,
      rows: [{ kind: "differs" }],
    });
  });

  it("is bounded and says so, and only the latest ten are kept", async () => {
    const { site, ask, list, request } = await consoleAfterRun();
    const { table } = site.home;
    const rows = new Rows();
    const row = {
      connector: "hr",
      type: "person",
      kind: "missed",
      name: "x".repeat(9950),
      attributes: [],
    };
    for (let count = 0; count < 300; count++) rows.add(() => row);
    const findings = await openFindings(table, { kind: "verification", startedAt: 1 });
    await closeFindings(table, findings, rows, {});
    const { cut } = await ask(`/drift/${findings.id}`);
    expect(cut).toContain("Only 200 of its 300 rows");
    const lines = parse(await (await request(`/drift/${findings.id}/download?format=csv`)).text(), {
      columns: true,
    });
    expect(lines.slice(200)).toMatchObject([{ kind: "cut", name: cut }]);

    for (let count = 0; count < 10; count++) await new Verification(site).count();
    expect(await list("/drift")).toHaveLength(10);
    expect((await wholeState(site.home)).join()).not.toContain("xxxxxxxx");
  });

  it("loses its rows when someone is forgotten, as a preview does", async () => {
    const { site, ask, list, ended, id } = await drifted("Emperor", [ann, bo]);
    await site.csv([ann]);
    const preview = await ask("/previews", {});
    await ended();
    await site.run();
    await forget(site, "employeeId=2", "olga");
    expect((await wholeState(site.home)).join()).not.toMatch(/broy|bo roy/);
    for (const path of [`/drift/${id}`, `/previews/${preview.id}`]) {
      expect(await ask(path)).toMatchObject({ kept: 0, cut: expect.stringContaining("forgotten") });
    }
    expect(await list(`/drift/${id}/rows`)).toEqual([]);
  });
});
