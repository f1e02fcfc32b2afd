import { fold } from "../../model/values.ts";
import { requireRoom } from "./allowance.ts";
import { INT, type Methods, TEXT } from "./method.ts";

type List = readonly string[];

const on = "list<string>";
const isValue = (text: string) => text !== "";

export const listMethods: Methods = {
  first: { on, gives: "string", run: (list: List) => list.find(isValue) ?? "" },
  last: { on, gives: "string", run: (list: List) => list.findLast(isValue) ?? "" },
  item: { on, takes: [INT], gives: "string", run: item },
  includes: { on, takes: [TEXT], gives: "bool", run: includes },
  sort: { on, gives: on, run: (list: List) => list.toSorted() },
  distinct: { on, gives: on, run: distinct },
  join: { on, optional: TEXT, gives: "string", run: join },
};

function item(list: List, index: bigint): string {
  return list.at(Number(index)) ?? "";
}

function includes(list: List, wanted: string): boolean {
  const key = fold(wanted);
  return list.some((text) => fold(text) === key);
}

/** A list from `map` or a module has no type until it runs. */
function join(list: readonly unknown[], separator = ""): string {
  if (list.some((item) => typeof item !== "string")) throw new Error("join() takes a list of text");
  requireRoom(list.length * separator.length);
  return list.join(separator);
}

function distinct(list: List): List {
  const firsts = new Map<string, string>();
  for (const text of list) {
    const key = fold(text);
    if (key !== "" && !firsts.has(key)) firsts.set(key, text);
  }
  return [...firsts.values()];
}
