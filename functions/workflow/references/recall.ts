import { MANY_REFERENCES } from "../../engine/follow-up/consequences.ts";
import { getMemos, type Memo, putMemo } from "../../store/records/memos.ts";
import type { Batch } from "../batch/batch.ts";

/** So many records are loaded at a time, however large the group. */
const LOOK_UPS_AT_ONCE = 5000;

export type LookUp = (keys: readonly string[]) => Promise<Iterable<readonly [string, string]>>;

export interface Remembering {
  readonly batch: Batch;
  readonly topic: string;
}

/** The answers for one subject. */
export type Answers = (subject: string) => (key: string) => string | undefined;

/**
 * Answers each subject's questions. Given the `batch` whose tasks they are, a subject with many has
 * its answers remembered, and only new ones and those that its task calls stale are looked up.
 */
export async function recall(
  questions: ReadonlyMap<string, readonly string[]>,
  lookUp: LookUp,
  memory?: Remembering,
): Promise<Answers> {
  const stored = memory ? await usableMemos(memory.batch, memory.topic) : new Map<string, Memo>();
  const open = new Set<string>();
  for (const [subject, keys] of questions) {
    const memo = stored.get(subject);
    for (const key of keys) if (!memo?.has(key)) open.add(key);
  }
  const fresh = await lookUpAll([...open], lookUp);
  const answersFor = (subject: string) => {
    const memo = stored.get(subject);
    return (key: string) => (memo?.get(key) ?? fresh.get(key)) || undefined;
  };

  for (const { id, stale, afresh } of memory?.batch.tasks ?? []) {
    const keys = questions.get(id) ?? [];
    const before = stored.get(id);
    const isLarge = keys.length >= MANY_REFERENCES;
    if (!memory || (!isLarge && !before)) continue;
    const isCurrent =
      before?.size === keys.length && !stale && !afresh && keys.every((key) => before.has(key));
    if (isLarge && isCurrent) continue;
    const answer = answersFor(id);
    const memo = isLarge ? new Map(keys.map((key) => [key, answer(key) ?? ""])) : undefined;
    memory.batch.ledger.writeAfterwards(putMemo(memory.topic, id, memo));
  }
  return answersFor;
}

export async function lookUpAll(keys: readonly string[], lookUp: LookUp) {
  const answers = new Map<string, string>();
  for (let start = 0; start < keys.length; start += LOOK_UPS_AT_ONCE) {
    for (const [key, answer] of await lookUp(keys.slice(start, start + LOOK_UPS_AT_ONCE))) {
      answers.set(key, answer);
    }
  }
  return answers;
}

async function usableMemos({ table, tasks }: Batch, topic: string) {
  const memos = await getMemos(
    table,
    topic,
    tasks.map(({ id }) => id),
  );
  for (const { id, stale = [], afresh } of memos.size > 0 ? tasks : []) {
    const memo = memos.get(id);
    if (afresh) memo?.clear();
    for (const key of stale) memo?.delete(key);
  }
  return memos;
}
