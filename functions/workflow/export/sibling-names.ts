import type { Space } from "../../config/topology.ts";
import { namingAttributes, withNumberedName } from "../../engine/accounts/naming.ts";
import { nameKey, nameTakenBy, uniqueTerm } from "../../engine/joining/terms.ts";
import { holdersByTerm } from "../../store/records/term-index.ts";
import { type Batch, connectorNamed } from "../batch/batch.ts";
import { objectsNamed } from "../batch/names.ts";
import type { Planned } from "./planned.ts";

/** The DN that a write takes, if that is one that gets a number where a sibling has it. */
export function numberableName(space: Space, { intent }: Planned): string | undefined {
  const flow = numberingFlow(space);
  const dn = flow && !intent.restores ? nameTakenBy(space, intent.change) : undefined;
  return dn !== undefined && namingAttributes(dn)[0] === flow?.to ? dn : undefined;
}

function numberingFlow({ outbound }: Space) {
  return outbound.flows.find(({ uniqueInParent }) => uniqueInParent);
}

/** Held for a DN that belongs to an entry which no read shows. */
export function hiddenNameTerm(space: Space, dn: string): string {
  return uniqueTerm(space.connector, "dn", nameKey(space, dn));
}

/** Gives each such write the first name that is free under its parent. */
export async function withSiblingNames(batch: Batch, wanted: readonly Planned[]) {
  const { space } = batch;
  const named = new Map<Planned, Planned>();
  const lastTried = new Map<string, number>();
  const claimed = new Set<string>();
  let waiting = wanted.filter((write) => numberableName(space, write) !== undefined);
  if (waiting.length === 0) return wanted;
  const maxLength = numberingFlow(space)?.maxLength;
  while (waiting.length > 0) {
    // Namesakes try a number each, so a round settles as many as there are free names.
    const tries = waiting.map((write) => {
      const plain = nameKey(
        space,
        nameTakenBy(space, withNumberedName(write.intent.change, 1, maxLength)) ?? "",
      );
      const number = (lastTried.get(plain) ?? 0) + 1;
      lastTried.set(plain, number);
      const change = withNumberedName(write.intent.change, number, maxLength);
      return { write, change, dn: nameTakenBy(space, change) ?? "" };
    });
    const holders = await holdersOfNames(
      batch,
      tries.map(({ dn }) => dn),
    );
    for (const [index, { write, change, dn }] of tries.entries()) {
      const key = nameKey(space, dn);
      if (claimed.has(key) || holders[index]?.some((id) => id !== write.before?.anchor)) continue;
      claimed.add(key);
      named.set(write, { ...write, intent: { ...write.intent, change } });
    }
    waiting = waiting.filter((write) => !named.has(write));
  }
  return wanted.map((write) => named.get(write) ?? write);
}

/** Objects of every type share the names under a parent. */
async function holdersOfNames({ table, topology, space }: Batch, dns: readonly string[]) {
  const { spaces } = connectorNamed(topology, space.connector);
  const staged = await Promise.all(spaces.map((each) => objectsNamed(table, each, dns)));
  const hidden = await holdersByTerm(
    table,
    dns.map((dn) => hiddenNameTerm(space, dn)),
  );
  return dns.map((dn, index) => [
    ...staged.flatMap((objects) => objects.get(nameKey(space, dn))?.anchor ?? []),
    ...(hidden[index] ?? []).map(({ id }) => id),
  ]);
}
