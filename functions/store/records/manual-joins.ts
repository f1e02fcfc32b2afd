import { randomUUID } from "node:crypto";
import type { Directive, Ruling } from "../../model/manual-join.ts";
import type { Key, Table, Write } from "../table.ts";
import { getRare, put, remove, scan, scanItems } from "./json.ts";

export const DIRECTIVES = "directives";

/** Directives sort by time. */
export function putDirective(directive: Directive): Write {
  const sort = `${new Date(directive.at).toISOString()}#${randomUUID()}`;
  return put({ partition: DIRECTIVES, sort }, directive);
}

/** Those that wait for a run, oldest first. */
export async function* scanDirectives(
  table: Table,
): AsyncGenerator<{ key: Key; directive: Directive }> {
  for await (const items of scanItems(table, { partition: DIRECTIVES })) {
    for (const { value, ...key } of items) yield { key, directive: JSON.parse(value) };
  }
}

/** A ruling that says nothing is removed. */
export function putRuling(ruling: Ruling): Write {
  const key = { partition: partitionOf(ruling.space), sort: ruling.anchor };
  return ruling.verdict || ruling.apart.length > 0 ? put(key, ruling) : remove(key);
}

export function getRulings(table: Table, space: string, anchors: Iterable<string>) {
  return getRare<Ruling>(table, partitionOf(space), anchors);
}

/** An object whose anchor follows from its name, and which we have renamed. */
export interface Move {
  readonly space: string;
  readonly from: string;
  readonly to: string;
}

/** The writes that take rulings along with their objects: new records, and then old ones to remove. */
export async function movedRulings(table: Table, moves: readonly Move[]) {
  const [added, removed]: [Write[], Write[]] = [[], []];
  for (const space of new Set(moves.map((move) => move.space))) {
    const targets = new Map(
      moves.flatMap((one) => (one.space === space ? [[one.from, one.to]] : [])),
    );
    const rulings = await getRulings(table, space, targets.keys());
    for (const [from, anchor] of targets) {
      const ruling = rulings.get(from);
      if (!ruling) continue;
      added.push(putRuling({ ...ruling, anchor }));
      removed.push(remove({ partition: partitionOf(space), sort: from }));
    }
  }
  return { added, removed };
}

export function scanRulings(table: Table, space: string) {
  return scan<Ruling>(table, { partition: partitionOf(space) });
}

function partitionOf(space: string): string {
  return `rulings#${space}`;
}
