import { total } from "../../test/kit/rig/meter.js";

export type Counts = Record<string, number>;

/** List prices in us-east-1, in dollars for one of each count, with no free tier. */
const PRICES = {
  // Storage is $0.25 a gigabyte, and point-in-time recovery $0.20 more.
  DynamoDB: { writeUnits: 0.625e-6, readUnits: 0.125e-6, byteMonths: 0.45 / 2 ** 30 },
  "Step Functions": { transitions: 0.025e-3 },
  Lambda: { invocations: 0.2e-6, gigabyteSeconds: 0.0000133334 },
  "other services": {
    "requests/scheduler": 1e-6,
    "requests/sqs": 0.5e-6,
    "requests/s3": 0.4e-6,
    "requests/secretsmanager": 5e-6,
  },
};

export const SERVICES = Object.keys(PRICES);

/** In the order of `SERVICES`. */
export function dollarsFor(counts: Counts): number[] {
  return Object.values(PRICES).map((prices) =>
    Object.entries(prices).reduce((sum, [path, price]) => sum + total(counts, path) * price, 0),
  );
}

/** Adds up counts, each so many times. */
export function combined(...parts: [times: number, counts: Counts][]): Counts {
  const sum: Counts = {};
  for (const [times, counts] of parts) {
    for (const [path, count] of Object.entries(counts))
      sum[path] = (sum[path] ?? 0) + times * count;
  }
  return sum;
}
