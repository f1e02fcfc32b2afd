const always = () => true;

/** What a call to the store throws once its process is dead, or when it is throttled. */
class Injected extends Error {}

/** One process: a run, a poll or a person's command. Its every call to the outside passes here. */
export class Actor {
  isAlive = true;
  #world;
  #callsLeft;

  /** A faulty one may die at, or fail in, any one of its first `span` calls. */
  constructor(world, { isFaulty, span }) {
    this.#world = world;
    this.chance = world.chance;
    this.isFaulty = isFaulty;
    this.id = `process-${world.actors.size}`;
    world.actors.set(this.id, this);
    this.#callsLeft = isFaulty && this.chance.happens(0.7) ? this.chance.below(span) : -1;
  }

  suffers(fault, probability) {
    if (!this.isFaulty || !this.chance.happens(probability)) return false;
    this.#world.noteFault(fault, this.id);
    return true;
  }

  /** A call that changes nothing. */
  call(action) {
    return this.#perform(action, 1);
  }

  /** `action` asks its argument, for each of its parts, whether that part takes place. */
  change(action) {
    // What a crash can damage lies around changes, so they are five times as likely to meet one.
    return this.#perform(action, 5);
  }

  async #perform(action, weight) {
    // Delays of different lengths interleave shards, polls and rival runs.
    if (this.chance.happens(0.05)) for (let turns = this.chance.below(60); turns--; ) await null;
    if (!this.isAlive) throw new Injected("injected: the process is dead");
    const isStruck = this.#callsLeft >= 0 && this.#callsLeft < weight;
    this.#callsLeft -= weight;
    this.#world.calls++;
    if (!isStruck) return action(always);

    const share = this.chance.pick([0, 0.5, 1]);
    action(() => this.chance.happens(share));
    this.isAlive = this.chance.happens(0.4);
    this.#world.noteFault(this.isAlive ? "throttled call" : "crash", this.id);
    throw new Injected("injected: the call failed");
  }
}
