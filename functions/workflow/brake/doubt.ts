import { isSource } from "../../engine/consequences.ts";
import { spaceId } from "../../model/ids.ts";
import { except } from "../../model/values.ts";
import { getItem } from "../../store/records/inbox.ts";
import { hasOpenIntents } from "../../store/records/intents.ts";
import { hasObjects } from "../../store/records/objects.ts";
import { getReadState } from "../../store/records/reads.ts";
import type { SpaceContext } from "../batch.ts";
import { rejectsItemId } from "../stage/close-read.ts";

/** A reason not to believe that the objects missing from a read are gone. */
export interface Doubt {
  readonly cause: string;
  /** So many may go without a hold. */
  readonly tolerated: number;
  readonly keepsUnlinked: boolean;
}

export async function doubtAbout(context: SpaceContext): Promise<Doubt | undefined> {
  const { table, space } = context;
  if (space.retired) {
    const cause =
      "it was removed from the topology file. Approval forgets its links, and whoever came only from it departs";
    return { cause, tolerated: 0, keepsUnlinked: false };
  }
  if (await hasUnusableEntries(context)) {
    return {
      cause: "it has entries that cannot be used, which may be these",
      tolerated: 0,
      keepsUnlinked: true,
    };
  }
  const { empty } = await getReadState(table, space.connector);
  if (!empty?.includes(space.objectType)) return undefined;
  // A target's only account may well have been deleted, and a file hides none from us.
  const isPlausible = !isSource(space) && (space.wholeFile || !(await lostOthers(context, empty)));
  const tolerated = !isPlausible ? 0 : space.wholeFile ? Number.POSITIVE_INFINITY : 1;
  return { cause: "it now reads as empty", tolerated, keepsUnlinked: true };
}

/** Whether objects of another type have vanished from the connector too. */
async function lostOthers({ table, space }: SpaceContext, empty: readonly string[]) {
  for (const objectType of except(empty, [space.objectType])) {
    if (await hasObjects(table, spaceId(space.connector, objectType))) return true;
  }
  return false;
}

export async function hasUnusableEntries({ table, space }: SpaceContext): Promise<boolean> {
  return (await getItem(table, rejectsItemId(space.id)))?.status === "open";
}

export async function hasWritesInDoubt({ table, topology, space }: SpaceContext): Promise<boolean> {
  const { spaces = [] } = topology.connectors.find(({ name }) => name === space.connector) ?? {};
  return (await Promise.all(spaces.map(({ id }) => hasOpenIntents(table, id)))).includes(true);
}
