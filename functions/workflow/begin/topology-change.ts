import type { Space, Topology } from "../../config/topology.ts";
import { hearsEvents } from "../../engine/rules/events.ts";
import { BUCKETS, LANES } from "../../model/ids.ts";
import type { StepName } from "../../model/work.ts";
import { identityKey } from "../../store/records/identities.ts";
import {
  getManifest,
  idOfKnown,
  type KnownSpace,
  putManifest,
} from "../../store/records/manifest.ts";
import { hasObjects, objectKey } from "../../store/records/objects.ts";
import { type Context, spaceNamed, typeNamed } from "../batch/batch.ts";
import type { Run } from "../payload.ts";
import { discardUnfinishedRead } from "../poll/full-read.ts";
import { Spooler } from "../poll/spooler.ts";
import { contextFor } from "../run/open-context.ts";
import { withRetired } from "../run/retired.ts";
import type { Runtime } from "../runtime.ts";

/** Several buckets make one batch of a pass, whatever the size of the space. */
const BUCKETS_IN_A_BATCH = 16;
/** With fewer records than this in a lane, a pass takes whole lanes. */
const SMALL_LANE = 100;
const ON_OBJECTS: readonly StepName[] = ["reindexObjects", "reviewObjects"];

/** Turns each difference between the topology and the one that made the state into pending work. */
export async function takeUpTopology(runtime: Runtime, run: Run): Promise<void> {
  const { topology, home } = runtime;
  const known = (await getManifest(home.table)).spaces;
  const dropped = known.filter(
    (space) => !topology.spaces.some(({ id }) => id === idOfKnown(space)),
  );
  const retired = dropped.map((space) => ({ ...space, digests: undefined }));
  const context = contextFor(runtime, run, withRetired(topology, retired));

  const before = (space: Space) => known.find((other) => idOfKnown(other) === space.id);
  for (const space of known.length > 0 ? topology.spaces : []) {
    for (const step of passesFor(context, space, before(space)))
      await enqueuePass(context, step, space);
  }
  const remaining = [];
  for (const space of dropped) {
    if (!(await hasObjects(home.table, idOfKnown(space)))) continue;
    if (space.digests) await readAsEmpty(context, spaceNamed(context.topology, idOfKnown(space)));
    remaining.push({ ...space, digests: undefined });
  }
  await context.ledger.commit();

  const spaces = [
    ...topology.spaces.map((space) => asKnown(topology, space, before(space))),
    ...remaining,
  ];
  if (JSON.stringify(spaces) !== JSON.stringify(known)) await putManifest(home.table, { spaces });
}

function passesFor({ run, runtime }: Context, space: Space, before: KnownSpace | undefined) {
  const now = asKnown(runtime.topology, space).digests;
  const inbound = before?.digests?.inbound !== now.inbound;
  const outbound = before?.digests?.outbound !== now.outbound || before.digests.type !== now.type;
  const full = run.request.mode === "full";
  const steps: StepName[] = [];
  if (inbound) steps.push("reindexObjects");
  if (outbound) steps.push("reindexIdentities");
  if (inbound || full) steps.push("reviewObjects");
  const mayLackMemories = inbound && hearsEvents(space.inbound);
  if (outbound || full || mayLackMemories || before?.project !== space.project)
    steps.push("reviewIdentities");
  return steps;
}

async function enqueuePass({ runtime, table, ledger }: Context, step: StepName, space: Space) {
  const weight = runtime.tuning.batchSize / BUCKETS_IN_A_BATCH;
  const { partition } = ON_OBJECTS.includes(step) ? objectKey(space.id, "") : identityKey("0");
  const [sample = []] = await table.query([{ partition, limit: SMALL_LANE }]);
  const buckets = sample.length < SMALL_LANE ? LANES : BUCKETS;
  for (const bucket of buckets) ledger.enqueueBucket(step, space.id, bucket, weight);
}

/** A removed connector's objects are all gone at once, which the brake holds for approval. */
async function readAsEmpty(context: Context, space: Space): Promise<void> {
  await discardUnfinishedRead(context, space.connector, [space]);
  await new Spooler(context, space).finish();
}

function asKnown(topology: Topology, space: Space, before?: KnownSpace) {
  const { connector, objectType, type, slot, project, namedBy, inboundDigest, outboundDigest } =
    space;
  const digests = {
    inbound: inboundDigest,
    outbound: outboundDigest,
    type: typeNamed(topology, type).digest,
  };
  const inputsOf = (side: "inbound" | "outbound") =>
    hearsEvents(space[side]) ? before?.formerInputs?.[side] : space[side].inputs;
  const formerInputs = { inbound: inputsOf("inbound"), outbound: inputsOf("outbound") };
  return { connector, objectType, type, slot, project, namedBy, formerInputs, digests };
}
