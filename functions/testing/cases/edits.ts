import assert from "node:assert/strict";
import type { Edit } from "../../model/change.ts";
import type { Attributes } from "../../model/values.ts";
import type { Case } from "../trial.ts";

type Row = [
  title: string,
  before: string[],
  edit: Partial<Edit>,
  after: string[],
  set?: Attributes,
];

const ROWS: readonly Row[] = [
  ["leaves the other values", ["a@x", "b@x"], { add: ["c@x"], remove: ["a@x"] }, ["b@x", "c@x"]],
  ["gives the first value", [], { add: ["a@x"], wasEmpty: true }, ["a@x"]],
  ["takes the last value", ["a@x"], { remove: ["a@x"], becomesEmpty: true }, []],
  ["changes a value's case", ["a@x"], { add: ["A@x"], remove: ["a@x"] }, ["A@x"]],
  ["passes over a value that is there", ["a@x"], { add: ["a@x", "b@x"] }, ["a@x", "b@x"]],
  ["passes over one that is gone", ["a@x", "b@x"], { remove: ["b@x", "c@x"] }, ["a@x"]],
  ["may find all done", ["a@x"], { add: ["a@x"], remove: ["b@x"] }, ["a@x"]],
  ["keeps unexpected values", ["a@x", "b@x"], { remove: ["a@x"], becomesEmpty: true }, ["b@x"]],
  ["goes with replacements, even if done", ["a@x"], { add: ["a@x"] }, ["a@x"], { sn: ["Lee"] }],
];

const NO_EDIT: Edit = { add: [], remove: [], wasEmpty: false, becomesEmpty: false };

export const EDITS: readonly Case[] = ROWS.map(([title, before, edit, after, set = {}]) => ({
  title: `makes an edit of single values that ${title}`,
  needs: ["create", "update", "mail"],
  async run(trial) {
    await trial.apply(trial.adding("ana", { mail: before }));
    const ana = (await trial.people()).named("ana");
    const [outcome] = await trial.apply(
      trial.modifying(ana, set, { mail: { ...NO_EDIT, ...edit } }),
    );
    assert.equal(outcome?.anchor, ana.anchor);
    assert.equal(outcome?.respelled, undefined);
    const { mail, ...others } = (await trial.people()).named("ana").attributes;
    assert.deepEqual(others, trial.person("ana", set));
    assert.deepEqual(mail?.toSorted(), after.length > 0 ? after : undefined);
  },
}));
