import {
  checkLimits,
  compareUtf8,
  type Item,
  type Query,
  type Table,
  type Write,
} from "../table.ts";

interface Partition {
  readonly values: Map<string, string>;
  /** Its sort keys in order, from a query until the next key comes or goes. */
  sorts?: string[];
}

export function memoryTable(): Table {
  const partitions = new Map<string, Partition>();
  const valueAt = ({ partition, sort }: Write) => partitions.get(partition)?.values.get(sort);

  function apply({ partition: name, sort, value }: Write): void {
    const partition: Partition = partitions.get(name) ?? { values: new Map() };
    if (partition.values.has(sort) !== (value !== undefined)) partition.sorts = undefined;
    if (value === undefined) partition.values.delete(sort);
    else partition.values.set(sort, value);
    partitions.set(name, partition);
  }

  function read({ partition: name, prefix = "", after, limit }: Query): Item[] {
    const partition = partitions.get(name);
    if (!partition) return [];
    partition.sorts ??= [...partition.values.keys()].sort(compareUtf8);
    const { sorts, values } = partition;
    const start = firstIndex(
      sorts,
      (sort) => compareUtf8(sort, prefix) >= 0 && compareUtf8(sort, after ?? "") > 0,
    );
    return sorts
      .slice(start, start + limit)
      .filter((sort) => sort.startsWith(prefix))
      .map((sort) => ({ partition: name, sort, value: values.get(sort) ?? "" }));
  }

  return {
    get: async (keys) => keys.map(valueAt),
    query: async (queries) => queries.map(read),
    async *everything() {
      for (const partition of partitions.keys()) yield read({ partition, limit: Infinity });
    },
    async write(...stages) {
      const writes = stages.flat();
      writes.forEach(checkLimits);
      writes.forEach(apply);
    },
    async putIf(item, expected) {
      checkLimits(item);
      const matches = valueAt(item) === expected;
      if (matches) apply(item);
      return matches;
    },
    flush: async () => {},
  };
}

/** By bisection: `holds` is false up to some place, and true from there on. */
function firstIndex(sorts: readonly string[], holds: (sort: string) => boolean): number {
  let [low, high] = [0, sorts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorts[middle] ?? "")) high = middle;
    else low = middle + 1;
  }
  return low;
}
