import { parseTopology } from "../../functions/config/load.ts";
import { decide } from "../../functions/operations/inbox/decide.ts";
import { listInbox } from "../../functions/operations/inbox.ts";
import { LeaseHeld } from "../../functions/store/records/lease.ts";
import { runInProcess } from "../../functions/workflow/in-process.ts";
import { watch } from "../../functions/workflow/poll/watch.ts";
import { Actor } from "./actor.js";
import { chanceFrom } from "./chance.js";
import { connectorFor } from "./connector.js";
import { execute } from "./step-functions.js";
import { Items, queueFor, tableFor } from "./store.js";

const MINUTE = 60_000;
const EXPECTED_FAILURE = /injected|lost its lease/;
const compiled = new Map();

/** Everything outside Rejoin: the clock, the store, the connected systems and the processes. */
export class World {
  clock = Date.UTC(2030, 0, 1);
  systems = new Map();
  actors = new Map();
  /** What happened, for the one who looks into a failure. */
  trace = [];
  faults = {};
  calls = 0;
  writes = 0;
  runs = 0;
  #items = new Items();
  #queues = new Map();
  #numbers = 0;
  #lastWriter = 0;
  #violation;

  constructor(seed) {
    const chance = chanceFrom(seed);
    this.chance = chance;
    // On a laptop a dead process frees its lease at once. On AWS the lease must expire.
    this.isLocal = chance.happens(0.1);
    this.tuning = {
      shards: chance.pick([1, 1, 2, 4]),
      batchSize: chance.pick([2, 5, 100, 100]),
      reserveMs: MINUTE,
      historyLimit: chance.pick([200, 20_000]),
    };
  }

  use(file) {
    const text = JSON.stringify(file);
    if (!compiled.has(text)) compiled.set(text, parseTopology(text, { folder: ".", env: {} }));
    this.topology = compiled.get(text);
  }

  unique(prefix) {
    return `${prefix}${++this.#numbers}`;
  }

  note(...parts) {
    this.trace.push(parts);
  }

  noteFault(fault, where) {
    this.faults[fault] = (this.faults[fault] ?? 0) + 1;
    this.note(`${where} meets: ${fault}`);
  }

  /** The first broken promise is kept, since Rejoin would catch an error that was thrown at it. */
  require(holds, promise) {
    if (!holds) this.#violation ??= promise;
  }

  throwIfBroken() {
    if (this.#violation) throw new Error(this.#violation);
  }

  /** Longer than any lease or back-off. */
  wait() {
    this.clock += 61 * MINUTE;
  }

  write(actor, system, type, change) {
    // Runs are numbered as they first write, so an earlier one cannot write after a later one.
    actor.writer ??= ++this.#lastWriter;
    this.require(actor.writer === this.#lastWriter, "two runs wrote at the same time");
    const outcome = system.write(type, change);
    if (outcome.status === "done") this.writes++;
    this.note(`${actor.id} writes to ${system.name}`, change, outcome);
    return outcome;
  }

  /** Gives the report, or nothing if the run did not get that far. */
  async run(request, isFaulty) {
    const actor = new Actor(this, { isFaulty, span: this.chance.pick([400, 800, 1400]) });
    const runtime = this.#runtimeOf(actor);
    this.runs++;
    this.note(`${actor.id} runs`, request);
    const start = { execution: actor.id, input: request };
    const running = this.isLocal
      ? runInProcess(runtime, request)
      : execute(runtime, start, () => this.#perhapsOvertake(actor));
    const report = await this.#live(actor, running);
    this.note(`${actor.id} ends`, report?.status, report?.error);
    this.require(!report?.error || EXPECTED_FAILURE.test(report.error), report?.error);
    return report;
  }

  poll(name) {
    const actor = new Actor(this, { isFaulty: true, span: 150 });
    this.note(`${actor.id} polls ${name}`);
    return this.#live(actor, watch(this.#runtimeOf(actor), name));
  }

  async inbox() {
    const items = [];
    for await (const item of listInbox(this.#operator())) items.push(item);
    return items;
  }

  approve(item) {
    this.note("approved", item);
    return decide(this.#operator(), [item.id], { answer: "approve", by: "boss" });
  }

  #operator() {
    return this.#runtimeOf(new Actor(this, { isFaulty: false }));
  }

  async #live(actor, work) {
    try {
      return await work;
    } catch (error) {
      const isExpected = error instanceof LeaseHeld || EXPECTED_FAILURE.test(error.message);
      this.require(isExpected, error.stack);
    } finally {
      actor.isAlive = false;
    }
  }

  /** A run stalls until its lease has expired, and another has come and gone. */
  async #perhapsOvertake(actor) {
    if (!actor.suffers("expired lease", 0.008)) return;
    this.wait();
    await this.run({}, true);
  }

  #runtimeOf(actor) {
    const isAlive = (id) => this.actors.get(id).isAlive;
    const queue = (name) => {
      if (!this.#queues.has(name)) this.#queues.set(name, { waiting: [], done: [], sent: 0 });
      return queueFor(actor, this.#queues.get(name));
    };
    const isHurried = actor.suffers("near deadline", 0.15);
    const presence = this.isLocal ? { id: actor.id, isAlive } : undefined;
    return {
      topology: this.topology,
      home: { table: tableFor(actor, this.#items), queue, presence },
      connect: async (plan) => connectorFor(actor, this, this.systems.get(plan.name), plan),
      now: () => this.clock,
      deadline: () => this.clock + (isHurried && this.chance.happens(0.5) ? 0.9 : 2) * MINUTE,
      tuning: this.tuning,
    };
  }
}
