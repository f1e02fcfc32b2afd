import type { ShownValue } from "../../functions/operations/shown-values.ts";
import type { Drift } from "../../functions/operations/verify/drift.ts";
import type { ConnectorVerdict, Verdict } from "../../functions/operations/verify/verify.ts";
import { CSV_HEADER, csvLines, MEANINGS } from "../../functions/operations/verify/wording.ts";
import { paint, plain } from "../terminal.ts";
import { asText } from "./plan.ts";
import { aligned, listed } from "./summary.ts";

export async function* driftLines(drifts: AsyncIterable<Drift>): AsyncGenerator<string> {
  for await (const { connector, kind, name, attributes } of drifts) {
    yield `${plain(`${connector} ${name}`)} ${paint("yellow", MEANINGS[kind])}`;
    for (const [attribute, { expected, found }] of Object.entries(attributes)) {
      yield `    ${attribute}: expected ${joined(expected) || "nothing"}, found ${joined(found) || "nothing"}`;
    }
  }
}

export async function* driftRows(drifts: AsyncIterable<Drift>): AsyncGenerator<string> {
  yield CSV_HEADER;
  for await (const drift of drifts) {
    const details = Object.entries(drift.attributes).map(([attribute, { expected, found }]) => [
      attribute,
      joined(expected),
      joined(found),
    ]);
    yield* csvLines({ ...drift, name: plain(drift.name) }, details);
  }
}

export function verdictLines(verdict: Verdict): string[] {
  const connectors = Object.entries(verdict.connectors);
  const branches = connectors.flatMap(([name, { branches }]) =>
    branches.map(({ type, branch, found, known }) => [
      plain(`${name} ${type} ${branch}`),
      found === known ? `${found}` : `${found}, where the last run knew of ${known}`,
    ]),
  );
  const windows = verdict.windows.map(({ from, connectors }) => [
    from,
    Object.entries(connectors)
      .flatMap(([name, { imported, exported }]) => [
        listed(imported) && `seen in ${name}: ${listed(imported)}`,
        listed(exported) && `applied to ${name}: ${listed(exported)}`,
      ])
      .filter(Boolean)
      .join("; "),
  ]);
  return [
    ...section("Entries by branch", branches),
    ...section("Changes in each five minutes", windows),
    ...section(
      "Connectors",
      connectors.map(([name, each]) => [name, describe(each)]),
    ),
    closingLine(verdict),
  ];
}

export function closingLine({ status, asOf, drifted }: Verdict): string {
  if (status === "in sync") return paint("green", `In sync as of ${asOf}.`);
  const count = `${drifted} ${drifted === 1 ? "object has" : "objects have"} drifted`;
  if (status === "failed")
    return paint("red", `Not everything could be read. Of the rest, ${count}.`);
  return paint("yellow", `${count}. The next run repairs what is not waiting in the inbox.`);
}

function section(title: string, rows: readonly string[][]): string[] {
  return rows.length > 0 ? [paint("bold", title), ...aligned(rows)] : [];
}

function describe({ checked, drifted, inFlight, paused, error }: ConnectorVerdict): string {
  if (paused || error) return paused ? "paused" : "failed";
  return listed({ checked, drifted, "in flight": inFlight }) || "nothing to check";
}

function joined(values: readonly ShownValue[]): string {
  return values.map(asText).join(" | ");
}
