import type { Mark } from "../../connectors/contract.ts";
import { unusable } from "../../engine/staging/staging.ts";
import type { Entry } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import { spaceId } from "../../model/ids.ts";
import { getObjects } from "../../store/records/objects.ts";
import {
  type Context,
  connectorNamed,
  inSpace,
  type SpaceContext,
  spaceNamed,
} from "../batch/batch.ts";
import { absencesIn } from "../batch/obstacles.ts";
import type { ChangeMessage, QueuedChange } from "../poll/messages.ts";
import { stageAbsence, stageEntry } from "./stage-entry.ts";

/** Each may take many megabytes. */
const FETCHED_AT_ONCE = 4;

/** Stages the messages of one drain, and fetches the entries that were too large for them. */
export class MessageStager {
  /** Why a message could not be staged, if one could not. */
  failure: string | undefined;
  readonly #context: Context;
  readonly #connector: string;
  /** What has been fetched is newer than anything that the remaining messages say about it. */
  readonly #fetched = new Set<string>();

  constructor(context: Context, connector: string) {
    this.#context = context;
    this.#connector = connector;
  }

  /** Says whether all of it was staged. */
  async stage({ type, changes }: ChangeMessage): Promise<boolean> {
    const space = spaceNamed(this.#context.topology, spaceId(this.#connector, type));
    const context = inSpace(this.#context, space);
    const latest = [...new Map(changes.map((change) => [change.anchor, change])).values()];
    const news = latest.filter(({ anchor }) => !this.#fetched.has(`${type}#${anchor}`));
    const marks = news.flatMap(({ mark }) => mark ?? []);
    while (marks.length > 0) {
      const fetched = await this.#fetch(context, marks.splice(0, FETCHED_AT_ONCE));
      if (!fetched) return false;
      await stageChanges(context, fetched);
      await context.ledger.commit();
      for (const { anchor } of fetched) this.#fetched.add(`${type}#${anchor}`);
    }
    await stageChanges(
      context,
      news.filter(({ mark }) => !mark),
    );
    return true;
  }

  async #fetch(context: SpaceContext, marks: readonly Mark[]): Promise<QueuedChange[] | undefined> {
    try {
      const entries = await presentEntries(context, marks);
      return marks.map(({ anchor }) => ({
        anchor,
        entry: entries.find((entry) => entry.anchor === anchor),
      }));
    } catch (error) {
      if (!(error instanceof RejoinError)) throw error;
      this.failure = `A large object has changed, and could not be fetched. ${error.message}`;
      return undefined;
    }
  }
}

async function presentEntries(context: SpaceContext, marks: readonly Mark[]): Promise<Entry[]> {
  const { runtime, topology, space } = context;
  const absence = (await absencesIn(context, [])).get(space.connector);
  if (absence) throw new RejoinError(`The connector was ${absence}.`);
  const { changes } = await runtime.connect(connectorNamed(topology, space.connector));
  if (!changes?.sweep) throw new RejoinError("The connector cannot read single objects.");
  const entries = await changes.sweep.fetch(space.objectType, marks);
  // Only a full read can report an unusable object, and later see that it is mended.
  if (entries.some((entry) => unusable(space, entry))) throw new RejoinError("It cannot be used.");
  return entries;
}

async function stageChanges(context: SpaceContext, changes: readonly QueuedChange[]) {
  const anchors = changes.map(({ anchor }) => anchor);
  const objects = await getObjects(context.table, context.space.id, anchors);
  for (const { anchor, entry } of changes) {
    const staged = objects.get(anchor);
    if (entry) stageEntry(context, staged, entry);
    else if (staged) stageAbsence(context, staged);
  }
  context.progress(changes.length);
}
