import type { Space } from "../../config/topology.ts";
import { LANES } from "../../model/ids.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fold } from "../../model/values.ts";
import { identityKey } from "../../store/records/identities.ts";
import { scanItems } from "../../store/records/json.ts";
import type { Table } from "../../store/table.ts";

/** Every identity whose record has this text somewhere, in any letter case. */
export function identitiesMentioning(table: Table, text: string) {
  const partitions = LANES.map((lane) => identityKey(lane).partition);
  return mentioning<Identity>(table, partitions, text);
}

export function objectsMentioning(table: Table, space: Space, text: string) {
  const partitions = LANES.map((lane) => `objects#${space.id}#${lane}`);
  return mentioning<StagedObject>(table, partitions, text);
}

/** Parsing costs several times what reading does, so the stored text is tested first. */
async function* mentioning<T>(table: Table, partitions: readonly string[], text: string) {
  const stored = JSON.stringify(fold(text)).slice(1, -1);
  for (const partition of partitions) {
    for await (const items of scanItems(table, { partition })) {
      const hits = items.filter(({ value }) => fold(value).includes(stored));
      if (hits.length > 0) yield hits.map(({ value }): T => JSON.parse(value));
    }
  }
}
