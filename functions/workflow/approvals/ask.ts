import { distinctPolicies } from "../../engine/rules/approvals.ts";
import type { Ask, Consents } from "../../model/approval.ts";
import type { Change } from "../../model/change.ts";
import type { Retry, ShownChange } from "../../model/inbox.ts";
import { isSameRecord } from "../../model/records.ts";
import { consentsKey, type Way } from "../../store/records/consents.ts";
import { itemKey, markedItemId, putItem } from "../../store/records/inbox.ts";
import { put } from "../../store/records/json.ts";
import type { SpaceContext } from "../batch/batch.ts";

/** What the rules now ask about one object or identity. */
export interface Request {
  readonly asks: readonly Ask[];
  readonly event: Change["type"];
  readonly identity?: string;
  readonly retry: Retry["step"];
  label(): string;
  /** What an approver is shown of these. */
  changes(open: readonly Ask[]): ShownChange[];
}

const NOUNS: Record<Change["type"], string> = {
  add: "addition",
  modify: "change",
  rename: "rename",
  delete: "removal",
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
  const asked = JSON.stringify(Object.entries(digests).sort());
  const item =
    open.length > 0 ? markedItemId("approval", space.id, way, subject, asked) : undefined;
  const answers = Object.fromEntries(
    asks.flatMap(({ name, digest, answer }) => (answer ? [[name, { digest, answer }]] : [])),
  );
  if (isSameRecord({ answers, item }, known)) return;

  // The record is all that remembers the item, so the old one goes before it does.
  if (known?.item && known.item !== item) ledger.writeFirst(itemKey(known.item));
  if (request && item && item !== known?.item) {
    ledger.writeFirst(
      putItem({ id: item, way, digests, ...described(context, way, subject, request, open) }),
    );
  }
  const key = consentsKey(space.id, way, subject);
  if (asks.length > 0) ledger.writeAfterwards(put(key, { answers, item }));
  else ledger.removeAfterwards(key);
}

function described(
  { runtime, space }: SpaceContext,
  way: Way,
  id: string,
  request: Request,
  open: readonly Ask[],
) {
  const { event, identity, retry } = request;
  const policies = distinctPolicies(open.flatMap((one) => one.policies));
  const seconds = Math.min(...policies.map((policy) => policy.seconds));
  const [noun, direction] = [NOUNS[event], way === "inbound" ? "from" : "in"];
  return {
    kind: "approval",
    connector: space.connector,
    type: space.objectType,
    summary: `${request.label()}: this ${noun} ${direction} ${space.connector} needs approval`,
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
