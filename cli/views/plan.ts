import type { PlannedChange } from "../../functions/operations/plan/changes.ts";
import type { Plan } from "../../functions/operations/plan/plan.ts";
import type { ShownValue } from "../../functions/operations/shown-values.ts";
import { paint, plain } from "../terminal.ts";
import { itemLines } from "./inbox.ts";
import { summaryLines } from "./summary.ts";

const MARKS = {
  add: paint("green", "+"),
  modify: paint("yellow", "~"),
  rename: paint("yellow", ">"),
  delete: paint("red", "-"),
};

export async function* planLines(plan: Plan): AsyncGenerator<string> {
  yield* section(
    "Existing accounts to adopt",
    plan.adopted(),
    ({ connector, name, identity, by }) => [
      plain(`= ${connector} ${name} for ${identity}, by ${by}`),
    ],
  );
  yield* section("Changes", plan.changes(), diffLines);
  yield* section("Waiting for a person", plan.items(), (item) => itemLines(item, "!"));
  yield* section(
    "Accounts that belong to nobody, and are left alone",
    plan.unlinked(),
    (account) => [plain(`? ${account.connector} ${account.name}`)],
  );
  yield* summaryLines(plan.report, "plan");
}

export async function* section<T>(
  title: string,
  items: AsyncIterable<T>,
  linesOf: (item: T) => Iterable<string>,
): AsyncGenerator<string> {
  let isEmpty = true;
  for await (const item of items) {
    if (isEmpty) yield paint("bold", title);
    yield [...linesOf(item)].join("\n");
    isEmpty = false;
  }
  if (!isEmpty) yield "";
}

export function* diffLines(change: PlannedChange) {
  yield `${MARKS[change.type]} ${headingOf(change)}`;
  for (const { sign, text } of valueChanges(change)) {
    yield paint(sign === "+" ? "green" : "red", `    ${sign} ${text}`);
  }
}

export function headingOf({ connector, name, newName, identity }: PlannedChange): string {
  return plain(
    `${connector} ${name}${newName ? ` → ${newName}` : ""}${identity ? ` for ${identity}` : ""}`,
  );
}

/** Each value that goes or comes, unless the whole account goes. */
export function* valueChanges({ type, attributes }: PlannedChange) {
  if (type === "delete") return;
  for (const [attribute, { before, after }] of Object.entries(attributes)) {
    const [was, is] = [new Set(before.map(asText)), new Set(after.map(asText))];
    for (const value of was)
      if (!is.has(value)) yield { sign: "-", text: `${attribute}: ${value}` };
    for (const value of is)
      if (!was.has(value)) yield { sign: "+", text: `${attribute}: ${value}` };
  }
}

export function asText(value: ShownValue): string {
  if (typeof value === "string") return plain(value);
  return `(${Buffer.byteLength(value.base64, "base64")} bytes, ending in ${value.base64.slice(-12)})`;
}
