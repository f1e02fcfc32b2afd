import { distinctPolicies } from "../../engine/approvals.ts";
import type { Ask, Consents } from "../../model/approval.ts";
import type { Change } from "../../model/change.ts";
import type { Retry } from "../../model/inbox.ts";
import type { ValueChanges } from "../../model/journal.ts";
import { isSameRecord } from "../../model/records.ts";
import { consentsKey, type Way } from "../../store/records/consents.ts";
import { itemId, itemKey, putItem } from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import type { SpaceContext } from "../batch.ts";

/** What the rules now ask about one object or identity. */
export interface Request {
  readonly asks: readonly Ask[];
  readonly event: Change["type"];
  readonly identity?: string;
  readonly retry: Retry["step"];
  label(): string;
  /** What an approver is shown of these. */
  changes(open: readonly Ask[]): ValueChanges;
}

const VERBS: Record<Change["type"], string> = {
  add: "add",
  modify: "change",
  rename: "rename",
  delete: "delete",
};

/** Makes the inbox show exactly what is still open, and forgets answers to what is asked no more. */
export function ask(
  context: SpaceContext,
  way: Way,
  subject: string,
  known: Consents | undefined,
  request?: Request,
): void {
  const { space, ledger } = context;
  const asks = request?.asks ?? [];
  if (!known && asks.length === 0) return;
  const open = asks.filter(({ answer }) => !answer);
  const digests = Object.fromEntries(open.map(({ name, digest }) => [name, digest]));
  // The id follows from the exact change, so an answer to it cannot apply any other.
  const item =
    open.length > 0
      ? itemId("approval", space.id, way, subject, JSON.stringify(digests))
      : undefined;
  const answers = Object.fromEntries(
    asks.flatMap(({ name, digest, answer }) => (answer ? [[name, { digest, answer }]] : [])),
  );
  if (isSameRecord({ answers, item }, known)) return;

  // The record is all that remembers the item, so the old one goes before it does.
  if (known?.item && known.item !== item) ledger.writeFirst(itemKey(known.item));
  if (request && item && item !== known?.item) {
    ledger.writeFirst(
      putItem({ id: item, way, digests, ...described(context, subject, request, open) }),
    );
  }
  const key = consentsKey(space.id, way, subject);
  if (asks.length > 0) ledger.writeAfterwards(put(key, { answers, item }));
  else ledger.removeAfterwards(key);
}

function described(
  { runtime, space }: SpaceContext,
  id: string,
  request: Request,
  open: readonly Ask[],
) {
  const { event, identity, retry } = request;
  const policies = distinctPolicies(open.flatMap((one) => one.policies));
  const seconds = Math.min(...policies.map((policy) => policy.seconds));
  const direction = retry === "flow" || retry === "leave" ? "from" : "in";
  return {
    kind: "approval",
    connector: space.connector,
    type: space.objectType,
    summary: `${request.label()}: a rule wants this ${VERBS[event]} ${direction} ${space.connector} approved`,
    status: "open",
    event,
    identity,
    changes: request.changes(open),
    policies,
    votes: [],
    expiresAt: runtime.now() + seconds * 1000,
    retry: { step: retry, task: { id } },
  } as const;
}
