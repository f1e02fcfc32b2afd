import { excuse } from "../../engine/brake/hazards.ts";
import { fact } from "../../model/facts.ts";
import type { StagedObject } from "../../model/records.ts";
import { except, fold, NO_VALUES, union, withValues } from "../../model/values.ts";
import type { Task } from "../../model/work.ts";
import { getIdentities } from "../../store/records/identities.ts";
import { getObjects } from "../../store/records/objects.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { lookUpAll } from "../references/recall.ts";
import { stageAbsence, stageEntry } from "../stage/stage-entry.ts";

/** Stages computed groups, as if a system held them. Only those whom a task names are looked at. */
export async function regroup(batch: Batch): Promise<void> {
  const { table, space } = batch;
  if (!space.computed) return;
  const groups = await getObjects(table, space.id, idsIn(batch));
  for (const task of batch.tasks) {
    const staged = groups.get(task.id);
    const { name, members } = await membershipOf(batch, task, staged?.missing ? undefined : staged);
    if (name && (members.length > 0 || !space.computed.dropsEmpty)) {
      const attributes = withValues({}, { name: [name], members });
      stageEntry(batch, staged, { anchor: task.id, attributes });
    } else if (staged) {
      stageAbsence(batch, staged);
      if (isEmptiedWithApproval(staged, task))
        batch.ledger.enqueue("leave", space.id, { id: task.id, excuses: [excuse.departure] });
    }
  }
}

function isEmptiedWithApproval(
  { attributes: { members } }: StagedObject,
  { excuses }: Task,
): boolean {
  return members !== undefined && except(members.map(excuse.formerMember), excuses).length === 0;
}

async function membershipOf(batch: Batch, task: Task, group: StagedObject | undefined) {
  const [known] = group?.attributes.name ?? NO_VALUES;
  const before = group?.attributes.members ?? NO_VALUES;
  const suspects = union(task.stale, task.afresh ? before : NO_VALUES);
  const spellings = await spellingsOf(batch, task.id, suspects);
  const belonging = [...spellings.keys()];
  const members = union(except(before, except(suspects, belonging)), belonging);

  // It keeps its name as long as any member spells it so.
  const spelled = [...spellings.values()];
  if (known && (spelled.length === 0 || spelled.includes(known))) return { name: known, members };
  const others = await spellingsOf(batch, task.id, except(members, belonging));
  return { name: known && [...others.values()].includes(known) ? known : spelled[0], members };
}

/** How each of these identities that is in the group spells its name. */
function spellingsOf({ table, space }: Batch, key: string, ids: readonly string[]) {
  return lookUpAll(ids, async (some) =>
    [...(await getIdentities(table, some))].flatMap(([id, { derived }]) => {
      const name = derived?.[fact.groups(space.id)]?.find((each) => fold(each) === key);
      return name ? [[id, name] as const] : [];
    }),
  );
}
