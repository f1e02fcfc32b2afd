/** Every kind of pending work. `workflow/steps.ts` says what each does. */
export type StepName =
  | "poll"
  | "reindexObjects"
  | "reindexIdentities"
  | "reviewObjects"
  | "reviewIdentities"
  | "stage"
  | "drain"
  | "closeRead"
  | "recheck"
  | "relocate"
  | "refetch"
  | "retrace"
  | "restore"
  | "restoreReferences"
  | "flow"
  | "join"
  | "reverseJoin"
  | "project"
  | "derive"
  | "regroup"
  | "leave"
  | "brakeImports"
  | "provision"
  | "brakeCreations"
  | "create"
  | "update"
  | "brakeExports"
  | "reportOrphans"
  | "countUndone"
  | "closePlan";

/** A step's pending list, or tasks that wait for the next run: of `leave`, or kept back by a plan or an undo. */
export type ListKind =
  | StepName
  | "postponed"
  | "refusedCreations"
  | "refusedUpdates"
  | "refusedRestorations"
  | "refusedReferences";

/** One entry in a list of pending work. */
export interface Task {
  /** An anchor, an identity's id or a bucket, depending on the step. */
  readonly id: string;
  /** What follows from an approval or a rename, and so does not stop at the brake again. */
  readonly excuses?: readonly string[];
  /** What has changed around it: members, or names. Of a large group only these are looked up again. */
  readonly stale?: readonly string[];
  /** Anything may have. */
  readonly afresh?: true;
  /** Its creation has let others go first, and does not do so again. */
  readonly hasYielded?: true;
}

/** The steps whose tasks are identities. */
export const ON_IDENTITIES: ReadonlySet<ListKind> = new Set([
  "restore",
  "restoreReferences",
  "derive",
  "reverseJoin",
  "provision",
  "create",
  "update",
  "reportOrphans",
  "refusedCreations",
  "refusedUpdates",
  "refusedRestorations",
  "refusedReferences",
]);

/** The steps that go through everything stored. Each of their pages is one task, for a whole bucket. */
export const PASSES: ReadonlySet<ListKind> = new Set([
  "reindexObjects",
  "reindexIdentities",
  "reviewObjects",
  "reviewIdentities",
]);

/** The subject of `retrace`. */
export const WHOLE_JOURNAL = "journal";

/** The subject of `recheck` and `countUndone`, which belong to no one space. */
export const WHOLE_INBOX = "inbox";

export function hasNotes({ excuses, stale, afresh, hasYielded }: Task): boolean {
  return Boolean(excuses?.length || stale?.length || afresh || hasYielded);
}

/** One task for each id, with all that any of them noted. */
export function merged(tasks: readonly Task[]): Task[] {
  const byId = new Map<string, Task[]>();
  for (const task of tasks) {
    const same = byId.get(task.id);
    if (same) same.push(task);
    else byId.set(task.id, [task]);
  }
  return [...byId].map(([id, same]) => {
    if (!same.some(hasNotes)) return { id };
    const all = (note: "excuses" | "stale") => {
      const noted = new Set(same.flatMap((task) => task[note] ?? []));
      return noted.size > 0 ? [...noted] : undefined;
    };
    const any = (note: "afresh" | "hasYielded") => same.some((task) => task[note]) || undefined;
    return {
      id,
      excuses: all("excuses"),
      stale: all("stale"),
      afresh: any("afresh"),
      hasYielded: any("hasYielded"),
    };
  });
}
