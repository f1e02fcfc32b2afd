import assert from "node:assert/strict";
import type { Case } from "../trial.ts";

export const READING: readonly Case[] = [
  {
    title: "says in one line what its check found",
    async run({ connector }) {
      assert.match(await connector.check(), /^[^\n]+$/);
    },
  },
  {
    title: "reads nobody from an empty system",
    async run(trial) {
      assert.deepEqual((await trial.people()).uids, []);
    },
  },
  {
    title: "reads only the attributes that the rules name",
    async run(trial) {
      await trial.plant("ana");
      const ana = (await trial.people()).named("ana");
      assert.deepEqual(ana.attributes, trial.person("ana"));
      assert.equal(ana.dn, trial.dnOf("ana"));
    },
  },
  {
    title: "gives an object the same anchor in every read",
    async run(trial) {
      const before = await trial.add("bo");
      const after = await trial.add("ana");
      assert.equal(after.named("bo").anchor, before.named("bo").anchor);
      assert.notEqual(after.named("ana").anchor, after.named("bo").anchor);
    },
  },
  {
    title: "reads every object once, over many pages",
    async run(trial) {
      const uids = Array.from({ length: trial.subject.many ?? 2500 }, (_, n) => `person${n}`);
      assert.deepEqual((await trial.add(...uids)).uids, uids.sort());
      if (trial.has("pages")) assert.ok((await trial.pages()).length > 1, "It was one page");
    },
  },
  {
    title: "can be read again after a read was abandoned",
    async run(trial) {
      await trial.add("ana");
      for await (const _ of trial.connector.read()) break;
      assert.deepEqual((await trial.people()).uids, ["ana"]);
    },
  },
  {
    title: "fetches the present state of those of the named objects that are left",
    async run(trial) {
      const before = await trial.add("ana", "bo", "cy");
      const [ana, bo] = [before.named("ana"), before.named("bo")];
      if (trial.has("update")) await trial.apply(trial.modifying(ana, { sn: ["Lee"] }));
      if (trial.has("delete")) await trial.apply(trial.deleting(bo));
      const fetched = await trial.connector.fetch?.(trial.type, [ana, bo]);
      const left = new Map((await trial.people()).byUid);
      left.delete("cy");
      assert.deepEqual(trial.among(fetched ?? []).byUid, left);
    },
  },
  {
    title: "looks up an object that came after the last read",
    needs: ["lookUp"],
    async run(trial) {
      await trial.add("bo");
      await trial.plant("ana");
      const probes = ["ana", "nobody"].map((uid) => trial.inTheirNames({ uid }));
      const sightings = (await trial.connector.lookUp?.(trial.type, probes)) ?? [];
      const { anchor } = (await trial.people()).named("ana");
      assert.equal(sightings.find((seen) => seen.anchor === anchor)?.standing, "unread");
    },
  },
];
