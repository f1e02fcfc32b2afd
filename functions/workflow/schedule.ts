import type { Space, Topology } from "../config/topology.ts";
import { defersUnique } from "../engine/accounts/deferred.ts";
import type { WorkPhase } from "../model/run.ts";
import { type StepName, WHOLE_INBOX, WHOLE_JOURNAL } from "../model/work.ts";
import type { Context } from "./batch/batch.ts";
import type { Job } from "./payload.ts";

export type Turn = Omit<Job, "lanes">;

export const PHASES: Record<StepName, WorkPhase> = {
  poll: "Poll",
  reindexObjects: "Stage",
  reindexIdentities: "Stage",
  reviewObjects: "Stage",
  reviewIdentities: "Stage",
  stage: "Stage",
  drain: "Stage",
  closeRead: "Stage",
  recheck: "Stage",
  relocate: "Stage",
  refetch: "Stage",
  flow: "SourceSync",
  join: "SourceSync",
  reverseJoin: "ReverseJoin",
  project: "SourceSync",
  derive: "SourceSync",
  regroup: "SourceSync",
  leave: "SourceSync",
  brakeImports: "SourceSync",
  provision: "AuxiliarySync",
  brakeCreations: "AuxiliarySync",
  retrace: "Stage",
  restore: "Export",
  restoreReferences: "Export",
  create: "Export",
  update: "Export",
  brakeExports: "Export",
  reportOrphans: "Export",
  countUndone: "Export",
  closePlan: "Export",
};

/** Each batch for a file rewrites all of it, so those batches are larger. */
const WHOLE_FILE_FACTOR = 5;
/** At a few requests a second, the look-ups for a larger batch could outlast its invocation. */
const RATE_LIMITED_BATCH = 100;

const CREATING: readonly StepName[] = ["provision", "create", "brakeCreations"];

/** The steps that need to see all of their work in one place. */
const UNSHARDED: readonly StepName[] = [
  "drain",
  "closeRead",
  "recheck",
  "countUndone",
  "brakeImports",
  "brakeCreations",
  "brakeExports",
  "provision",
];

/**
 * Every pending list, most urgent first. A run always takes the first that has work, so a step
 * starts only when all before it are settled, and work that it causes there is done before the next.
 */
export function turnsOf({ connectors, spaces }: Topology): Turn[] {
  const each = (step: StepName, among: readonly Space[] = spaces): Turn[] =>
    among.map(({ id }) => ({ step, subject: id }));
  const eachConnector = (step: StepName): Turn[] =>
    connectors.map(({ name }) => ({ step, subject: name }));
  const outbound = (among: readonly Space[]) => [
    // Objects first, then the references to them.
    ...among.flatMap((space) => CREATING.flatMap((step) => each(step, [space]))),
    ...each("update", among),
    ...each("brakeExports", among),
    // By now a parent that has not come never will.
    ...each("reportOrphans", among),
  ];

  return [
    // What lies under an entry that we moved has moved already, as any read would show.
    ...each("relocate"),
    ...eachConnector("poll"),
    ...each("reindexObjects"),
    ...each("reindexIdentities"),
    ...each("reviewObjects"),
    ...each("reviewIdentities"),
    ...each("stage"),
    ...eachConnector("drain"),
    ...each("closeRead"),
    ...each("refetch"),
    { step: "recheck", subject: WHOLE_INBOX },
    { step: "retrace", subject: WHOLE_JOURNAL },
    // An account has its own keys back before anyone is matched to it.
    ...each("restore"),
    ...each("flow"),
    // Every link that can be made is made before a new identity is, and before anyone leaves.
    ...each("join"),
    ...each("reverseJoin"),
    ...each("project"),
    // Ownership passes on before the former owner's object is missed.
    ...each("derive"),
    ...each("regroup"),
    ...each("leave"),
    ...each("brakeImports"),
    ...each("restoreReferences"),
    ...connectors.flatMap((plan) => outbound(plan.spaces)),
    ...outbound(spaces.filter(({ retired }) => retired)),
    { step: "countUndone", subject: WHOLE_INBOX },
    ...each("closePlan"),
  ];
}

export function isWriting({ step }: Turn): boolean {
  return step === "create" || step === "update" || isRestoring(step);
}

export function isRestoring(step: StepName): boolean {
  return step === "restore" || step === "restoreReferences";
}

/** How many shards may work on a list, and how much each takes at a time. */
export function paceOf({ runtime: { tuning }, topology }: Context, turn: Turn) {
  const { shards, batchSize } = tuning;
  if (!isWriting(turn)) return { shards: UNSHARDED.includes(turn.step) ? 1 : shards, batchSize };
  const space = topology.spaces.find(({ id }) => id === turn.subject);
  if (space?.wholeFile) return { shards: 1, batchSize: batchSize * WHOLE_FILE_FACTOR };
  if (space?.rateLimited) return { shards: 1, batchSize: Math.min(batchSize, RATE_LIMITED_BATCH) };
  const pace = tuning.writing ?? tuning;
  // Two shards could pick the same name for two siblings, or the same unique value.
  const picksNames =
    space?.outbound.flows.some(({ uniqueInParent }) => uniqueInParent) ||
    (space && turn.step === "update" && defersUnique(space));
  return picksNames ? { ...pace, shards: 1 } : pace;
}
