import { labelOf } from "../../engine/values/labels.ts";
import type { InboxItem, ShownChange } from "../../model/inbox.ts";
import { getIdentities } from "../../store/records/identities.ts";
import type { Site } from "../site.ts";

const IDENTITY_ID = /^[0-9a-f]{16,64}$/;

/** The changes of each approval, by item, with a name in place of each identity's id. */
export async function withNames({ topology, home }: Site, items: readonly InboxItem[]) {
  const approvals = items.filter((item) => item.kind === "approval");
  const values = approvals.flatMap(({ changes }) =>
    changes.flatMap(({ before, after }) => [...before, ...after]),
  );
  const identities = await getIdentities(
    home.table,
    values.filter((value) => IDENTITY_ID.test(value)),
  );
  const nameOf = (value: string) => {
    const identity = identities.get(value);
    const type = identity && topology.types.get(identity.type);
    return identity && type ? labelOf(type, identity) : value;
  };
  const named = (change: ShownChange) => ({
    ...change,
    before: change.before.map(nameOf),
    after: change.after.map(nameOf),
  });
  return new Map(approvals.map(({ id, changes }) => [id, changes.map(named)]));
}
