import "./surroundings.js";
import { isDeepStrictEqual } from "node:util";
import { Company } from "./company/company.js";
import { Peers } from "./peers/peers.js";
import { surroundWith } from "./surroundings.js";
import { World } from "./world.js";

/** Holds and approvals may each lead to a few more. */
const MOST_ROUNDS_OF_ANSWERS = 6;

/**
 * Plays one seed: a few times over, events and faults, then calm, and a comparison with the model.
 * A scenario has `happen()`, `expected()`, `actual()`, `approves(item)` and `settled()`.
 */
export async function simulate(seed) {
  const world = new World(seed);
  surroundWith(world);
  const { chance } = world;
  try {
    const scenario = chance.happens(0.75) ? new Company(world) : new Peers(world);
    world.note(scenario.options, world.tuning);
    for (let rounds = chance.pick([2, 2, 3]); rounds > 0; rounds--) {
      for (let storms = 1 + chance.below(2); storms > 0; storms--) {
        for (let events = 1 + chance.below(4); events > 0; events--) scenario.happen();
        await storm(world);
        world.throwIfBroken();
      }
      await calm(world, scenario);
    }
    await rest(world);
    return { world };
  } catch (error) {
    return { world, failure: error.message };
  }
}

/** A faulty run, perhaps after polls, and perhaps beside polls or a rival run. */
async function storm(world) {
  const { chance } = world;
  const somePolls = (probability) =>
    [...world.systems.keys()].filter(() => chance.happens(probability)).map((n) => world.poll(n));
  if (chance.happens(0.8)) world.wait();
  await Promise.all(somePolls(0.3));
  const request = {
    mode: chance.happens(0.1) ? "full" : "delta",
    scheduled: chance.happens(0.3),
    provision: chance.happens(0.9),
  };
  const rival = chance.happens(0.1) && world.run({}, true);
  await Promise.all([world.run(request, true), rival, ...somePolls(0.15)]);
}

/** One run must do all that needs no person. */
async function calm(world, scenario) {
  world.note("the faults stop");
  world.wait();
  if (scenario.options.reverseJoin === "two runs") await calmRun(world, { provision: false });
  for (let round = 0; ; round++) {
    await calmRun(world, {});
    const inbox = await world.inbox();
    const waiting = inbox.filter(({ kind }) => kind === "held" || kind === "approval");
    if (waiting.length === 0) return compare(world, scenario, inbox);
    world.require(round < MOST_ROUNDS_OF_ANSWERS, "the inbox keeps asking");
    for (const item of waiting) {
      scenario.approves?.(item);
      await world.approve(item);
    }
  }
}

async function calmRun(world, request) {
  const report = await world.run(request);
  world.require(report && report.status !== "failed", "a run failed with no fault");
  world.throwIfBroken();
}

function compare(world, scenario, inbox) {
  world.note("inbox", inbox);
  const actual = { ...scenario.actual(), inbox: inbox.map(({ kind }) => kind).sort() };
  const expected = scenario.expected();
  for (const part of Object.keys({ ...expected, ...actual })) {
    if (isDeepStrictEqual(actual[part], expected[part])) continue;
    const [is, should] = [actual[part], expected[part]].map((value) => JSON.stringify(value));
    throw new Error(`${part} is ${is}, and the model has ${should}`);
  }
  scenario.settled();
}

async function rest(world) {
  const { writes } = world;
  world.wait();
  await calmRun(world, { mode: world.chance.happens(0.3) ? "full" : "delta" });
  world.require(world.writes === writes, "a second run wrote something");
  world.throwIfBroken();
}
