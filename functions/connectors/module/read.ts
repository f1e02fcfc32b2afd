import pMap from "p-map";
import type { Entry, Probe, Sighting } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Mark, Page } from "../contract.ts";
import { pageOf } from "./items.ts";
import type { Session } from "./session.ts";
import type { TypeInUse } from "./types-in-use.ts";

export async function* list(session: Session, type: TypeInUse): AsyncIterable<Page> {
  let count = 0;
  for await (const items of session.pages(type, "list", (call) => type.operations.list(call))) {
    yield pageOf(type, items, count);
    count += items.length;
  }
}

/** Where the connector cannot `get` one object, it costs a whole listing. */
export async function fetchEntries(session: Session, type: TypeInUse, marks: readonly Mark[]) {
  const anchors = marks.map(({ anchor }) => anchor);
  if (anchors.length === 0) return [];
  if (!type.operations.get) return findListed(session, type, new Set(anchors));
  const { concurrency } = session;
  return (await pMap(anchors, (anchor) => get(session, type, anchor), { concurrency })).flat();
}

export async function lookUp(session: Session, type: TypeInUse, probes: readonly Probe[]) {
  const { concurrency } = session;
  const found = await pMap(probes, (probe) => matching(session, type, probe), { concurrency });
  const distinct = new Map(found.flat().map((entry) => [entry.anchor, entry]));
  return [...distinct.values()].map((entry): Sighting => ({ ...entry, standing: "unread" }));
}

async function findListed(session: Session, type: TypeInUse, wanted: ReadonlySet<string>) {
  const found: Entry[] = [];
  for await (const { entries } of list(session, type)) {
    found.push(...entries.filter(({ anchor }) => wanted.has(anchor)));
  }
  return found;
}

async function get(session: Session, type: TypeInUse, anchor: string): Promise<readonly Entry[]> {
  const item = await session.call(type, "get", (call) => type.operations.get?.(call, anchor));
  if (item === undefined || item === null) return [];
  const entries = usable(type, "get", [item]);
  if (entries.every((entry) => entry.anchor === anchor)) return entries;
  throw new RejoinError(`${type.name}.get() gave an object with another anchor than it was given.`);
}

async function matching(session: Session, type: TypeInUse, probe: Probe): Promise<Entry[]> {
  const { operations, spellings } = type;
  if (!operations.lookUp) return [];
  const values = Object.fromEntries(
    Object.entries(probe).map(([name, value]) => [spellings.get(name) ?? name, value]),
  );
  const ask = operations.lookUp.bind(operations);
  const found: Entry[] = [];
  for await (const items of session.pages(type, "lookUp", (call) => ask(call, values))) {
    found.push(...usable(type, "lookUp", items));
  }
  return found;
}

/** To pass over an item here would say that the object is not there. */
function usable(type: TypeInUse, operation: string, items: readonly unknown[]): readonly Entry[] {
  const { entries, rejects } = pageOf(type, items);
  if (rejects.length === 0) return entries;
  throw new RejoinError(`${type.name}.${operation}() gave what cannot be used. ${rejects[0]}`);
}
