import { describe, expect, it } from "vitest";

/** The part of the connector contract about edits, with the tools of that suite. */
export function editContract({ write, adding, modifying, people, person }) {
  describe("an edit of single values", () => {
    async function mailAfter(mail, edit, set = {}) {
      await write(adding("ana", { mail }));
      const { ana } = await people();
      const whole = { add: [], remove: [], wasEmpty: false, becomesEmpty: false, ...edit };
      const outcomes = await write({ ...modifying(ana, set), edits: { mail: whole } });
      expect(outcomes.map(({ misjudged, ...outcome }) => outcome)).toEqual([
        { status: "done", anchor: ana.anchor },
      ]);
      const { mail: after, ...others } = (await people()).ana.attributes;
      expect(others).toEqual(person("ana", set));
      return after?.toSorted();
    }

    it.each([
      [
        "leaves the other values",
        ["a@x", "b@x"],
        { add: ["c@x"], remove: ["a@x"] },
        ["b@x", "c@x"],
      ],
      ["gives the first value", [], { add: ["a@x"], wasEmpty: true }, ["a@x"]],
      ["takes the last value", ["a@x"], { remove: ["a@x"], becomesEmpty: true }, undefined],
      ["changes a value's case", ["a@x"], { add: ["A@x"], remove: ["a@x"] }, ["A@x"]],
      ["passes over a value that is there", ["a@x"], { add: ["a@x", "b@x"] }, ["a@x", "b@x"]],
      ["passes over one that is gone", ["a@x", "b@x"], { remove: ["b@x", "c@x"] }, ["a@x"]],
      ["may find all done", ["a@x"], { add: ["a@x"], remove: ["b@x"] }, ["a@x"]],
      [
        "keeps values that it did not expect",
        ["a@x", "b@x"],
        { remove: ["a@x"], becomesEmpty: true },
        ["b@x"],
      ],
    ])("%s", async (_, before, edit, after) => {
      expect(await mailAfter(before, edit)).toEqual(after);
    });

    it("goes in one change with replacements, even if it is done already", async () => {
      expect(await mailAfter(["a@x"], { add: ["a@x"] }, { sn: ["Lee"] })).toEqual(["a@x"]);
    });
  });
}
