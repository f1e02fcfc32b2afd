import type { Topology } from "../config/topology.ts";
import { DIGESTS, isDigest } from "../connectors/secret-key.ts";
import { describe } from "../engine/values/labels.ts";
import { NO_VALUES, type Value } from "../model/values.ts";
import { getIdentities } from "../store/records/identities.ts";
import type { Table } from "../store/table.ts";
import { type ShownValue, shown } from "./shown-values.ts";

/** The start of a list, which may be that of a very large group. */
export interface Excerpt {
  readonly values: ShownValue[];
  /** How many are left out. */
  readonly more?: number;
  /** Of references: for each value, the id of the identity that it names, if there is one. */
  readonly identities?: readonly (string | null)[];
}

/** How people would pick identities out, by id. */
export type Labels = ReadonlyMap<string, string>;

const VALUES_SHOWN = 10;
export const SECRET = "(secret)";

export function firstOf<Item>(values: readonly Item[] = []): readonly Item[] {
  return values.slice(0, VALUES_SHOWN);
}

/** With `labels`, the values are references. */
export function excerptOf(all = NO_VALUES, labels?: Labels): Excerpt {
  const values = withoutSecrets(firstOf(all).map((value) => labels?.get(value) ?? value));
  const ids = firstOf(all).map((value) => (labels?.has(value) ? value : null));
  const identities = ids.some(Boolean) ? ids : undefined;
  return { values, more: all.length - values.length || undefined, identities };
}

/** A secret's digest tells a reader nothing but that two people have the same one. */
export function withoutSecrets(values: readonly Value[]): ShownValue[] {
  return shown(values.map((value) => (isDigest(value) ? SECRET : value)));
}

/** For prose, in which a rule may have put one. */
export function withoutDigests(text: string): string {
  return text.replace(DIGESTS, SECRET);
}

export async function labelsOf(table: Table, { types }: Topology, ids: Iterable<string>) {
  const labels = new Map<string, string>();
  for (const [id, identity] of await getIdentities(table, ids)) {
    const type = types.get(identity.type);
    if (type) labels.set(id, identity.departed?.label ?? describe(type, identity));
  }
  return labels;
}
