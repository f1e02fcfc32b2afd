import type { Space } from "../../config/topology.ts";
import type { Page } from "../../connectors/contract.ts";
import { unusable } from "../../engine/staging/staging.ts";
import { BUCKETS, bucketOf, LANES } from "../../model/ids.ts";
import { NO_REJECTS, putRejects, withRejects } from "../../store/records/reads.ts";
import { spoolPages } from "../../store/records/spool.ts";
import type { Context } from "../batch/batch.ts";
import { bucketTask } from "../stage/stage-buckets.ts";

/** In characters of JSON. More makes fewer and fuller pages. */
const BUFFER_SIZE = 8_000_000;

/** A report is cut short, and a name that is too long must leave room for the cause. */
const LONGEST_PLACE = 300;

/** Sorts one space's part of a full read into buckets, and stores them as the buffer fills. */
export class Spooler {
  readonly #context: Context;
  readonly #space: Space;
  #buffer = new Map<string, string[]>();
  #buffered = 0;
  readonly #stored = new Map<string, number>();
  #rejects = NO_REJECTS;

  constructor(context: Context, space: Space) {
    this.#context = context;
    this.#space = space;
  }

  async add({ entries, rejects }: Page): Promise<void> {
    const faults = [...rejects];
    for (const entry of entries) {
      const fault = unusable(this.#space, entry);
      if (fault) {
        const place = entry.line ? `line ${entry.line}` : (entry.dn ?? entry.anchor);
        faults.push(`${place.slice(0, LONGEST_PLACE)}: ${fault}`);
        continue;
      }
      const json = JSON.stringify(entry);
      const bucket = bucketOf(entry.anchor);
      const waiting = this.#buffer.get(bucket);
      if (waiting) waiting.push(json);
      else this.#buffer.set(bucket, [json]);
      this.#buffered += json.length;
    }
    if (faults.length > 0) this.#rejects = withRejects(this.#rejects, faults);
    if (this.#buffered >= BUFFER_SIZE) await this.#flush(BUCKETS);
  }

  /** Hands the complete read to Stage, and gives the number of its entries. */
  async finish(): Promise<number> {
    const { ledger } = this.#context;
    const { id } = this.#space;
    // A read that fitted in the buffer is small enough to be staged a whole lane at a time.
    const buckets = this.#stored.size === 0 ? LANES : BUCKETS;
    await this.#flush(buckets);
    let total = 0;
    for (const [bucket, count] of this.#stored) {
      ledger.enqueueBucket("stage", id, bucketTask(bucket, count), count);
      total += count;
    }
    if (this.#rejects.count > 0) ledger.writeFirst(putRejects(id, "#", this.#rejects));
    ledger.request("closeRead", id);
    return total;
  }

  async #flush(buckets: readonly string[]): Promise<void> {
    const pages = buckets.map((bucket) => {
      const parts = bucket.length === 1 ? LANES.map((digit) => bucket + digit) : [bucket];
      const entries = parts.flatMap((part) => this.#buffer.get(part) ?? []);
      this.#stored.set(bucket, (this.#stored.get(bucket) ?? 0) + entries.length);
      return spoolPages(this.#space.id, bucket, entries);
    });
    this.#buffer = new Map();
    this.#buffered = 0;
    await this.#context.table.write((await Promise.all(pages)).flat());
  }
}
