// Usage: npm run simulate -- SEED         plays one seed, and prints all that happened
//        npm run simulate -- FIRST COUNT  plays many, on every core
import { availableParallelism } from "node:os";
import { launch } from "./launch.js";

const [first = 0, count = 1] = process.argv.slice(2).map(Number);
const step = Math.min(count, availableParallelism());
const shares = Array.from({ length: step }, (_, offset) =>
  launch({ first: first + offset, count: count - offset, step, traces: count === 1 }),
);
const totals = {};
for (const { trace = [], failures, faults, ...figures } of await Promise.all(shares)) {
  const shown = (part) => (typeof part === "string" ? part : JSON.stringify(part));
  for (const parts of trace) console.log(parts.map(shown).join(" "));
  for (const { seed, failure } of failures) console.log(`Seed ${seed} failed: ${failure}`);
  for (const [name, value] of Object.entries({
    ...figures,
    ...faults,
    failures: failures.length,
  })) {
    totals[name] = (totals[name] ?? 0) + value;
  }
}
console.log(totals);
process.exitCode = totals.failures > 0 ? 1 : 0;
