// Plays the seeds that its arguments name, and prints one JSON document.
import { simulate } from "./simulate.js";

const { first, count, step = 1, until, traces } = JSON.parse(process.argv[2]);
// Injected errors are many, and their stacks cost more than the run. A replay has them.
if (!traces) Error.stackTraceLimit = 0;
const result = { seeds: 0, runs: 0, calls: 0, writes: 0, faults: {}, failures: [] };
for (let seed = first; seed < first + count; seed += step) {
  const { world, failure } = await simulate(seed);
  result.seeds++;
  for (const figure of ["runs", "calls", "writes"]) result[figure] += world[figure];
  for (const [fault, times] of Object.entries(world.faults)) {
    result.faults[fault] = (result.faults[fault] ?? 0) + times;
  }
  if (traces) result.trace = world.trace;
  if (failure) result.failures.push({ seed, failure });
  if (failure && until && failure.match(until)) break;
}
console.log(JSON.stringify(result));
