import type { Flow } from "../../config/rules.ts";
import type { Space } from "../../config/topology.ts";
import { FOR_GOOD, LOCK, LOCK_FLAGS, RESTRICTIONS } from "../../model/locks.ts";
import type { StagedObject } from "../../model/records.ts";
import { type Attributes, NO_VALUES } from "../../model/values.ts";
import { oursIn } from "../staging/echo.ts";

/** Whether a space locks its accounts with a flow, which takes the place of a mirror's copy. */
export function locksByFlow({ outbound }: Space): boolean {
  return outbound.flows.some(({ to }) => LOCK_FLAGS.includes(to));
}

/**
 * Whether a mirror's copy would lift a restriction that the target has set itself. In a two-way
 * mirror that is an edit like any other, unless it is the server's answer to wrong passwords.
 */
export function wouldLiftOwnLock(space: Space, flow: Flow, object: StagedObject): boolean {
  const { to } = flow;
  if (!space.mirror || !RESTRICTIONS.includes(to) || space.outbound.flows.includes(flow))
    return false;
  const [held] = object.attributes[to] ?? [];
  if (held === undefined || oursIn(object).includes(to)) return false;
  return !space.inbound.copiesAll || (to === LOCK && held !== FOR_GOOD);
}

/** A server may lift a lock when it gets a new password, so that waits while the lock is to stay. */
export function heldBackByLock(space: Space, { attributes }: StagedObject, set: Attributes) {
  const held = space.mirror && attributes[LOCK];
  return held && (set[LOCK] ?? held).includes(FOR_GOOD) ? space.secrets : NO_VALUES;
}
