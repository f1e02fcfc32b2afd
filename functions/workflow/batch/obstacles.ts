import type { Space, Topology } from "../../config/topology.ts";
import { joinKeysOf } from "../../engine/joining/terms.ts";
import { connectorOf } from "../../model/ids.ts";
import type { StepName } from "../../model/work.ts";
import { getGates } from "../../store/records/brake.ts";
import { pausedConnectors } from "../../store/records/connectors.ts";
import { hasOpenIntents } from "../../store/records/intents.ts";
import { getReadState } from "../../store/records/reads.ts";
import { hasUnusableEntries } from "../brake/doubt.ts";
import type { Progress } from "../payload.ts";
import { includesPhase } from "../run/request.ts";
import { isRestoring, isWriting, PHASES, type Turn } from "../schedule.ts";
import { type Context, inSpace, typeNamed } from "./batch.ts";

/** The steps that only digest a complete earlier read, and so need no new one. */
const DIGESTING: readonly StepName[] = [
  "reindexObjects",
  "reviewObjects",
  "stage",
  "drain",
  "closeRead",
  "flow",
  "join",
  "project",
];
/** The steps that concern no connected system. */
const INTERNAL: readonly StepName[] = [
  "recheck",
  "reindexIdentities",
  "reviewIdentities",
  "relocate",
  "derive",
  "retrace",
  "countUndone",
  "closePlan",
];
const CREATING: readonly StepName[] = ["provision", "create", "reportOrphans"];

/** The connectors that this run cannot read or write, each with the reason. */
export type Absences = ReadonlyMap<string, string>;

export async function absencesIn(
  { table, topology, run }: Context,
  down: Progress["down"],
): Promise<Absences> {
  const absences = new Map<string, string>();
  for (const { name } of topology.connectors) {
    if (run.request.connectors?.includes(name) === false) absences.set(name, "not chosen");
  }
  for (const name of await pausedConnectors(table)) absences.set(name, "paused");
  for (const { connector } of down) absences.set(connector, "failed");
  return absences;
}

/** Why pending work must wait for a later run, if it must. */
export async function obstacleTo(
  context: Context,
  { step, subject }: Turn,
  absences: Absences,
): Promise<string | undefined> {
  if (!includesPhase(context.run.request, PHASES[step])) return "its phase was not chosen";
  if (INTERNAL.includes(step)) return;
  const connector = connectorOf(subject);
  if (absences.has(connector)) {
    const mayGoOn = DIGESTING.includes(step) && (await wasReadWhole(context, connector));
    return mayGoOn ? undefined : absences.get(connector);
  }
  const space = context.topology.spaces.find(({ id }) => id === subject);
  if (!space) return;
  if (step === "create" && context.run.request.undo) return "an undo creates no accounts";
  if (CREATING.includes(step)) {
    const doubt =
      (await obstacleToCreating(context, space)) ?? missingKeys(context, space, absences);
    if (doubt) return doubt;
  } else if (!isWriting({ step, subject })) {
    return;
  } else if (isRestoring(step) && !includesPhase(context.run.request, "Poll")) {
    return "only a run that polls can tell what has been edited since";
  }
  if (await hasOpenIntents(context.table, space.id)) {
    return `earlier writes to ${connector} are in doubt until it is read`;
  }
  return missingInput(context, space);
}

async function obstacleToCreating(context: Context, space: Space): Promise<string | undefined> {
  if (!context.run.request.provision) return "provisioning is off for this run";
  if (!includesPhase(context.run.request, "Poll")) return "only a run that polls creates accounts";
  if ((await getGates(context.table, space.id)).gone?.hold) {
    return `accounts that are gone from ${space.connector} are held, so its reads are in doubt`;
  }
  if (await hasUnusableEntries(inSpace(context, space))) {
    return `${space.connector} has entries that cannot be used, and these may be their accounts`;
  }
  return undefined;
}

function missingKeys({ topology }: Context, target: Space, absences: Absences): string | undefined {
  const supplier = keySuppliersOf(topology, target).find(({ connector }) =>
    absences.has(connector),
  );
  return supplier && `${supplier.connector} supplies join keys, and was not read in this run`;
}

/** A joiner from one source may have an account that only a key from one of these can find. */
export function keySuppliersOf(topology: Topology, target: Space): Space[] {
  const { spaces } = typeNamed(topology, target.type);
  const keys = joinKeysOf(target);
  return spaces.filter(
    (space) =>
      space.inbound.flows.some(({ to }) => keys.includes(to)) &&
      spaces.some((other) => other.project && other !== space),
  );
}

/** A value that has never been read is not an absent one, and must not clear anything. */
async function missingInput(context: Context, target: Space) {
  const { scope, period, inputs, copiesAll } = target.outbound;
  const read = [
    ...inputs,
    ...(scope?.inputs ?? []),
    ...(period?.inputs ?? []),
    ...joinKeysOf(target),
  ];
  for (const { connector, type, inbound } of context.topology.spaces) {
    if (type !== target.type) continue;
    const supplies = inbound.flows.some(({ to }) => copiesAll || read.includes(to));
    if (supplies && !(await wasReadWhole(context, connector))) {
      return `${connector} supplies some of their values, and has yet to be read`;
    }
  }
  return undefined;
}

/** Whether the connector space rests on a complete read under the present settings. */
async function wasReadWhole({ table, topology }: Context, connector: string): Promise<boolean> {
  const plan = topology.connectors.find(({ name }) => name === connector);
  return (await getReadState(table, connector)).digest === plan?.readDigest;
}
