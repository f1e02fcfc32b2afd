import { interimDn } from "../../engine/accounts/naming.ts";
import { nameKey, nameTakenBy } from "../../engine/joining/terms.ts";
import type { InboxItem } from "../../model/inbox.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { WHOLE_INBOX } from "../../model/work.ts";
import type { Batch } from "../batch/batch.ts";
import { itemsOn } from "../batch/cases.ts";
import { linkedIdentities } from "../batch/links.ts";
import { objectsNamed } from "../batch/names.ts";
import { failWrite, type Planned } from "./planned.ts";

/** A longer circle of renames waits for a person. */
const LONGEST_CIRCLE = 20;

/** Keeps back each write that would take a name which another object has, or gets in this batch. */
export async function withFreeNames(batch: Batch, wanted: readonly Planned[]): Promise<Planned[]> {
  const { table, space } = batch;
  const names = wanted.map(({ intent }) => nameTakenBy(space, intent.change));
  const taken = names.filter((name) => name !== undefined);
  const holders = await objectsNamed(table, space, taken);
  const claimed = new Set<string>();
  const planned: Planned[] = [];
  for (const [index, write] of wanted.entries()) {
    const name = names[index];
    if (name === undefined) {
      planned.push(write);
      continue;
    }
    const key = nameKey(space, name);
    const holder = holders.get(key);
    if (!claimed.has(key) && (!holder || holder.anchor === write.before?.anchor)) {
      claimed.add(key);
      planned.push(write);
      continue;
    }
    const detour = holder && (await stepAside(batch, write, holder));
    if (detour) planned.push(detour);
    else wait(batch, write, name);
  }
  return planned;
}

function wait(batch: Batch, write: Planned, name: string): void {
  // A circle shows only once all of its members are in the inbox, so a new rename looks twice.
  const isNew = !batch.cases.waitsFor(write.retry.task.id, name);
  if (isNew && write.intent.change.type === "rename") {
    batch.ledger.request("recheck", WHOLE_INBOX, "waiting");
  }
  failWrite(batch, write, "the name is taken by another account, which was left alone", name);
}

/** Where accounts wait for each other's names, the first of them makes room under an interim one. */
async function stepAside(batch: Batch, write: Planned, holder: StagedObject) {
  const { intent, identity } = write;
  const { change } = intent;
  if (change.type !== "rename" || !(await leadsCircle(batch, write, holder))) return undefined;
  const newDn = interimDn(batch.space, change.dn, identity.id);
  if (!newDn) return undefined;
  return { ...write, intent: { ...intent, change: { ...change, newDn } } };
}

async function leadsCircle(batch: Batch, write: Planned, first: StagedObject): Promise<boolean> {
  const { table, space } = batch;
  const { id } = write.identity;
  const topic = write.intent.restores ? "restore" : "export";
  let holder: StagedObject | undefined = first;
  for (let length = 0; holder && length < LONGEST_CIRCLE; length++) {
    const owner: Identity | undefined = (await linkedIdentities(table, space, [holder])).get(
      holder.anchor,
    );
    if (!owner || owner.id <= id) return owner?.id === id;
    const item: InboxItem | undefined = (await itemsOn(batch, topic, [owner.id])).get(owner.id);
    const wants: string | undefined = item?.kind === "error" ? item.wants : undefined;
    if (wants === undefined) return false;
    holder = (await objectsNamed(table, space, [wants])).get(nameKey(space, wants));
  }
  return false;
}
