import type { Moment } from "../../model/hazard.ts";
import { bucketOf } from "../../model/ids.ts";
import { type ListKind, ON_IDENTITIES, type Task } from "../../model/work.ts";
import { listName, workPages } from "../../store/records/work.ts";
import type { Write } from "../../store/table.ts";

/** What one job has yet to put on the pending lists. */
export class WorkDraft {
  readonly #moment: Moment;
  /** Tasks by list, then by lane. */
  #lists = new Map<string, Map<string, Task[]>>();
  #size = 0;

  constructor(moment: Moment) {
    this.#moment = moment;
  }

  get size(): number {
    return this.#size;
  }

  add(step: ListKind, subject: string, task: Task): void {
    const list = listName(step, subject);
    const lanes = this.#lists.get(list) ?? new Map<string, Task[]>();
    if (lanes.size === 0) this.#lists.set(list, lanes);
    const lane = (ON_IDENTITIES.has(step) ? task.id : bucketOf(task.id)).charAt(0);
    const tasks = lanes.get(lane);
    if (tasks) tasks.push(task);
    else lanes.set(lane, [task]);
    this.#size++;
  }

  has(step: ListKind, subject: string, id: string): boolean {
    const lanes = this.#lists.get(listName(step, subject))?.values() ?? [];
    return [...lanes].some((tasks) => tasks.some((task) => task.id === id));
  }

  /** Gives it up, as pages to store. */
  pages(): Write[] {
    const lists = [...this.#lists];
    this.#lists = new Map();
    this.#size = 0;
    return lists.flatMap(([list, lanes]) =>
      [...lanes].flatMap(([lane, tasks]) => workPages(list, lane, this.#moment, tasks)),
    );
  }
}
