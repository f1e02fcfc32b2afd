import assert from "node:assert/strict";
import type { Change, Entry } from "../../model/change.ts";
import { type Case, statusesOf, type Trial } from "../trial.ts";

export const RENAMES: readonly Case[] = [
  {
    title: "renames an object in place, and its RDN attribute follows",
    needs: ["dn", "update"],
    async run(trial) {
      await trial.plant("ana");
      const ana = (await trial.people()).named("ana");
      const [outcome] = await trial.apply(renaming(trial, ana, "alee"));
      const after = await trial.people();
      assert.deepEqual(after.uids, ["alee"]);
      const { anchor, dn, attributes } = after.named("alee");
      assert.equal(outcome?.anchor, anchor);
      assert.equal(dn, trial.dnOf("alee"));
      assert.deepEqual(attributes, trial.person("ana", { uid: ["alee"] }));
      assert.equal(await trial.subject.descriptionOf("alee"), "Private");
    },
  },
  {
    title: "renames an object whose name changes only in case",
    needs: ["dn", "update"],
    async run(trial) {
      const ana = (await trial.add("ana")).named("ana");
      const [outcome] = await trial.apply(renaming(trial, ana, "Ana"));
      assert.equal(outcome?.anchor, ana.anchor);
      const { dn, attributes } = (await trial.people()).named("Ana");
      assert.equal(dn, trial.dnOf("Ana"));
      assert.deepEqual(attributes.uid, ["Ana"]);
    },
  },
  {
    title: "refuses a rename onto a name that is taken",
    needs: ["dn", "update"],
    async run(trial) {
      const before = await trial.add("ana", "bo");
      const outcomes = await trial.write(renaming(trial, before.named("ana"), "bo"));
      assert.deepEqual(statusesOf(outcomes), ["refused"]);
      assert.deepEqual(await trial.people(), before);
    },
  },
  {
    title: "keeps a name with special characters as one RDN",
    needs: ["dn", "create", "delete"],
    async run(trial) {
      const uid = "Reyes, Ana+1";
      const [outcome] = await trial.apply({
        ...trial.adding(uid),
        dn: trial.dnOf("Reyes\\, Ana\\+1"),
      });
      const entry = (await trial.people()).named(uid);
      assert.equal(outcome?.anchor, entry.anchor);
      assert.deepEqual(entry.attributes, trial.person(uid));
      await trial.apply(trial.deleting(entry));
    },
  },
];

function renaming(trial: Trial, { anchor, dn = "" }: Entry, uid: string): Change {
  return { type: "rename", anchor, dn, newDn: trial.dnOf(uid) ?? "" };
}
