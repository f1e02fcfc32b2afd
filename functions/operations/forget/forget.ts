import { nameOf } from "../../engine/values/facts.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Identity } from "../../model/records.ts";
import { tidyAll } from "../../store/chunked/tidy.ts";
import { eraseRows } from "../../store/records/findings.ts";
import { identityKey } from "../../store/records/identities.ts";
import { enterNow } from "../../store/records/journal.ts";
import { remove } from "../../store/records/json.ts";
import { removeSavedChanges, scanPlanHeads } from "../../store/records/plans.ts";
import type { Table } from "../../store/table.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { asFound, soleIdentity } from "../search.ts";
import type { Site } from "../site.ts";
import { withLease } from "../with-lease.ts";
import { othersInvolved, purgeJournal, redactJournal, redactMerges } from "./journal.ts";
import { Mentions } from "./mentions.ts";
import { mergesInto } from "./merges.ts";
import type { Remnant } from "./records.ts";
import { surveyState } from "./survey.ts";
import { tracesOf } from "./traces.ts";

export interface Forgotten {
  readonly forgotten: string;
  readonly remaining: readonly Remnant[];
}

const RENEW_EVERY_MS = 10_000;

/**
 * Erases a departed person. The mentions go first, then their own entries, by which the mentions are
 * known, and last the identity. So after a crash the same query finds them, and the rest is done.
 */
export async function forget(site: Site, query: string, by: string): Promise<Forgotten> {
  const { table, backEnd } = site.home;
  const topology = await topologyInForce(table, site.topology);
  return withLease(site.home, "forget", 0, async (_, renewLease) => {
    const identity = await soleIdentity(site, query);
    const { label } = asFound(topology, identity);
    refuseIfLinked(identity, label);
    await clearPlans(table, label);

    const renew = sparingly(renewLease);
    const traces = await tracesOf(table, topology, identity);
    const { referrers, hosts } = await othersInvolved(table, traces, renew);
    const merges = await mergesInto(table, typeNamed(topology, identity.type), traces, hosts);
    const erasure = {
      table,
      topology,
      traces,
      mentions: new Mentions(traces),
      referrers,
      merges,
      renew,
    };
    const { obstacles, remaining, writes, last } = await surveyState(erasure);
    if (obstacles.length > 0) {
      throw new RejoinError(
        `${label} cannot be forgotten yet: ${obstacles.slice(0, 3).join("; ")}. Run, and try again.`,
      );
    }

    await table.write(writes);
    await eraseRows(table, Date.now());
    await redactMerges(erasure);
    await redactJournal(erasure);
    await purgeJournal(erasure);
    if (backEnd) await tidyAll(backEnd);
    await enterNow(table, {
      kind: "decision",
      by,
      action: "forget",
      about: `one departed ${identity.type}`,
    });
    await table.write(last);
    await table.write([remove(identityKey(identity.id))]);
    await table.flush();
    return { forgotten: label, remaining };
  });
}

function refuseIfLinked({ departed, links }: Identity, label: string): void {
  const objects = Object.entries(links).map(([slot, link]) => `${slot} ${nameOf(link)}`);
  if (!departed) {
    throw new RejoinError(
      `${label} has not departed. Remove them from their source, run, and try again.`,
    );
  }
  if (objects.length === 0) return;
  throw new RejoinError(
    `${label} is still linked to ${objects.join(" and ")}, which a run would read again. Delete that there, or wait for its grace to end; then run, and try again.`,
  );
}

/** A stored plan is cut into parts wherever they are full, so it cannot be searched for a name. */
async function clearPlans(table: Table, label: string): Promise<void> {
  for await (const heads of scanPlanHeads(table)) {
    for (const { id, by, run } of heads) {
      if (run === undefined) {
        throw new RejoinError(
          `${label} cannot be forgotten yet: ${by} is about to apply a saved plan. Try again afterwards. If that was cut off, a run removes the plan, at the latest when it is a day old.`,
        );
      }
      // We have the lease, so its run is over.
      await removeSavedChanges(table, id);
    }
  }
}

function sparingly(renew: () => Promise<void>): () => Promise<void> {
  let due = 0;
  return async () => {
    if (Date.now() < due) return;
    due = Date.now() + RENEW_EVERY_MS;
    await renew();
  };
}
