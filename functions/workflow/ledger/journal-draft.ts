import type { Moment } from "../../model/hazard.ts";
import type { Happening } from "../../model/journal.ts";
import { journalPages } from "../../store/records/journal.ts";
import type { Write } from "../../store/table.ts";

/** What one job has yet to enter in the journal. */
export class JournalDraft {
  readonly #moment: Moment;
  #byRun = new Map<string, Happening[]>();
  #commits = 0;

  constructor(moment: Moment) {
    this.#moment = moment;
  }

  add(happening: Happening, run: string): void {
    const known = this.#byRun.get(run);
    if (known) known.push(happening);
    else this.#byRun.set(run, [happening]);
  }

  /** Gives it up, as pages to store. */
  async pages(at: number): Promise<Write[]> {
    const order = `${this.#moment}.${String(this.#commits++).padStart(8, "0")}`;
    const drafts = [...this.#byRun];
    this.#byRun = new Map();
    const pages = drafts.map(([run, happenings]) => journalPages({ at, run, order }, happenings));
    return (await Promise.all(pages)).flat();
  }
}
