import { isUniqueTerm, objectTerms } from "../../engine/joining/terms.ts";
import type { Reversal } from "../../model/reversal.ts";
import { put, remove } from "../../store/records/json.ts";
import { getObjects } from "../../store/records/objects.ts";
import { unpackPage } from "../../store/records/pages.ts";
import { forgettingCheckpoint } from "../../store/records/reads.ts";
import { entryIn, type Holder, termKey } from "../../store/records/term-index.ts";
import type { Timer } from "../../store/records/timers.ts";
import type { Item, Write } from "../../store/table.ts";
import { decodeMessage } from "../../workflow/poll/messages.ts";
import type { Erasure } from "./journal.ts";
import { inIdentity, inInbox, inObject, inRuling, redacted, type Treatment } from "./records.ts";
import { isGone } from "./traces.ts";

/** Holds the unique values of all who were forgotten, so that nobody is given them. */
const NOBODY: Holder = { group: "?", id: "forgotten" };

type Treat = (erasure: Erasure, item: Item) => Treatment | Promise<Treatment>;

const UNFINISHED = "a run has yet to finish some work that names them";

/** By the start of an item's partition. The others stand in the way if they name the person. */
const TREATMENTS: Readonly<Record<string, Treat>> = {
  journal: () => ({}),
  term: inIndex,
  identities: inIdentity,
  objects: inObject,
  rulings: inRuling,
  inbox: (erasure, item) => inInbox(erasure, item, JSON.parse(item.value)),
  decisions: (erasure, item) => inInbox(erasure, item, JSON.parse(item.value).item),
  recent: ({ traces }, item) => withoutSome<string>(item, (id) => id === traces.id),
  timers: ({ traces }, item) => withoutSome<Timer>(item, ({ id }) => id === traces.id),
  // What is remembered of a large group is looked up again.
  memos: (_, item) => ({ writes: [remove(item)] }),
  reads: ifNamed((_, item) => ({ writes: [forgettingCheckpoint(item)] })),
  rejects: ifNamed(withoutText),
  runs: ifNamed(withoutText),
  health: ifNamed(withoutText),
  findings: ifNamed(withoutText),
  // All of these are removed, whomever they name.
  "finding-rows": () => ({}),
  // These hold only counts and names from the topology.
  state: () => ({}),
  activity: () => ({}),
  headway: () => ({}),
  gates: () => ({}),
  suffixes: () => ({}),
  losses: () => ({}),
  // The terms are the holder's own keys.
  disowned: () => ({}),
  reversals: inReversals,
  directives: ifNamed(() => ({ obstacle: "a manual join that names them waits for a run" })),
  plans: () => ({}),
  plan: inPlan,
};

/** Looks through the whole state, and changes nothing. */
export async function surveyState(erasure: Erasure) {
  const found: Treatment[] = [];
  for await (const items of erasure.table.everything()) {
    await erasure.renew();
    for (const item of items) {
      const kind = item.partition.slice(0, item.partition.search(/[#/]|$/));
      if (isPacked(kind)) found.push(inPage(erasure, item));
      else if (mayConcern(erasure, item)) found.push(await treatmentOf(erasure, kind, item));
    }
  }
  return {
    obstacles: [...new Set(found.flatMap(({ obstacle }) => obstacle ?? []))],
    remaining: found.flatMap(({ remains }) => remains ?? []),
    writes: found.flatMap(({ writes = [] }) => writes),
    last: found.flatMap(({ last = [] }) => last),
  };
}

function mayConcern(
  { mentions, referrers, merges }: Erasure,
  { partition, sort, value }: Item,
): boolean {
  const text = `${partition} ${sort} ${value}`;
  return (
    referrers.has(sort) ||
    mentions.mayBeIn(text) ||
    [...merges.keys()].some((id) => text.includes(id))
  );
}

function treatmentOf(erasure: Erasure, kind: string, item: Item) {
  if (kind !== "identities" && kind !== "objects" && isFiledUnder(erasure, item))
    return { writes: [remove(item)] };
  return (TREATMENTS[kind] ?? ifNamed(() => ({ obstacle: UNFINISHED })))(erasure, item);
}

/** Consents, proposals, rulings and the like have an id or an anchor as their sort key. */
function isFiledUnder({ traces }: Erasure, { partition, sort }: Item): boolean {
  return sort === traces.id || isGone(traces, partition.split("#")[1], sort);
}

async function inIndex(
  { table, topology, traces, mentions }: Erasure,
  item: Item,
): Promise<Treatment> {
  const { term, holder } = entryIn(item);
  if (holder.id === traces.id || isGone(traces, holder.group, holder.id)) {
    const kept: Write[] = isUniqueTerm(term) ? [{ ...termKey(term, NOBODY), value: "" }] : [];
    return { writes: kept, last: [remove(item)] };
  }
  if (term.endsWith(traces.id)) return { writes: [remove(item)] };
  // A crash can leave an entry that its holder has given up.
  const space = topology.spaces.find(({ id }) => id === holder.group);
  if (!space || !mentions.inText(term)) return {};
  const object = (await getObjects(table, space.id, [holder.id])).get(holder.id);
  return object && objectTerms(space, object).includes(term) ? {} : { writes: [remove(item)] };
}

function inReversals({ mentions, merges }: Erasure, { partition, sort, value }: Item): Treatment {
  const reversals: Reversal[] = JSON.parse(value);
  const written = merges.get(sort)?.written[partition.split("#")[1] ?? ""];
  const hasTheirValues = reversals
    .flatMap(({ changes }) => Object.entries(changes))
    .some(([name, { before, after }]) =>
      [...before, ...after].some((one) => written?.[name]?.includes(one)),
    );
  return hasTheirValues || mentions.inRecord(reversals)
    ? { obstacle: "an undo holds an account that names them (decide that in the inbox)" }
    : {};
}

/** Of a used plan only the refusals are left by now. Anything else has been stored meanwhile. */
function inPlan({ mentions }: Erasure, item: Item): Treatment {
  if (!item.partition.endsWith("#refused")) return { obstacle: "a saved plan is being applied" };
  return mentions.inRecord([item.sort, JSON.parse(item.value)]) ? { writes: [remove(item)] } : {};
}

function isPacked(kind: string): boolean {
  return kind === "spool" || kind === "intents" || kind === "queue";
}

function inPage({ mentions }: Erasure, item: Item): Treatment {
  const isMessage = item.partition.startsWith("queue/");
  if (!mentions.inRecord(isMessage ? decodeMessage(item.value) : unpackPage(item.value))) return {};
  return item.partition.startsWith("queue/dead/")
    ? { writes: [remove(item)] }
    : { obstacle: UNFINISHED };
}

function ifNamed(treat: Treat): Treat {
  // A backslash in a DN is doubled in JSON, and not every item is whole JSON.
  return (erasure, item) =>
    erasure.mentions.inText(item.value.replace(/\\(["\\])/g, "$1")) ? treat(erasure, item) : {};
}

function withoutText(erasure: Erasure, item: Item): Treatment {
  return { writes: [put(item, redacted(erasure, JSON.parse(item.value)))] };
}

function withoutSome<T>(item: Item, isTheirs: (entry: T) => boolean): Treatment {
  const all: T[] = JSON.parse(item.value);
  const others = all.filter((entry) => !isTheirs(entry));
  if (others.length === all.length) return {};
  return { writes: [others.length > 0 ? put(item, others) : remove(item)] };
}
