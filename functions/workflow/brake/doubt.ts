import { isSource } from "../../engine/follow-up/consequences.ts";
import { except } from "../../model/values.ts";
import { getItem } from "../../store/records/inbox.ts";
import { anyHasOpenIntents } from "../../store/records/intents.ts";
import { getReadState } from "../../store/records/reads.ts";
import type { SpaceContext } from "../batch/batch.ts";
import { rejectsItemId } from "../stage/close-read.ts";
import { lostObjects } from "../stage/empty-reads.ts";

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
  const tolerated = await toleratedWhenEmpty(context, empty);
  return { cause: "it now reads as empty", tolerated, keepsUnlinked: true };
}

/** A target's only account may well have been deleted, and a file hides none from us. */
async function toleratedWhenEmpty(context: SpaceContext, empty: readonly string[]) {
  if (isSource(context.space)) return 0;
  if (context.space.wholeFile) return Number.POSITIVE_INFINITY;
  const otherTypes = except(empty, [context.space.objectType]);
  return (await lostObjects(context, otherTypes)) ? 0 : 1;
}

export async function hasUnusableEntries({ table, space }: SpaceContext): Promise<boolean> {
  return (await getItem(table, rejectsItemId(space.id)))?.status === "open";
}

export async function hasWritesInDoubt({ table, topology, space }: SpaceContext): Promise<boolean> {
  const { spaces = [] } = topology.connectors.find(({ name }) => name === space.connector) ?? {};
  return anyHasOpenIntents(table, spaces);
}
