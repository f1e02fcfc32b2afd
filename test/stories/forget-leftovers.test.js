import { describe, expect, it } from "vitest";
import { forget } from "../../functions/operations/forget/forget.ts";
import { findIdentities } from "../../functions/operations/search.ts";
import { put } from "../../functions/store/records/json.ts";
import { putPlanHead, putSavedChanges, refusalKey } from "../../functions/store/records/plans.ts";
import { employee } from "../kit/company.js";
import { dyingAt } from "../kit/dying.js";
import { deskWith, dnOf } from "../kit/manual-joins.js";
import { all } from "../kit/site.js";
import { wholeState } from "../kit/whole-state.js";

const ann = employee(1, "Ann", "Lee");
const zeb = employee("Z-1009", "Zebulon", "Quixote");
const stateOf = async ({ home }) => (await wholeState(home)).join("\n");

describe("forget", () => {
  it("takes what a wrong merge brought out of the other's history, wherever it dies", async () => {
    const person = { anchor: "ID", project: true, join: [{ mail: "Mail" }] };
    const flows = { givenName: "First", sn: "Last", mail: "Mail", phone: "Phone" };
    const { site, hand, settle } = await deskWith([ann], {
      sources: {
        con: { kind: "csv", path: "con.csv", objects: { person: { ...person, import: flows } } },
      },
      accounts: {
        deprovision: "delete",
        export: { telephoneNumber: { expr: '"+1-" + phone' } },
        rules: [{ on: "export", when: 'old("phone") == "none"', abort: true }],
      },
    });
    const contractors = async (row) => {
      await site.write("con.csv", `ID,First,Last,Mail,Phone\nC-18,O,Other,o@x.test,1\n${row}`);
      await settle();
    };
    await contractors(`C-17,Zebulon,Quixote,${ann.Email},5557654321\n`);
    await contractors(`C-17,Zebulon,Quixote,${ann.Email},5557654322\n`);
    await hand.unlink("con", "C-17");
    await contractors("C-17,Zebulon,Quixote,zq@x.test,5557654322\n");
    await contractors("");

    const { topology, home } = site;
    const [{ id }] = await findIdentities(site, "con:C-17");
    const items = async () => (await all(home.table.everything())).flat();
    const saved = await items();
    for (let nth = 1, isDone = false; !isDone; nth++) {
      const keys = (await items()).map(({ partition, sort }) => ({ partition, sort }));
      await home.table.write([...keys, ...saved]);
      isDone = await forget({ topology, home: dyingAt(home, nth) }, id, "dpo").then(
        Boolean,
        () => false,
      );
      if ((await findIdentities(site, id)).length > 0) await forget(site, id, "dpo");
      const state = await stateOf(site);
      expect(state.match(/.{0,80}(555765432|quixote)/g)).toBeNull();
      expect(state).toContain('"sn":{"before":[],"after":["lee"]}');
    }
  });

  async function afterLeaving() {
    const desk = await deskWith([ann, zeb], { accounts: { deprovision: "delete" } });
    await desk.settle();
    const [{ id }] = await findIdentities(desk.site, "hr:Z-1009");
    await desk.site.csv([ann]);
    await desk.settle();
    return { ...desk, id };
  }

  it("waits for a manual join that names them, and drops it once it has failed", async () => {
    const { site, hand, id } = await afterLeaving();
    await hand.exclude("directory", dnOf("alee"));
    await hand.link("directory", dnOf("alee"), id);
    await expect(forget(site, id, "dpo")).rejects.toThrow(
      /yet: a manual join that names them waits for a run\. Run, and try again\.$/,
    );
    await site.run();
    expect((await site.inbox()).map(({ summary }) => summary).join()).toContain("Quixote");
    await forget(site, id, "dpo");
    expect(await stateOf(site)).not.toMatch(/quixote|z-1009/);
  });

  it("waits for a plan that is to be applied, and clears one whose run was cut off", async () => {
    const { site, id } = await afterLeaving();
    const { table } = site.home;
    const head = { id: "p1", by: "dana", storedAt: Date.now() };
    const change = {
      id,
      space: "directory/person",
      identity: id,
      type: "delete",
      name: "uid=zquixote",
    };
    await putPlanHead(table, head);
    await putSavedChanges(table, "p1", [change]);
    await table.write([put(refusalKey("p1", change.space, id), { name: change.name })]);
    await expect(forget(site, id, "dpo")).rejects.toThrow("dana is about to apply a saved plan");
    await putPlanHead(table, { ...head, run: "cut-off" });
    await forget(site, id, "dpo");
    expect(await stateOf(site)).not.toMatch(new RegExp(`quixote|${id}`));
  });
});
