import { describe, expect, test } from "vitest";
import { explain } from "../../functions/operations/explain/explain.ts";
import { listOrphans } from "../../functions/operations/manual-joins/orphans.ts";
import { Verification } from "../../functions/operations/verify/verify.ts";
import { all, openSite } from "../kit/site.js";
import { PERSONAL } from "./planted.js";

const BASE = "ou=people,dc=test";
/** Each fails for whoever has no day, and quotes what they have instead. */
const [VALUE, CONDITION] = [{ expr: "day.addDays(1)" }, 'day.addDays(1) != ""'];
const PARENT = { expr: `"ou=" + day.addDays(1) + ",${BASE}"` };
const MAPPINGS = (attribute) => ({ mappings: { dated: { [attribute]: VALUE } } });
const computed = (rule) => ({
  group: {
    attributes: { members: { ref: "person" } },
    computed: { teams: { of: "person", by: "day", import: { members: "members" }, ...rule } },
  },
});

/** Each place that takes an expression, with what it adds to the source, the target or the metaverse. */
const PLACES = {
  "an import": { hr: { import: { next: VALUE } } },
  "a variable on the way in": { hr: { let: { next: VALUE }, import: { next: { expr: "next" } } } },
  "the scope of a source": { hr: { scope: { import: CONDITION } } },
  "the period of a source": { hr: { scope: { import: { from: VALUE } } } },
  "a source's join key": { hr: { join: [{ id: { expr: "id + day.addDays(1)" } }] } },
  "the condition of an import rule": {
    hr: { rules: [{ on: "import", when: `!(${CONDITION})`, abort: true }] },
  },
  "an import mapping": { hr: { ...MAPPINGS("next"), rules: [{ on: "import", apply: "dated" }] } },
  "an export": { tree: { export: { description: VALUE } } },
  "a unique value": { tree: { export: { mail: { ...VALUE, unique: true } } } },
  "the scope of a target": { tree: { scope: { export: CONDITION } } },
  "what a target reads": { tree: { scope: { import: CONDITION } } },
  "the period of a target": { tree: { scope: { export: { from: VALUE } } } },
  "the condition of a join": { tree: { join: [{ id: "uid", when: CONDITION }] } },
  "the condition of provisioning": { tree: { provision: { rdn: "uid", when: CONDITION } } },
  "a parent": { tree: { provision: { rdn: "uid", parent: PARENT, createParents: true } } },
  "the condition of an export rule": {
    tree: { rules: [{ on: "export", when: `!(${CONDITION})`, abort: true }] },
  },
  "an export mapping": { tree: { ...MAPPINGS("l"), rules: [{ on: "export", apply: "dated" }] } },
  "the choice of an owner": {
    metaverse: { person: { owner: [{ when: CONDITION, connector: "hr" }, "hr"] } },
  },
  "the key of a computed group": { metaverse: computed({ by: VALUE }) },
  "the condition of a computed group": { metaverse: computed({ when: CONDITION }) },
  "a value of a computed group": {
    metaverse: computed({ import: { members: "members", cn: { expr: "name.addDays(1)" } } }),
  },
};

function topologyWith({ hr = {}, tree = {}, metaverse }) {
  const source = { anchor: "id", project: true, ...hr };
  source.import = { id: "id", sn: "sn", day: "day", ...hr.import };
  const target = { base: BASE, objectClass: "person", join: [{ id: "uid" }] };
  Object.assign(target, { provision: { rdn: "uid" }, deprovision: "delete" }, tree);
  target.export = { uid: "id", sn: "sn", day: "day", ...tree.export };
  const connectors = {
    hr: { kind: "csv", path: "hr.csv", objects: { person: source } },
    tree: { kind: "ldif", path: "tree.ldif", objects: { person: target } },
  };
  return { name: "bad-object", metaverse, connectors };
}

describe("an expression that fails for some people", () => {
  test.each(Object.entries(PLACES))("in %s stops nobody else, and no report", async (_, place) => {
    const site = await openSite(topologyWith(place));
    await site.write("tree.ldif", "");
    const good = (id) => ({ id, day: "2001-01-01" });
    const bad = (id) => ({ id, day: PERSONAL });
    // Bo's day is spoilt, Cy joins with a bad one, and both leave.
    const days = [[good("bo")], [bad("bo"), bad("cy")], []];
    const summaries = [];
    for (const [round, others] of days.entries()) {
      const sn = `Name${round}`;
      await site.csv([...others, good("ann")].map((row) => ({ ...row, sn })));
      const report = await site.run();
      expect(report.error).toBeUndefined();
      expect(report.status).not.toBe("failed");
      expect(await site.read("tree.ldif")).toMatch(new RegExp(`uid: ann\nsn: ${sn}\n`));
      expect((await new Verification(site).count()).status).not.toBe("failed");
      for (const id of ["ann", "bo"]) await explain(site, `id=${id}`);
      await all(listOrphans(site));
      summaries.push(...(await site.inbox()).map(({ summary }) => summary));
    }
    expect(summaries.join()).toContain(PERSONAL);
  });
});
