import { extended } from "../model/extended.ts";
import type { StepName, Task } from "../model/work.ts";
import { provision } from "./auxiliary-sync/provision.ts";
import { type Batch, type Context, inSpace, spaceNamed } from "./batch/batch.ts";
import { Cases, type Topic } from "./batch/cases.ts";
import { portionsOf } from "./batch/portions.ts";
import { countHazards } from "./brake/count.ts";
import { create } from "./export/create.ts";
import { reportOrphans } from "./export/orphans.ts";
import { update } from "./export/update.ts";
import { closePlan } from "./plan/close-plan.ts";
import { poll } from "./poll/poll.ts";
import { reverseJoin } from "./reverse-join/reverse-join.ts";
import { derive } from "./source-sync/derive.ts";
import { flow } from "./source-sync/flow.ts";
import { join } from "./source-sync/join.ts";
import { leave } from "./source-sync/leave.ts";
import { project } from "./source-sync/project.ts";
import { regroup } from "./source-sync/regroup.ts";
import { closeRead } from "./stage/close-read.ts";
import { drain } from "./stage/drain.ts";
import {
  reindexIdentities,
  reindexObjects,
  reviewIdentities,
  reviewObjects,
} from "./stage/passes.ts";
import { recheck } from "./stage/recheck.ts";
import { refetch } from "./stage/refetch.ts";
import { relocate } from "./stage/relocate.ts";
import { stageBuckets } from "./stage/stage-buckets.ts";
import { countUndone } from "./undo/inbox.ts";
import { restore } from "./undo/restore.ts";
import { retrace } from "./undo/retrace.ts";

type Step = (
  context: Context,
  subject: string,
  tasks: readonly Task[],
  name: StepName,
) => Promise<void>;

/** What each step does with a batch of its tasks. `schedule.ts` says when. */
export const STEPS: Record<StepName, Step> = {
  poll,
  reindexObjects: inOneSpace(reindexObjects),
  reindexIdentities: inOneSpace(reindexIdentities),
  reviewObjects: inOneSpace(reviewObjects),
  reviewIdentities: inOneSpace(reviewIdentities),
  stage: inOneSpace(stageBuckets),
  drain,
  closeRead: inOneSpace(closeRead),
  recheck: (context, _inbox, tasks) => recheck(context, tasks),
  refetch: inOneSpace(refetch),
  relocate: inOneSpace(relocate),
  retrace: (context, _journal, tasks) => retrace(context, tasks),
  restore: inOneSpace((batch) => restore(batch, "restore"), "restore"),
  restoreReferences: inOneSpace((batch) => restore(batch, "restoreReferences"), "references"),
  flow: inOneSpace(flow, "import"),
  join: inOneSpace(join, "import"),
  reverseJoin: inOneSpace(reverseJoin, "match"),
  project: inOneSpace(project, "import"),
  derive: inOneSpace(derive, "derive"),
  regroup: inOneSpace(regroup),
  leave: inOneSpace(leave, "import"),
  brakeImports: inOneSpace((batch) => countHazards(batch, "imports")),
  provision: inOneSpace(provision, "export"),
  brakeCreations: inOneSpace((batch) => countHazards(batch, "creations")),
  create: inOneSpace(create, "export"),
  update: inOneSpace(update, "export"),
  brakeExports: inOneSpace((batch) => countHazards(batch, "exports")),
  reportOrphans: inOneSpace(reportOrphans, "export"),
  countUndone,
  closePlan: inOneSpace(closePlan),
};

/** A step with a topic has an object or identity for each task, and settles their inbox items. */
function inOneSpace(step: (batch: Batch) => Promise<void>, topic?: Topic): Step {
  return async (outer, subject, all, name) => {
    const context = inSpace(outer, spaceNamed(outer.topology, subject));
    const portions = topic ? await portionsOf(context.table, name, subject, all) : [all];
    for (const [index, tasks] of portions.entries()) {
      if (index > 0) await context.ledger.commit();
      const cases = await Cases.open(context, topic, tasks);
      await step(extended(context, { tasks, cases }));
      cases.close();
      if (topic) context.progress(tasks.filter((task) => !task.hasYielded).length);
    }
  };
}
