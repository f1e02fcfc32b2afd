import { setPaused } from "../store/records/connectors.ts";
import { enterNow } from "../store/records/journal.ts";
import { getManifest } from "../store/records/manifest.ts";
import { getReadState } from "../store/records/reads.ts";
import { connectorNamed } from "../workflow/batch/batch.ts";
import { decodeMessage } from "../workflow/poll/messages.ts";
import type { Site } from "./site.ts";

export interface QueueContents {
  /** The polls whose messages no run has staged yet, oldest first. */
  readonly waiting: readonly { attempt: string; polledAt: string; messages: number }[];
  /** Some of the dead letters. One that is not ours has neither attempt nor anchors. */
  readonly deadLetters: readonly { attempt?: string; index?: number; anchors?: string[] }[];
}

/** Stops or starts the reading and writing of one connector. A run under way obeys after its batch. */
export async function pause(
  { topology, home }: Site,
  connector: string,
  paused: boolean,
  by: string,
) {
  await getManifest(home.table);
  const { name } = connectorNamed(topology, connector);
  const action = paused ? "pause" : "resume";
  await enterNow(home.table, { kind: "decision", space: name, by, action, about: name });
  await setPaused(home.table, name, paused);
  await home.table.flush();
}

/** Looking at a waiting message on SQS would count as a delivery, so those come from the state. */
export async function queueOf({ topology, home }: Site, connector: string): Promise<QueueContents> {
  await getManifest(home.table);
  const { name } = connectorNamed(topology, connector);
  const { queued = [] } = await getReadState(home.table, name);
  const deadLetters = (await home.queue(name).deadLetters()).map(decodeMessage);
  return {
    waiting: queued.map(({ attempt, at, count, staged }) => ({
      attempt,
      polledAt: new Date(at).toISOString(),
      messages: count - staged,
    })),
    deadLetters: deadLetters.map((message) => ({
      attempt: message?.attempt,
      index: message?.index,
      anchors: message?.changes.map(({ anchor }) => anchor),
    })),
  };
}
