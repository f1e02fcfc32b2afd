import { createHash } from "node:crypto";
import type { Space } from "../../config/topology.ts";
import type { HazardKind, Moment, Proposal, Waiting } from "../../model/hazard.ts";
import type { HeldItem } from "../../model/inbox.ts";
import { markedItemId } from "../../store/records/inbox.ts";

const SAMPLE_SIZE = 10;

const WORDING: Record<HazardKind, readonly [noun: string, fate: string]> = {
  gone: ["object", "gone from"],
  excluded: ["object", "out of scope in"],
  created: ["account", "to be created in"],
  overwritten: ["value", "to be overwritten in"],
  deleted: ["account", "to be deleted in"],
  disabled: ["account", "to be disabled in"],
  renamed: ["account", "to be renamed in"],
  cleared: ["value", "to be cleared in"],
  removed: ["member", "to be removed in"],
};

/** Sums up any number of hazards of one kind, in bounded memory. */
export class Heap {
  count = 0;
  upTo: Moment = "";
  hasRevised = false;
  readonly #sample: string[] = [];
  readonly #digest = createHash("sha256");

  add({ subject, label }: Proposal, { weight, since, detail, revised }: Waiting): void {
    this.count += weight;
    if (since > this.upTo) this.upTo = since;
    if (revised) this.hasRevised = true;
    if (this.#sample.length < SAMPLE_SIZE)
      this.#sample.push(detail ? `${label}: ${detail}` : label);
    this.#digest.update(`${subject}#${since}\n`);
  }

  /** The id follows from the exact set, so an answer to it cannot release anything else. */
  asItem(space: Space, hazard: HazardKind, status: HeldItem["status"], cause: string): HeldItem {
    const { connector, objectType: type } = space;
    const { count, upTo } = this;
    const [noun, fate] = WORDING[hazard];
    return {
      id: markedItemId("held", space.id, hazard, this.#digest.digest("hex")),
      kind: "held",
      connector,
      type,
      summary: `${count} ${noun}${count === 1 ? "" : "s"} ${fate} ${connector}: ${cause}`,
      status,
      hazard,
      cause,
      count,
      sample: this.#sample,
      upTo,
    };
  }
}
