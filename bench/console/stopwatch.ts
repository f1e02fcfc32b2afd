import { inMilliseconds, printRow } from "../lab/table.ts";
import type { Client } from "./client.ts";

const TRIALS = 5;

export type Stopwatch = ReturnType<typeof stopwatchFor>;

/** Each way of timing prints a row. */
export function stopwatchFor({ ask }: Client) {
  return {
    /** Prints the median, and gives the last answer. */
    async time(name: string, path: string, body?: object) {
      const trials = [];
      for (let trial = 0; trial < TRIALS; trial++) trials.push(await ask(path, body));
      const sorted = trials.map(({ seconds }) => seconds).sort((a, b) => a - b);
      printRow(name, inMilliseconds(sorted[(TRIALS - 1) / 2] ?? 0), 1);
      return trials.at(-1)?.answer;
    },

    /** For a request that cannot be repeated. */
    async timeOnce(name: string, path: string, body: object) {
      const { seconds, answer } = await ask(path, body);
      printRow(name, inMilliseconds(seconds), 1);
      return answer;
    },

    /** Follows a list to its end, and prints its slowest request. */
    async timeToTheEnd(name: string, path: string): Promise<void> {
      const times = [];
      for (let after = ""; after !== undefined; ) {
        const { seconds, answer } = await ask(`${path}&${new URLSearchParams({ after })}`);
        times.push(seconds);
        after = answer.next;
      }
      printRow(name, inMilliseconds(Math.max(...times)), times.length);
    },
  };
}
