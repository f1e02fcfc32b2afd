import assert from "node:assert/strict";
import { type Case, statusesOf } from "../trial.ts";

export const WRITING: readonly Case[] = [
  {
    title: "answers no changes with no outcomes",
    async run(trial) {
      assert.deepEqual(await trial.write(), []);
    },
  },
  {
    title: "gives each added object the anchor that a read then shows",
    needs: ["create"],
    async run(trial) {
      const chief = { title: ["Chief"] };
      const outcomes = await trial.apply(trial.adding("ana", chief), trial.adding("bo"));
      const people = await trial.people();
      const anchors = ["ana", "bo"].map((uid) => people.named(uid).anchor);
      assert.deepEqual(
        outcomes.map(({ anchor }) => anchor),
        anchors,
      );
      assert.deepEqual(people.named("ana").attributes, trial.person("ana", chief));
    },
  },
  {
    title: "replaces the attributes that a modify names, and no others",
    needs: ["update"],
    async run(trial) {
      const ana = (await trial.add("ana", "bo")).named("ana");
      const set = { sn: ["Lee"], title: ["Chief"] };
      const [outcome] = await trial.apply(trial.modifying(ana, set));
      assert.equal(outcome?.anchor, ana.anchor);
      const after = await trial.people();
      assert.deepEqual(after.named("ana").attributes, trial.person("ana", set));
      assert.deepEqual(after.named("bo").attributes, trial.person("bo"));
    },
  },
  {
    title: "removes an attribute that is set to no values, even one that is absent",
    needs: ["update", "title"],
    async run(trial) {
      const ana = (await trial.add("ana")).named("ana");
      await trial.apply(trial.modifying(ana, { title: ["Chief"] }));
      await trial.apply(trial.modifying(ana, { title: [], mail: [] }));
      assert.deepEqual((await trial.people()).named("ana").attributes, trial.person("ana"));
    },
  },
  {
    title: "deletes one object and leaves the others",
    needs: ["delete"],
    async run(trial) {
      const ana = (await trial.add("ana", "bo")).named("ana");
      const [outcome] = await trial.apply(trial.deleting(ana));
      assert.equal(outcome?.anchor, ana.anchor);
      assert.deepEqual((await trial.people()).uids, ["bo"]);
    },
  },
  {
    title: "refuses a taken name alone",
    needs: ["create"],
    async run(trial) {
      await trial.add("ana");
      const outcomes = await trial.write(
        trial.adding("ana", { sn: ["Impostor"] }),
        trial.adding("di"),
      );
      assert.deepEqual(statusesOf(outcomes), ["refused", "done"]);
      const [refusal] = outcomes.filter((outcome) => outcome.status === "refused");
      assert.match(refusal?.message ?? "", /\w/);
      assert.equal(refusal?.nameTakenOutOfScope, undefined);
      const after = await trial.people();
      assert.deepEqual(after.uids, ["ana", "di"]);
      assert.deepEqual(after.named("ana").attributes, trial.person("ana"));
    },
  },
  {
    title: "refuses a missing object alone, and answers a mixed batch in order",
    needs: ["create", "update", "delete"],
    async run(trial) {
      const before = await trial.add("ana", "bo", "cy");
      await trial.apply(trial.deleting(before.named("cy")));
      const outcomes = await trial.write(
        trial.adding("ana"),
        trial.adding("di"),
        trial.modifying(before.named("cy"), { sn: ["Ghost"] }),
        trial.modifying(before.named("bo"), { sn: ["Lee"] }),
      );
      assert.deepEqual(statusesOf(outcomes), ["refused", "done", "refused", "done"]);
      const after = await trial.people();
      assert.deepEqual(after.uids, ["ana", "bo", "di"]);
      assert.deepEqual(after.named("bo").attributes.sn, ["Lee"]);
    },
  },
  {
    title: "keeps the attributes and objects that it does not manage",
    needs: ["update", "description"],
    async run(trial) {
      await trial.plant("ana", "Private");
      await trial.plant("bo", "Stranger");
      const before = await trial.people();
      const joiners = trial.has("create") ? [trial.adding("cy")] : [];
      await trial.apply(trial.modifying(before.named("ana"), { sn: ["Lee"] }), ...joiners);
      assert.equal(await trial.subject.descriptionOf("ana"), "Private");
      assert.equal(await trial.subject.descriptionOf("bo"), "Stranger");
      assert.deepEqual((await trial.people()).named("bo").attributes, trial.person("bo"));
    },
  },
];
