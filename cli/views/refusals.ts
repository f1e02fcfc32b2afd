import type { ShownRefusal } from "../../functions/operations/plan/apply.ts";
import { paint, plain } from "../terminal.ts";
import { section } from "./plan.ts";

export function refusalLines(refusals: AsyncIterable<ShownRefusal>): AsyncGenerator<string> {
  return section("Refused, or not done", refusals, ({ type, connector, name, reason, partly }) => [
    `${paint("red", "x")} ${type} ${plain(`${connector} ${name}`)}${partly ? " (done in part)" : ""}`,
    `    ${plain(reason)}`,
  ]);
}
