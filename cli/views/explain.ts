import type { ExplainedAccount } from "../../functions/operations/explain/accounts.ts";
import type {
  ExplainedIdentity,
  Explanation,
  Several,
} from "../../functions/operations/explain/explain.ts";
import type { ExplainedObject } from "../../functions/operations/explain/object.ts";
import type { Reason } from "../../functions/operations/explain/reasons.ts";
import type { Found, Hit } from "../../functions/operations/search.ts";
import { paint, plain } from "../terminal.ts";
import { entryLines, listText } from "./journal.ts";

export function explanationLines(explanation: Explanation): Iterable<string> {
  if (explanation.kind === "several") return severalLines(explanation);
  return explanation.kind === "object" ? objectLines(explanation) : identityLines(explanation);
}

export function* hitLines(hits: readonly Hit[], more: boolean): Generator<string> {
  for (const hit of hits) {
    const matches = Object.entries(hit.matches).map(
      ([name, values]) => `${plain(name)}: ${listText({ values: [...values] })}`,
    );
    yield `${foundLine(hit)}  ${paint("dim", matches.join(", "))}`;
  }
  if (hits.length === 0) yield "Nobody matches.";
  if (more) yield "There are more. Narrow the search, or raise --limit.";
}

function* identityLines(explained: ExplainedIdentity): Generator<string> {
  const { label, type, id, departed, owner, links, attributes, accounts, history, earlier } =
    explained;
  const facts = [`${type} ${id}`, departed && "not present", owner && `owned by ${owner}`];
  yield `${paint("bold", plain(label))}  ${facts.filter(Boolean).join(", ")}`;
  yield* explained.reasons.map(reasonLine);
  yield* section(
    "Links",
    Object.entries(links).flatMap(([slot, { anchor, dn, by, reasons }]) => [
      plain(`${slot}: ${dn ?? anchor}, by ${by}`),
      ...reasons.map(reasonLine),
    ]),
  );
  yield* section(
    "Values",
    Object.entries(attributes).flatMap(([name, value]) => [
      `${plain(name)}: ${listText(value)}  ${paint("dim", sourceText(value.source, value.authority))}`.trimEnd(),
      ...value.lost.map(
        (lost) =>
          `  not ${listText(lost)} from ${lost.source} (${paint("yellow", lost.cause)}: ${plain(lost.detail)})`,
      ),
    ]),
  );
  yield* section("Accounts", accounts.flatMap(accountLines));
  yield* section("History", [
    ...(earlier > 0 ? [`… ${earlier} earlier, in rejoin journal --identity ${id}`] : []),
    ...history.flatMap((entry) => [...entryLines(entry)]),
  ]);
}

function sourceText(source: string | undefined, authority: string): string {
  if (authority === "merge") return "merged";
  return source ? `from ${source}` : "";
}

function accountLines({ target, state, wanted, reasons }: ExplainedAccount): string[] {
  const head = `${target}: ${state === "none" ? "no account" : state}`;
  return [plain(wanted ? `${head}; to do: ${wanted}` : head), ...reasons.map(reasonLine)];
}

function* objectLines({ space, name, attributes, reasons }: ExplainedObject): Generator<string> {
  yield `${paint("bold", plain(`${space} ${name}`))}  is linked to nobody`;
  yield* reasons.map(reasonLine);
  yield* section(
    "Values",
    Object.entries(attributes).map(
      ([attribute, values]) => `${plain(attribute)}: ${listText(values)}`,
    ),
  );
}

function* severalLines({ identities, objects, more }: Several): Generator<string> {
  yield "Several match. Explain one by what its line starts with:";
  yield* identities.map(foundLine);
  yield* objects.map(({ query, name }) => plain(`${query}  ${name}, linked to nobody`));
  if (more) yield "…";
}

function foundLine({ id, label, departed }: Found): string {
  return `${id}  ${plain(label)}${departed ? ", not present" : ""}`;
}

function reasonLine({ cause, detail, item }: Reason): string {
  return `  ${paint("yellow", cause)}: ${plain(detail)}${item ? ` (inbox item ${item})` : ""}`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
}
