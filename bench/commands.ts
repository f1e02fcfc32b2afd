// What a person waits for at a terminal, in the company of `hr`. One in a hundred has an inbox item.
import { PEOPLE } from "../test/kit/slapd.js";
import type { Benchmark } from "./benchmark.ts";
import { ambiguousNewcomers, type Company, syncedCompany } from "./lab/company.ts";
import type { Measurement } from "./lab/measure.ts";
import { personAt, withPromotions } from "./lab/people.ts";
import type { Site } from "./lab/site.ts";
import { printBySize } from "./lab/table.ts";
import { bestOf } from "./lab/trials.ts";

/** The name of a case, and the words of its command. */
type Cases = Record<string, readonly string[]>;

const LEAVER = personAt(1);
const STAYER = personAt(10);

export const benchmark: Benchmark = {
  sizes: [1000, 200_000],
  async run({ sizes }) {
    const times = new Map<number, Map<string, Measurement>>();
    for (const size of sizes) times.set(size, await timeCommands(await syncedCompany(size)));
    printBySize("people", times);
  },
};

async function timeCommands(company: Company): Promise<Map<string, Measurement>> {
  const { site, rows } = company;
  const times = new Map<string, Measurement>();
  async function once(cases: Cases): Promise<void> {
    for (const [name, words] of Object.entries(cases)) times.set(name, await site.time(...words));
  }

  const newcomers = await ambiguousNewcomers(company, Math.max(3, rows.length / 100));
  const staff = [
    ...rows.filter(({ EmployeeID }) => EmployeeID !== LEAVER.EmployeeID),
    ...newcomers,
  ];
  await site.save(staff);
  await site.time("run");
  await site.save(withPromotions(staff));
  await once({
    "`plan --out`, with 1% changed": ["plan", "--out", "plan.json"],
    "`run --plan` of that": ["run", "--plan", "plan.json"],
  });

  const [{ run }] = (await site.ask("runs")).runs;
  const { checkpoint } = await site.ask("changes");
  for (const [name, words] of Object.entries(questions(run, checkpoint)))
    times.set(name, await bestOf(() => site.time(...words)));
  await once(await decisions(site, run));
  return times;
}

/** They change nothing, and so can be repeated. */
function questions(run: string, checkpoint: string): Cases {
  const byKey = `mail=${STAYER.Email}`;
  return {
    "`check`": ["check"],
    "`status`": ["status"],
    "`runs`": ["runs"],
    "`queue`": ["queue", "directory"],
    "`changes --since`, with none": ["changes", "--since", checkpoint],
    "`verify`": ["verify"],
    "`verify --recent`, just after the first sync": ["verify", "--recent", "1h"],
    "`dump`": ["dump"],
    "`explain` by a join key": ["explain", byKey],
    "`explain` by DN": ["explain", `uid=old${STAYER.EmployeeID},${PEOPLE}`],
    "`explain` by another attribute": ["explain", "sn=Family10x"],
    "`search`": ["search", "amily10x"],
    "`journal`, all of it": ["journal"],
    "`journal --run`, of that 1%": ["journal", "--run", run],
    "`journal --identity`": ["journal", "--identity", byKey],
    "`inbox`": ["inbox"],
    "`orphans`": ["orphans"],
    "`rulings`": ["rulings"],
  };
}

async function decisions(site: Site, run: string): Promise<Cases> {
  const [first, second, third] = (await site.ask("inbox")).items;
  const [one, other] = third.candidates.map(({ id }: { id: string }) => id);
  return {
    "`undo --preview` of that 1%": ["undo", run, "--preview"],
    "`undo` of that 1%": ["undo", run],
    "`forget`": ["forget", `hr:${LEAVER.EmployeeID}`],
    "`approve`": ["approve", first.id, "--with", "1"],
    "`reject`": ["reject", second.id],
    "`link`": ["link", "directory", one, `mail=${STAYER.Email}`, "--replace"],
    "`exclude`": ["exclude", "directory", other],
    "`pause`": ["pause", "hr"],
    "`resume`": ["resume", "hr"],
    "`backup`": ["backup", "state.jsonl.gz"],
    "`restore`": ["restore", "state.jsonl.gz", "--replace"],
    "`init`": ["init", "example"],
    "`init --from` the HR file": ["init", "surveyed", "--from", "hr.csv"],
  };
}
