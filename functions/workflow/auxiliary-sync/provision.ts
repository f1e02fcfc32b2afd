import type { Subject } from "../../engine/accounts/export-flow.ts";
import { uniqueWishes } from "../../engine/accounts/provisioning.ts";
import { isWatched } from "../../engine/brake/verdicts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import type { Hazard } from "../../model/hazard.ts";
import { type Identity, withKey } from "../../model/records.ts";
import { type Batch, idsIn } from "../batch/batch.ts";
import { Barrier } from "../brake/barrier.ts";
import { chooseAsPlanned } from "../plan/unique.ts";
import { Holds } from "../undo/holds.ts";
import { awaitingAccounts, towardsAccount } from "./awaiting.ts";
import { chooseUnique, reservationsOf, type Wish } from "./unique.ts";

const CREATED: readonly Hazard[] = [{ kind: "created", weight: 1, fingerprint: "" }];
const naturally = new Intl.Collator("en", { numeric: true });

/** Reserves the unique values of the accounts that reverse join did not find, and passes them on. */
export async function provision(given: Batch): Promise<void> {
  const undone = await (await Holds.open(given)).creations();
  const batch = { ...given, tasks: given.tasks.filter(({ id }) => undone.get(id) !== false) };
  const { space, type, ledger, cases } = batch;
  const passOn = (id: string) => {
    ledger.enqueue("create", space.id, { id });
    cases.keep(id);
  };
  const brake = await Barrier.open(batch, "creations");
  const isCounted = isWatched(space.brake, "created");
  if (!isCounted) for (const id of idsIn(batch)) brake.withdraw(id);
  if (!isCounted && !space.outbound.flows.some((flow) => flow.unique))
    return idsIn(batch).forEach(passOn);

  // Among namesakes of one batch, the lower employee number gets the plain name.
  const owed = (await awaitingAccounts(batch)).sort(bySource);
  const awaiting = isCounted ? released(batch, brake, owed, undone) : owed;

  const wishes = new Map<Identity, Wish[]>();
  for (const subject of awaiting) {
    const { identity } = subject;
    const own = towardsAccount(batch, subject, () => uniqueWishes(subject));
    if (!own) continue;
    wishes.set(
      identity,
      own.map(({ flow, wanted }) => ({ identity, flow, wanted })),
    );
  }

  const { plan } = batch.run.request;
  const chosen = await (plan === undefined
    ? chooseUnique(batch, [...wishes.values()].flat())
    : chooseAsPlanned(batch, plan, wishes));
  for (const [identity, own] of wishes) {
    if (!own.every((wish) => chosen.has(wish))) continue;
    passOn(identity.id);
    const before = identity.provisional?.[space.slot];
    if (own.length === 0 && !before?.reserved) continue;
    const reserved = reservationsOf(own, chosen);
    const provisional = withKey(identity.provisional, space.slot, { ...before, reserved });
    ledger.saveIdentity(type, identity, { ...identity, provisional });
  }
}

/** They stop at the brake before any name is set aside for them. */
function released(
  batch: Batch,
  brake: Barrier,
  owed: readonly Subject[],
  approved: ReadonlyMap<string, boolean>,
): Subject[] {
  const ids = new Set(owed.map(({ identity }) => identity.id));
  for (const id of idsIn(batch)) if (!ids.has(id)) brake.withdraw(id);
  return owed.filter(
    ({ type, identity }) =>
      approved.get(identity.id) ||
      brake.submit({ id: identity.id }, () => labelOf(type, identity), CREATED).held.length === 0,
  );
}

function bySource(a: Subject, b: Subject): number {
  const anchorOf = ({ identity }: Subject) => Object.values(identity.links)[0]?.anchor ?? "";
  return naturally.compare(anchorOf(a), anchorOf(b));
}
