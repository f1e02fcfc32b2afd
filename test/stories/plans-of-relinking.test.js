import { describe, expect, it } from "vitest";
import { REASONS } from "../../functions/model/plan.ts";
import { plan } from "../../functions/operations/plan/plan.ts";
import { runToRest } from "../kit/at-rest.js";
import { employee } from "../kit/company.js";
import { deskWith, dnOf } from "../kit/manual-joins.js";
import { apply, applyWhole, save } from "../kit/saved-plan.js";
import { all, counts } from "../kit/site.js";
import { account } from "../kit/slapd.js";

const ann = employee(1, "Ann", "Lee");
const bo = employee(2, "Bo", "Roy");
const EFFECTS = { add: "added", modify: "modified", rename: "renamed", delete: "deleted" };

/** Ann has adopted the account zq. */
async function adopted() {
  const existing = account("zq", { title: "Old", mail: ann.Email }) + account("real", {});
  const desk = await deskWith([ann], { existing });
  await desk.settle();
  return desk;
}

/** Expects these changes in the lists and the counts, and that the saved plan applies whole, twice. */
async function expectPlanned(site, expected) {
  const planned = await plan(site);
  const lists = [await all(planned.changes()), await all(planned.savedChanges())];
  await planned.close();
  const { exported } = planned.report.connectors.directory;
  for (const changes of lists) {
    expect(changes.map(({ type, name }) => `${type} ${name.split(",")[0]}`)).toEqual(expected);
    const listed = counts({});
    for (const { type } of changes) listed[EFFECTS[type]]++;
    expect(listed).toEqual(exported);
  }
  expect((await applyWhole(site)).connectors.directory.exported).toEqual(exported);
  const again = await apply(site);
  expect([again.writes, again.refused]).toEqual([[], {}]);
}

describe("a plan in which links change", () => {
  it("has the account that is given up, and the new one", async () => {
    const { site, hand } = await adopted();
    await hand.unlink("directory", dnOf("zq"));
    await expectPlanned(site, ["add uid=alee", "modify uid=zq"]);
  });

  it("has the account that is replaced, and the one that replaces it", async () => {
    const { site, hand } = await adopted();
    await hand.link("directory", dnOf("real"), "1", { replace: true });
    await expectPlanned(site, ["modify uid=real", "modify uid=zq"]);
  });

  it("has one change for an account that passes to someone else", async () => {
    const { site, hand, entries } = await adopted();
    await hand.unlink("directory", dnOf("zq"));
    await site.csv([
      { ...ann, Email: "new@example.test" },
      { ...bo, Email: ann.Email },
    ]);
    await expectPlanned(site, ["add uid=alee", "modify uid=zq"]);
    expect((await entries()).zq).toMatchObject({ employeeNumber: ["2"], title: ["Clerk"] });
  });

  it("has the deletion and the creation of one person's account", async () => {
    const accounts = { import: { mark: "description" }, scope: { export: 'mark != "stale"' } };
    const { site, settle } = await deskWith([ann], { accounts });
    await settle();
    await site.write(
      "out.ldif",
      `${(await site.read("out.ldif")).trimEnd()}\ndescription: stale\n`,
    );
    await expectPlanned(site, ["delete uid=alee", "add uid=alee"]);
  });

  it("refuses each account by itself, and leaves both to the next run", async () => {
    const { site, hand, entries } = await adopted();
    await save(site);
    await hand.unlink("directory", dnOf("zq"));
    expect((await apply(site)).refused).toEqual({
      "modify uid=zq": REASONS.unplanned,
      "add Ann Lee (hr 1)": REASONS.unplanned,
    });
    await runToRest(site);
    expect(await entries()).toMatchObject({ zq: { title: ["Old"] }, alee: { title: ["Clerk"] } });
  });
});
