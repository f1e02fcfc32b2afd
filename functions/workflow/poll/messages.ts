import type { Mark } from "../../connectors/contract.ts";
import type { Entry } from "../../model/change.ts";
import type { Message } from "../../store/queue.ts";
import { packPages, unpackPage } from "../../store/records/pages.ts";
import { isLongerThan } from "../../store/table.ts";

/** In bytes of JSON. It leaves a message room to spare. */
const LARGEST_ENTRY = 100_000;

/** With neither an entry nor a mark, the object is gone. */
export interface QueuedChange {
  readonly anchor: string;
  readonly entry?: Entry;
  /** In place of a large entry, which is fetched when its turn comes. */
  readonly mark?: Mark;
}

export interface ChangeMessage {
  /** The poll that sent it, which counts only if it went on to commit its checkpoint. */
  readonly attempt: string;
  readonly index: number;
  readonly type: string;
  readonly changes: readonly QueuedChange[];
}

export async function encodeMessages(
  type: string,
  changes: readonly QueuedChange[],
  attempt: string,
  firstIndex: number,
): Promise<Message[]> {
  const pages = await packPages(changes.map(encodeChange));
  return pages.map((page, offset) => {
    const index = firstIndex + offset;
    return { id: `${attempt}.${index}`, body: JSON.stringify({ attempt, index, type, page }) };
  });
}

function encodeChange(change: QueuedChange): string {
  const json = JSON.stringify(change);
  const { anchor, entry } = change;
  if (!entry || !isLongerThan(json, LARGEST_ENTRY)) return json;
  return JSON.stringify({ anchor, mark: { anchor, dn: entry.dn } } satisfies QueuedChange);
}

/** Gives nothing for a message that no poller of ours can have sent. */
export function decodeMessage(body: string): ChangeMessage | undefined {
  try {
    const { attempt, index, type, page } = JSON.parse(body);
    return { attempt, index, type, changes: unpackPage<QueuedChange>(page) };
  } catch {
    return undefined;
  }
}
