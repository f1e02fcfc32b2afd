import type { Accepted } from "../../functions/operations/manual-joins/direct.ts";
import type { Orphan } from "../../functions/operations/manual-joins/orphans.ts";
import type {
  ShownRuling,
  WaitingDirective,
} from "../../functions/operations/manual-joins/rulings.ts";
import { paint, plain } from "../terminal.ts";

export function acceptedLines({ about, follows }: Accepted): string[] {
  return [`The next run will ${about}.`, ...follows.map((line) => `  ${line}`)].map(plain);
}

export async function* rulingLines(
  rulings: AsyncIterable<ShownRuling>,
  waiting: AsyncIterable<WaitingDirective>,
): AsyncGenerator<string> {
  let count = 0;
  for await (const ruling of rulings) {
    const { space, anchor, dn, gone, by, at } = ruling;
    yield paint("bold", plain(`${space} ${dn ?? anchor}${gone ? " (gone)" : ""}`));
    yield plain(`  ${verdictsOf(ruling).join("; ")}, by ${by} at ${at}`);
    count++;
  }
  if (count === 0) yield "No ruling stands.";
  for await (const { about, by } of waiting) yield plain(`The next run will ${about}, for ${by}.`);
}

function verdictsOf({ verdict, identity, apart }: ShownRuling): string[] {
  const verdicts = {
    excluded: "excluded",
    project: "an identity of its own",
    link: `linked to ${identity?.label ?? identity?.id}`,
  };
  return [
    ...(verdict ? [verdicts[verdict]] : []),
    ...apart.map(({ id, label }) => `apart from ${label ?? id}`),
  ];
}

export async function* orphanLines(orphans: AsyncIterable<Orphan>): AsyncGenerator<string> {
  let count = 0;
  for await (const { space, anchor, dn, suggestions } of orphans) {
    yield paint("bold", plain(`${space} ${dn ?? anchor}`));
    for (const { score, identity, label, hasAccount, reasons } of suggestions) {
      const who = hasAccount ? `${label}, who has another` : label;
      yield plain(`  ${score.toFixed(2)}  ${identity}  ${who}: ${reasons.join(", ")}`);
    }
    count++;
  }
  yield count === 0
    ? "Every account belongs to somebody."
    : `${count} without an owner. Those named are only suggestions: use link, exclude or project.`;
}
