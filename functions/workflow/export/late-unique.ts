import { assess, type OutboundView, type Subject } from "../../engine/accounts/export-flow.ts";
import { unlessFaulty } from "../../model/errors.ts";
import {
  type Identity,
  isSameRecord,
  type Link,
  type StagedObject,
  withLink,
} from "../../model/records.ts";
import { chooseUnique, reservationsOf, type Wish } from "../auxiliary-sync/unique.ts";
import type { Batch } from "../batch/batch.ts";
import { afterLooking, type Creating } from "./look-first.ts";
import type { Planned } from "./planned.ts";

// A unique value whose flow was deferred is chosen, and looked for, as a new account's is.

interface Linked extends Subject {
  readonly link: Link;
  readonly object: StagedObject;
}

/** The same accounts, with values set aside for the deferred unique flows that now ask for one. */
export async function withReservations<Account extends Linked>(
  batch: Batch,
  accounts: readonly Account[],
  viewOf: (identity: Identity) => OutboundView,
): Promise<readonly Account[]> {
  const { space, type, ledger } = batch;
  const wishes = new Map(
    accounts
      .filter(({ link }) => link.deferred)
      .map((account) => [account, wishesOf(account, viewOf(account.identity))]),
  );
  const all = [...wishes.values()].flat();
  if (all.length === 0) return accounts;

  const chosen = await chooseUnique(batch, all);
  const reserving = accounts.map((account) => {
    const own = wishes.get(account);
    if (!own?.length) return account;
    const link = { ...account.link, reserved: reservationsOf(own, chosen) };
    if (isSameRecord(link, account.link)) return account;
    const identity = withLink(account.identity, space.slot, link);
    ledger.saveIdentity(type, account.identity, identity);
    return { ...account, identity, link };
  });
  // A value must be claimed before it is written, or after a crash it could be given out again.
  await ledger.commit();
  return reserving;
}

function wishesOf(account: Linked, view: OutboundView): Wish[] {
  const { identity, link, object } = account;
  const unreserved = { ...link, reserved: undefined };
  const difference = unlessFaulty(() => assess(account, unreserved, object, view))?.difference;
  if (difference?.kind !== "update") return [];
  return difference.flows.flatMap((flow) => {
    const wanted = flow.unique && link.deferred?.includes(flow.to) && difference.set[flow.to]?.[0];
    return wanted ? { identity, flow, wanted } : [];
  });
}

/** Keeps back each write whose reserved values turn out to be taken outside what is read. */
export async function withoutTaken(batch: Batch, planned: readonly Planned[]) {
  const others: Planned[] = [];
  const claiming: Creating[] = [];
  for (const write of planned) {
    const { change } = write.intent;
    const reserved = write.identity.links[batch.space.slot]?.reserved;
    const written = reserved && change.type === "modify" ? Object.entries(change.set) : [];
    const claimed = written.filter(([name]) => reserved?.[name]);
    // With no values, no join key is looked for.
    if (claimed.length > 0)
      claiming.push({ ...write, values: {}, set: Object.fromEntries(claimed) });
    else others.push(write);
  }
  return [...others, ...(await afterLooking(batch, claiming))];
}
