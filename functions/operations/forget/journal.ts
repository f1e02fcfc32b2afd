import type { Topology } from "../../config/topology.ts";
import type { Happening, ValueChange } from "../../model/journal.ts";
import { unlessEmpty } from "../../model/records.ts";
import { except, type Value } from "../../model/values.ts";
import { JOURNAL_LANES, journalOf, pageOf } from "../../store/records/journal.ts";
import type { Table } from "../../store/table.ts";
import type { Mentions } from "./mentions.ts";
import { endsMerge, type Merge } from "./merges.ts";
import type { Traces } from "./traces.ts";

/** What an erasure works with. */
export interface Erasure {
  readonly table: Table;
  readonly topology: Topology;
  readonly traces: Traces;
  readonly mentions: Mentions;
  /** The identities that have pointed to the person. */
  readonly referrers: ReadonlySet<string>;
  /** By the identities that an object of theirs was wrongly linked to. */
  readonly merges: ReadonlyMap<string, Merge>;
  /** Keeps the lease. */
  renew(): Promise<void>;
}

export const FORGOTTEN = "(someone who was forgotten)";

/** The identities that have pointed to the person, and the `hosts` that have had an object of theirs. */
export async function othersInvolved(table: Table, traces: Traces, renew: Erasure["renew"]) {
  const [referrers, hosts] = [new Set<string>(), new Set<string>()];
  for await (const { stamp, happenings } of pagesOf(table, renew)) {
    for (const one of happenings) {
      if (one.identity && endsMerge(traces, one, stamp.at)) hosts.add(one.identity);
      if (one.kind !== "values" || !one.identity) continue;
      const lists = Object.values(one.changes).flatMap(({ before, after }) => [before, after]);
      if (lists.some((values) => values.includes(traces.id))) referrers.add(one.identity);
    }
  }
  return { referrers, hosts };
}

/** Each pass is known by what the later ones remove, so after a crash the rest can still be told. */
const PASSES = [
  ["write", "before"],
  ["write", "after"],
  ["values", undefined],
] as const;

/** Takes what wrong merges brought out of the others' entries. */
export async function redactMerges(erasure: Erasure): Promise<void> {
  for (const [identity, { values, written }] of erasure.merges) {
    for (const [kind, only] of PASSES) {
      const edit = (one: Happening) => {
        if (one.identity !== identity || one.kind !== kind) return one;
        const brought = kind === "values" ? values : written[one.space ?? ""];
        return withValues(one, (name, all, side) =>
          only && side !== only ? all : except(all, brought?.[name]),
        );
      };
      await rewrite(erasure, edit, identity);
    }
  }
}

/** Takes the person out of others' entries. Their id stays: after a crash it tells who the referrers are. */
export function redactJournal(erasure: Erasure): Promise<void> {
  const { topology, traces, mentions, referrers } = erasure;
  return rewrite(erasure, (one) => {
    if (isOwn(traces, one)) return one;
    if (one.kind === "decision")
      return mentions.inText(one.about) ? { ...one, about: FORGOTTEN } : one;
    const space = topology.spaces.find(({ id }) => id === one.space);
    const holder = { space, isReferrer: referrers.has(one.identity ?? "") };
    return withValues(one, (name, values) => {
      const mentioned = except(values, mentions.without(holder, name, values));
      return except(values, except(mentioned, [traces.id]));
    });
  });
}

/** Removes the person's own entries, which are what their traces come from, and their id. */
export function purgeJournal(erasure: Erasure): Promise<void> {
  const { traces } = erasure;
  return rewrite(erasure, (one) =>
    isOwn(traces, one) ? undefined : withValues(one, (_, values) => except(values, [traces.id])),
  );
}

function isOwn({ id, objects }: Traces, { identity, space, anchor }: Happening): boolean {
  return (
    identity === id || objects.some((object) => object.space === space && object.anchor === anchor)
  );
}

/** Gives the very same entry if no value is lost. */
function withValues(
  one: Happening,
  kept: (name: string, values: readonly Value[], side: "before" | "after") => readonly Value[],
): Happening {
  if (!("changes" in one)) return one;
  const redacted: Record<string, ValueChange> = {};
  for (const [name, change] of Object.entries(one.changes)) {
    const [before, after] = [
      kept(name, change.before, "before"),
      kept(name, change.after, "after"),
    ];
    if (before.length + after.length === change.before.length + change.after.length) continue;
    redacted[name] = { ...change, before, after, redacted: true };
  }
  return unlessEmpty(redacted) ? { ...one, changes: { ...one.changes, ...redacted } } : one;
}

async function rewrite(
  { table, renew }: Erasure,
  edit: (one: Happening) => Happening | undefined,
  identity?: string,
) {
  for await (const { key, happenings } of pagesOf(table, renew, identity)) {
    const edited = happenings.map(edit);
    if (edited.every((one, index) => one === happenings[index])) continue;
    await table.write([
      await pageOf(
        key,
        edited.filter((one) => one !== undefined),
      ),
    ]);
  }
}

async function* pagesOf(table: Table, renew: Erasure["renew"], identity?: string) {
  for (const lane of identity ? [identity.charAt(0)] : JOURNAL_LANES) {
    for await (const page of journalOf(table, lane, { identity })) {
      await renew();
      yield page;
    }
  }
}
