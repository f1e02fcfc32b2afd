import type { Subject } from "../../engine/export-flow.ts";
import { uniqueWishes } from "../../engine/provisioning.ts";
import { type Identity, type Provisional, withKey } from "../../model/records.ts";
import { type Batch, idsIn } from "../batch.ts";
import { awaitingAccounts, towardsAccount } from "./awaiting.ts";
import { chooseUnique, type Wish } from "./unique.ts";

const naturally = new Intl.Collator("en", { numeric: true });

/** Reserves the unique values of the accounts that reverse join did not find, and passes them on. */
export async function provision(batch: Batch): Promise<void> {
  const { space, type, ledger, cases } = batch;
  const passOn = (id: string) => {
    ledger.enqueue("create", space.id, { id });
    cases.keep(id);
  };
  if (!space.outbound.flows.some((flow) => flow.unique)) return idsIn(batch).forEach(passOn);

  // Among namesakes of one batch, the lower employee number gets the plain name.
  const awaiting = (await awaitingAccounts(batch)).sort(bySource);

  const wishes = new Map<Identity, Wish[]>();
  for (const subject of awaiting) {
    const { identity } = subject;
    const own = towardsAccount(batch, subject, () => uniqueWishes(subject));
    if (!own) continue;
    wishes.set(
      identity,
      own.map(([attribute, wanted]) => ({ identity, attribute, wanted })),
    );
    passOn(identity.id);
  }

  const chosen = await chooseUnique(batch, [...wishes.values()].flat());
  for (const [identity, own] of wishes) {
    const before = identity.provisional?.[space.slot];
    if (own.length === 0 && !before?.reserved) continue;
    const reserved: Provisional["reserved"] = Object.fromEntries(
      own.map((wish) => [wish.attribute, { wanted: wish.wanted, value: chosen(wish) }]),
    );
    const provisional = withKey(identity.provisional, space.slot, { ...before, reserved });
    ledger.saveIdentity(type, identity, { ...identity, provisional });
  }
}

function bySource(a: Subject, b: Subject): number {
  const anchorOf = ({ identity }: Subject) => Object.values(identity.links)[0]?.anchor ?? "";
  return naturally.compare(anchorOf(a), anchorOf(b));
}
