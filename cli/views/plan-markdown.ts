import type { Report } from "../../functions/model/run.ts";
import type { PlannedChange } from "../../functions/operations/plan/changes.ts";
import type { Plan } from "../../functions/operations/plan/plan.ts";
import { plain } from "../terminal.ts";
import { headingOf, valueChanges } from "./plan.ts";
import { failureLines, listed } from "./summary.ts";

// Text from a connected system appears only in fenced blocks, where nothing is markup, a link or a
// mention. It cannot end the block, since it has no line ends and never starts a line.

/** In characters. Together they stay under the 65,536 of a comment on GitHub. */
const ROOM = { problems: 3000, items: 6000, changes: 42_000, adopted: 6000 };
const LINE_LENGTH = 300;
const VALUES_SHOWN = 20;

const MARKS = { add: "+", modify: "!", rename: "!", delete: "-" };
const OUTCOMES = { ok: "", attention: ": needs a person", failed: ": failed" };

/** A plan as a comment on a pull request. `digest` is that of its file, if it was saved. */
export async function* planMarkdown(plan: Plan, digest?: string): AsyncGenerator<string> {
  const { report } = plan;
  yield `## Rejoin plan${OUTCOMES[report.status]}\n`;
  yield* table(report);
  if (digest) yield `\nSaved as the plan \`${digest}\`.`;
  yield* block("Problems", ROOM.problems, problemsIn(report), (problem) => [`! ${problem}`]);
  yield* block("Waiting for a person", ROOM.items, plan.items(), ({ kind, summary }) => [
    `! ${kind}: ${summary}`,
  ]);
  yield* block("Changes", ROOM.changes, plan.changes(), changeLines);
  yield* block("Existing accounts to adopt", ROOM.adopted, plan.adopted(), (adoption) => [
    `= ${adoption.connector} ${adoption.name} for ${adoption.identity}, by ${adoption.by}`,
  ]);
}

function* table({ connectors, identities }: Report): Generator<string> {
  yield "| Connector | Add | Modify | Rename | Delete |";
  yield "| --- | ---: | ---: | ---: | ---: |";
  for (const [name, { exported }] of Object.entries(connectors)) {
    const { added, modified, renamed, deleted } = exported;
    const cells = [added, modified, renamed, deleted].map((count) => count.toLocaleString("en"));
    yield `| \`${name}\` | ${cells.join(" | ")} |`;
  }
  const { projected, joined, reverseJoined, deleted } = identities;
  const counts = {
    new: projected,
    joined,
    "with an adopted account": reverseJoined,
    departed: deleted,
  };
  yield `\nIdentities: ${listed(counts) || "no change"}.`;
}

function problemsIn(report: Report): string[] {
  const notes = Object.entries(report.connectors).flatMap(([name, { skipped, waiting }]) => [
    ...(skipped ? [`${name} is skipped: ${skipped}`] : []),
    ...(waiting ? [`some accounts in ${name} wait: ${waiting}`] : []),
  ]);
  return [...failureLines(report), ...notes];
}

function changeLines(change: PlannedChange): string[] {
  const values = [...valueChanges(change)];
  const rest = values.length - VALUES_SHOWN;
  return [
    `${MARKS[change.type]} ${change.type} ${headingOf(change)}`,
    ...values.slice(0, VALUES_SHOWN).map(({ sign, text }) => `${sign}     ${text}`),
    ...(rest > 0 ? [`      … and ${rest.toLocaleString("en")} more of its values`] : []),
  ];
}

/** As many items as there is room for, and the number of the rest. */
async function* block<T>(
  title: string,
  room: number,
  items: AsyncIterable<T> | Iterable<T>,
  linesOf: (item: T) => string[],
): AsyncGenerator<string> {
  const shown: string[] = [];
  let left = room;
  let count = 0;
  for await (const item of items) {
    count++;
    if (left < 0) continue;
    const text = linesOf(item).map(shortened).join("\n");
    left -= text.length + 1;
    if (left >= 0) shown.push(text);
  }
  if (count === 0) return;
  yield `\n### ${title}\n\n\`\`\`diff\n${shown.join("\n")}\n\`\`\``;
  if (count > shown.length) yield `\n… and ${(count - shown.length).toLocaleString("en")} more.`;
}

function shortened(line: string): string {
  const text = plain(line);
  return text.length > LINE_LENGTH ? `${text.slice(0, LINE_LENGTH)}…` : text;
}
