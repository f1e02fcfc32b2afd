import { CHANGE_SEARCH } from "./cases/change-search.ts";
import { EDITS } from "./cases/edits.ts";
import { READING } from "./cases/reading.ts";
import { RENAMES } from "./cases/renames.ts";
import { TEXT } from "./cases/text.ts";
import { WRITING } from "./cases/writing.ts";
import type { Subject } from "./subject.ts";
import { type Need, Trial } from "./trial.ts";
import type { Register } from "./types.ts";

const CASES = [...READING, ...WRITING, ...TEXT, ...EDITS, ...RENAMES, ...CHANGE_SEARCH];

const LACKS: Partial<Record<Need, string>> = {
  dn: "DNs",
  title: "optional attribute",
  mail: "list attribute",
  description: "unmanaged attribute",
};

/** Registers the behaviour that every connector shares, Rejoin's own and a user's alike. */
export function registerContract(test: Register, setUp: () => Promise<Subject>): void {
  for (const { title, needs = [], run } of CASES) {
    test(title, async (context) => {
      const trial = new Trial(await setUp());
      try {
        const lacking = needs.find((need) => !trial.has(need));
        if (lacking) context.skip(`it has no ${LACKS[lacking] ?? lacking}`);
        else await run(trial);
      } finally {
        await trial.connector.close().finally(() => trial.subject.tearDown?.());
      }
    });
  }
}
