import { describe, expect, it } from "vitest";
import { launch } from "./launch.js";

const SEEDS = 300;
const MINUTES = 60_000;

const FAULTS = [
  "crash",
  "throttled call",
  "near deadline",
  "expired lease",
  "expired message",
  "repeated message",
  "unreachable system",
  "lost answer",
  "partial read",
  "empty read",
  "stale log",
  "lost checkpoint",
];

const SAFEGUARDS = {
  "the intent": {
    file: "workflow/export/send.ts",
    text: "await table.write(pages);",
    replacement: "",
    caughtBy: /second account/,
  },
  "the guard against an incomplete read": {
    file: "workflow/poll/full-read.ts",
    text: "of connector.read(formerCheckpoint))",
    replacement: "of (async function* () { try { yield* connector.read(); } catch {} })())",
    caughtBy: /had not left|not by its owner|second/,
  },
  "the ambiguity check": {
    file: "engine/joining/join.ts",
    text: "holders?.parties.length === 1 && !holders.crowded ? holders.parties[0] : undefined",
    replacement: "holders?.parties[0]",
    caughtBy: /not ours/,
  },
  "the echo guard": {
    file: "engine/staging/echo.ts",
    text: "if (!object.ours) return false;",
    replacement: "return false;",
    caughtBy: /the model has/,
  },
  "the lease": {
    file: "store/records/lease.ts",
    text: "const lease: Lease = stored === undefined ? { epoch: 0 } : JSON.parse(stored);",
    replacement: "return { epoch: Math.floor(Date.now() / 60_000) }; const lease = {};",
    caughtBy: /same time|second/,
  },
  "the count of queued messages": {
    file: "workflow/stage/drain.ts",
    text: "if (deliveries.length === 0) break;",
    replacement:
      "if (deliveries.length === 0) return ledger.writeAfterwards(putReadState(connector, { ...state, queued: [] }));",
    caughtBy: /the model has/,
  },
};

describe("the simulation", { timeout: 5 * MINUTES }, () => {
  it("keeps every promise under every kind of fault", async () => {
    const { seeds, faults, failures } = await launch({ first: 0, count: SEEDS });
    expect(failures, "Replay one with: npm run simulate -- SEED").toEqual([]);
    expect(seeds).toBe(SEEDS);
    expect(Object.keys(faults).sort()).toEqual(FAULTS.toSorted());
  });

  it("plays a seed in the same way alone as after others", async () => {
    const alone = await launch({ first: 7, count: 1, traces: true });
    const afterOthers = await launch({ first: 5, count: 3, traces: true });
    expect(alone.trace.length).toBeGreaterThan(20);
    expect(afterOthers.trace).toEqual(alone.trace);
  });

  it.each(Object.entries(SAFEGUARDS))("fails without %s", async (_, { caughtBy, ...sabotage }) => {
    const { failures } = await launch({ first: 0, count: 2000, until: caughtBy.source }, sabotage);
    expect(failures.at(-1)?.failure).toMatch(caughtBy);
  });
});
