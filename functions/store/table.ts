/** Neither part holds a control character, and `sort` is never empty. */
export interface Key {
  readonly partition: string;
  readonly sort: string;
}

export interface Item extends Key {
  /** It does not start with U+0001, which marks the head of a value that lies in chunks. */
  readonly value: string;
}

/** A put, or without `value` a delete. */
export interface Write extends Key {
  readonly value?: string;
}

export type Stage = readonly Write[];

export interface Query {
  readonly partition: string;
  /** Only sort keys that start with this. */
  readonly prefix?: string;
  /** Only sort keys after this one. */
  readonly after?: string;
  /** Fewer items than this come back only when there are no more. */
  readonly limit: number;
}

/**
 * DynamoDB's limits, in bytes of UTF-8. Every back end enforces them, so a pilot moves unchanged.
 * A home's table lifts that on values, except in `putIf`.
 */
export const LIMITS = { partition: 800, sort: 1024, value: 396_000 } as const;

/** Ordered key-value storage. Every read sees every write that has been acknowledged. */
export interface Table {
  /** One answer for each key, in order. Keys may repeat. */
  get(keys: readonly Key[]): Promise<(string | undefined)[]>;
  /** One answer for each query, in order of sort key. */
  query(queries: readonly Query[]): Promise<Item[][]>;
  /** Every item, in no particular order. */
  everything(): AsyncIterable<Item[]>;
  /**
   * No write of a stage happens before all of the earlier stages have. A stage is not atomic: after
   * a failure any of its writes may have happened. For a repeated key the last wins.
   */
  write(...stages: readonly Stage[]): Promise<void>;
  /** Puts the item only if the stored value is `expected` (or absent, for undefined). */
  putIf(item: Item, expected: string | undefined): Promise<boolean>;
  /** Resolves once all acknowledged writes would outlast a power cut. */
  flush(): Promise<void>;
}

/** For a back end that keeps no order among the writes that it is given together. */
export function stageByStage(write: (writes: Stage) => Promise<void>): Table["write"] {
  return async (...stages) => {
    for (const writes of stages) if (writes.length > 0) await write(writes);
  };
}

export function checkLimits({ partition, sort, value = "" }: Write): void {
  checkSize("partition", partition);
  checkSize("sort", sort);
  checkSize("value", value);
}

function checkSize(part: keyof typeof LIMITS, text: string): void {
  const limit = LIMITS[part];
  if (isLongerThan(text, limit)) {
    throw new RangeError(`An item's ${part} is larger than ${limit} bytes`);
  }
}

export function isLongerThan(text: string, bytes: number): boolean {
  // A UTF-16 unit takes one to three bytes, so most texts need no counting.
  return text.length * 3 > bytes && (text.length > bytes || Buffer.byteLength(text) > bytes);
}

export function idOf({ partition, sort }: Key): string {
  return `${partition}\0${sort}`;
}

export function lastOfEachKey<Keyed extends Key>(all: readonly Keyed[]): Keyed[] {
  return [...new Map(all.map((each) => [idOf(each), each])).values()];
}

/** JavaScript compares UTF-16 units, which puts emoji before some letters that UTF-8 puts first. */
export function compareUtf8(left: string, right: string): number {
  return Buffer.from(left).compare(Buffer.from(right));
}
