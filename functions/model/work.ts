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
  | "brakeExports";

/** A step's pending list, or the tasks of `leave` that wait for the next run. */
export type ListKind = StepName | "postponed";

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
}

/** The steps whose tasks are identities. */
export const ON_IDENTITIES: ReadonlySet<ListKind> = new Set([
  "derive",
  "reverseJoin",
  "provision",
  "create",
  "update",
]);

/** The subject of `recheck`, which belongs to no one space. */
export const WHOLE_INBOX = "inbox";
