import type { Space } from "../../config/topology.ts";
import { isTarget } from "../../engine/follow-up/consequences.ts";
import type { SavedChange } from "../../model/plan.ts";
import type { Report } from "../../model/run.ts";
import type { Home } from "../../store/home.ts";
import { listInbox, type ShownItem } from "../inbox.ts";
import { type RunOptions, run } from "../run.ts";
import type { Site } from "../site.ts";
import { type Account, type Adoption, adoptedIn, unlinkedIn } from "./accounts.ts";
import { changesIn, type PlannedChange, savedChangesIn } from "./changes.ts";
import { Recorder } from "./recorder.ts";

/** What a run would do. The lists can be long, so each is read as it is used, until `close`. */
export interface Plan {
  readonly report: Report;
  /** The state as the run would leave it. */
  readonly copy: Site;
  adopted(): AsyncIterable<Adoption>;
  changes(): AsyncIterable<PlannedChange>;
  /** The same, in the form that is saved and applied. */
  savedChanges(): AsyncIterable<SavedChange>;
  items(): AsyncIterable<ShownItem>;
  /** The accounts in targets that would belong to nobody. */
  unlinked(): AsyncIterable<Account>;
  close(): Promise<void>;
}

export type OpenCopy = (base: Home) => Home;

/** The same workflow as a run, over a throwaway copy of the state and with writers that only record. */
export async function rehearse(
  { topology, home }: Site,
  openCopy: OpenCopy,
  options: RunOptions,
): Promise<Plan> {
  // Runs may go on meanwhile, and must not change the state under the copy.
  const snapshot = home.snapshot?.();
  const real = { ...home, table: snapshot?.table ?? home.table };
  const copy: Site = { topology, home: openCopy(real) };
  const close = () => copy.home.close().finally(snapshot?.release);
  const recorder = new Recorder(copy.home.table, topology);
  const targets = topology.spaces.filter(isTarget);
  async function* inEachTarget<T>(list: (space: Space) => AsyncIterable<T>) {
    for (const space of targets) yield* list(space);
  }
  try {
    return {
      report: await run(copy, { ...options, standIn: recorder }),
      copy,
      adopted: () => inEachTarget((space) => adoptedIn(copy, real, space)),
      changes: () => inEachTarget((space) => changesIn(copy, recorder, space)),
      savedChanges: () => inEachTarget((space) => savedChangesIn(copy, recorder, space)),
      items: () => listInbox(copy),
      unlinked: () => inEachTarget((space) => unlinkedIn(copy, space)),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
