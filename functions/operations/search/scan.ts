import type { Space } from "../../config/topology.ts";
import { LANES } from "../../model/ids.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fold } from "../../model/values.ts";
import { identityKey } from "../../store/records/identities.ts";
import { scanItems } from "../../store/records/json.ts";
import { objectPartition } from "../../store/records/objects.ts";
import type { Table } from "../../store/table.ts";

const NOT_ASCII = /[\u0080-\uffff]/;
const FOLDS_FURTHER = /\p{Changes_When_Casefolded}/u;

/** Every identity whose record has this text somewhere, in any letter case. */
export function identitiesMentioning(table: Table, text: string) {
  const partitions = LANES.map((lane) => identityKey(lane).partition);
  return mentioning<Identity>(table, partitions, [text]);
}

export function objectsMentioning(table: Table, space: Space, text: string) {
  const partitions = LANES.map((lane) => objectPartition(space.id, lane));
  return mentioning<StagedObject>(table, partitions, [text]);
}

/** Tells whether JSON may hold any of these texts. That costs a fraction of parsing it. */
export function sieveFor(texts: readonly string[]): (json: string) => boolean {
  const stored = [...new Set(texts.map((text) => JSON.stringify(fold(text)).slice(1, -1)))];
  return (json) => {
    // For nearly every letter this is all that `fold` does, which is slow on accented text.
    const lower = json.toLowerCase();
    const folded = NOT_ASCII.test(lower) && FOLDS_FURTHER.test(lower) ? fold(lower) : lower;
    return stored.some((text) => folded.includes(text));
  };
}

async function* mentioning<T>(
  table: Table,
  partitions: readonly string[],
  texts: readonly string[],
) {
  const mayHold = sieveFor(texts);
  for (const partition of partitions) {
    for await (const items of scanItems(table, { partition })) {
      const hits = items.filter(({ value }) => mayHold(value));
      if (hits.length > 0) yield hits.map(({ value }): T => JSON.parse(value));
    }
  }
}
