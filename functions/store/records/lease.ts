import { RejoinError } from "../../model/errors.ts";
import { tidySome } from "../chunked/tidy.ts";
import type { Home } from "../home.ts";
import { getOne, put } from "./json.ts";

export const LEASE_KEY = { partition: "state", sort: "lease" };

interface Lease {
  /** Rises with each run, so that a run that lost the lease can tell. */
  readonly epoch: number;
  readonly holder?: { readonly run: string; readonly until: number; readonly process?: string };
}

/** On AWS, the state machine waits and tries again when it sees this name. */
export class LeaseHeld extends RejoinError {
  override name = "LeaseHeld";
}

/** The run that holds the lease, if one does. */
export async function leaseHolder(home: Home, now: number): Promise<string | undefined> {
  const holder = (await getOne<Lease>(home.table, LEASE_KEY))?.holder;
  return holder && isHeld(home, holder, now) ? holder.run : undefined;
}

/** Makes every later epoch greater than this one. */
export async function raiseEpoch(home: Home, epoch: number, least: number): Promise<number> {
  const lease = await changeLease(home, (lease) =>
    lease.epoch === epoch && epoch < least ? { ...lease, epoch: least } : lease,
  );
  return lease.epoch;
}

/** Takes the lease for a run and gives its epoch. Asking again for the same run is harmless. */
export async function acquireLease(home: Home, run: string, now: number, until: number) {
  const lease = await changeLease(home, ({ epoch, holder }) => {
    if (holder && holder.run !== run && isHeld(home, holder, now)) {
      throw new LeaseHeld(`${holder.run} is still under way. Try again when it has ended.`);
    }
    return { epoch: epoch + 1, holder: { run, until, process: home.presence?.id } };
  });
  try {
    // Nobody else writes large values now, and the new holder has not begun to.
    if (home.backEnd) await tidySome(home.backEnd);
  } catch (error) {
    await releaseLease(home, lease.epoch);
    throw error;
  }
  return lease.epoch;
}

/** Makes the lease last at least this long, or throws if another run has taken it. */
export async function extendLease(home: Home, epoch: number, until: number): Promise<void> {
  await changeLease(home, (lease) => {
    const { holder } = lease;
    if (!holder || lease.epoch !== epoch) {
      throw new RejoinError("This run has lost its lease to a later one, which carries on for it.");
    }
    return holder.process || holder.until >= until
      ? lease
      : { epoch, holder: { ...holder, until } };
  });
}

export async function releaseLease(home: Home, epoch: number): Promise<void> {
  await changeLease(home, (lease) => (lease.epoch === epoch ? { epoch } : lease));
}

function isHeld({ presence }: Home, holder: NonNullable<Lease["holder"]>, now: number): boolean {
  return presence && holder.process ? presence.isAlive(holder.process) : now < holder.until;
}

async function changeLease({ table }: Home, change: (lease: Lease) => Lease): Promise<Lease> {
  // A lost race means that another writer won it, so this cannot spin without progress.
  for (;;) {
    const [stored] = await table.get([LEASE_KEY]);
    const lease: Lease = stored === undefined ? { epoch: 0 } : JSON.parse(stored);
    const changed = change(lease);
    if (changed === lease || (await table.putIf(put(LEASE_KEY, changed), stored))) return changed;
  }
}
