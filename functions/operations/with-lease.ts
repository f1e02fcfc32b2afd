import { randomBytes } from "node:crypto";
import type { Home } from "../store/home.ts";
import { acquireLease, extendLease, raiseEpoch, releaseLease } from "../store/records/lease.ts";

const LEASE_MS = 5 * 60_000;

/** Keeps runs out while `action` works on the state. A long one must `renew` as it goes. */
export async function withLease<T>(
  home: Home,
  purpose: string,
  leastEpoch: number,
  action: (epoch: number, renew: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const holder = `${purpose}-${randomBytes(4).toString("hex")}`;
  const taken = await acquireLease(home, holder, Date.now(), Date.now() + LEASE_MS);
  const epoch = await raiseEpoch(home, taken, leastEpoch);
  try {
    return await action(epoch, () => extendLease(home, epoch, Date.now() + LEASE_MS));
  } finally {
    await releaseLease(home, epoch);
  }
}
