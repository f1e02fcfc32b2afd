import assert from "node:assert/strict";
import type { ChangePage } from "../../connectors/contract.ts";
import type { Case, Trial } from "../trial.ts";

export const CHANGE_SEARCH: readonly Case[] = [
  {
    title: "finds no change, and needs no full read, when there is none",
    needs: ["changes"],
    async run(trial) {
      await trial.add("ana");
      const { searched, ...found } = await since(trial, await checkpointOf(trial));
      assert.deepEqual(found, { changed: [], deleted: [] });
      assert.equal(typeof searched?.checkpoint, "string");
    },
  },
  {
    title: "finds every change, or asks for a full read",
    needs: ["changes"],
    async run(trial) {
      const before = await trial.add("ana", "bo", "cy");
      const checkpoint = await checkpointOf(trial);
      const modified = trial.has("update") ? ["ana"] : [];
      const doomed = trial.has("delete") ? [before.named("bo")] : [];
      await trial.apply(
        ...modified.map((uid) => trial.modifying(before.named(uid), { sn: ["Lee"] })),
        ...doomed.map((entry) => trial.deleting(entry)),
      );
      await trial.add("di");
      const { searched, changed, deleted } = await since(trial, checkpoint);
      if (searched?.checkpoint === undefined) return;
      assert.deepEqual(changed, [...modified, "di"]);
      const leavesDeletesToSweep = searched.sweep !== undefined && deleted.length === 0;
      if (!leavesDeletesToSweep)
        assert.deepEqual(
          deleted,
          doomed.map(({ anchor }) => anchor),
        );
    },
  },
  {
    title: "asks for a full read when it does not know the checkpoint",
    needs: ["changes"],
    async run(trial) {
      assert.equal((await since(trial, "not a checkpoint")).searched?.checkpoint, undefined);
    },
  },
];

async function checkpointOf({ connector }: Trial): Promise<string> {
  return (await connector.changes?.checkpoint()) ?? assert.fail("It gave no checkpoint");
}

async function since(trial: Trial, checkpoint: string) {
  const pages: ChangePage[] = [];
  const searched = await trial.connector.changes?.since(checkpoint, async (page) => {
    pages.push(page);
  });
  return {
    searched,
    changed: trial.among(pages.flatMap(({ entries }) => entries)).uids,
    deleted: pages.flatMap(({ gone }) => gone.map(({ anchor }) => anchor)),
  };
}
