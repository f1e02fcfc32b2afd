import { nameFault } from "../../config/names.ts";
import { type Anchor, proposeAnchor } from "./anchor.ts";
import { type Line, line, list, type TypeProposal, text } from "./draft.ts";
import { managerBy } from "./manager.ts";
import { type Column, extentOf, repeatsIn, type Sample } from "./sample.ts";
import { camelCaseOf, isSensitive, recognise } from "./usual-names.ts";

/** What other systems are likely to know a person by, surest first. */
const JOIN_KEYS = ["employeeId", "mail", "login"];
const NO_KEYS =
  "No employee number, address or login is unique. Choose what other systems `join` on.";

interface Manager {
  readonly column: Column;
  readonly flow: Line;
}

/** `managerDns` is a directory's attribute for managers, which is known to be a reference. */
export function proposePeople(whole: Sample, managerDns?: Column): TypeProposal {
  const columns = whole.columns.filter(
    (column) => canBeNamed(column, whole) && !isSensitive(column),
  );
  const sample = { ...whole, columns };
  const usual = recognise(columns);
  const anchor = proposeAnchor(sample, usual);
  const keys = new Map(
    [...usual].filter(([name, column]) => JOIN_KEYS.includes(name) && repeatsIn(column) === 0),
  );
  const others = columns.filter((column) => ![...usual.values()].includes(column));
  const own = columns.find(({ name }) => anchor.columns.join() === name);
  const manager = managerDns
    ? { column: managerDns, flow: line("manager", managerDns.name, "holds DNs") }
    : proposeManager(
        own,
        keys,
        others.filter((column) => column !== own),
      );
  const imports = [
    ...[...usual].map(([name, column]) => line(name, text(column.name))),
    ...(manager ? [manager.flow] : []),
    ...otherImports(
      others.filter((column) => column !== manager?.column),
      anchor,
    ),
  ];
  return {
    type: "person",
    references: manager ? [line("manager", "{ ref: person }")] : [],
    warnings: [anchor.warning ?? [], keys.size > 0 ? [] : NO_KEYS, unnamedIn(whole)].flat(),
    rules: [
      line("anchor", own ? text(own.name) : list(anchor.columns), anchor.reason),
      line("project", "true", "each one is a person"),
      ...joinRules(keys, sample),
      line("import", imports, "under the usual names; nothing else is stored"),
    ],
  };
}

function canBeNamed({ name }: Column, { columns }: Sample): boolean {
  const namesakes = columns.filter((other) => other.name.toLowerCase() === name.toLowerCase());
  return namesakes.length === 1 && !nameFault(name);
}

function unnamedIn(sample: Sample): string[] {
  return sample.columns.flatMap((column, index) =>
    column.filled === 0 || canBeNamed(column, sample)
      ? []
      : `Column ${index + 1} is left out: its name is empty, repeated or reserved.`,
  );
}

function joinRules(keys: ReadonlyMap<string, Column>, sample: Sample): Line[] {
  const rules = JOIN_KEYS.flatMap((key) => {
    const column = keys.get(key);
    if (!column) return [];
    return line(
      `- ${key}`,
      text(column.name),
      `unique in ${extentOf(sample)}, and filled in ${column.filled}`,
    );
  });
  return rules.length > 0 ? [line("join", rules, "how to recognise them, surest first")] : [];
}

function proposeManager(
  anchor: Column | undefined,
  keys: ReadonlyMap<string, Column>,
  others: readonly Column[],
): Manager | undefined {
  for (const [by, target] of [["", anchor] as const, ...keys]) {
    const found = target && managerBy(target, others);
    if (!found) continue;
    const { column, hits } = found;
    const reason = `${hits} of its ${column.filled} values are somebody's ${by || "anchor"}`;
    const value = by ? [line("from", text(column.name)), line("by", by)] : text(column.name);
    return { column, flow: line("manager", value, reason) };
  }
  return undefined;
}

/** The anchor is imported under any name, and the rest only offered. */
function otherImports(columns: readonly Column[], anchor: Anchor): Line[] {
  const lines = columns.map((column, index) => {
    const place = anchor.columns.indexOf(column.name);
    if (place >= 0) return line(`sourceId${place > 0 ? place + 1 : ""}`, text(column.name));
    return {
      ...line(camelCaseOf(column) ?? `other${index + 1}`, text(column.name)),
      isOffered: true,
    };
  });
  return lines.sort((left, right) => Number(left.isOffered ?? 0) - Number(right.isOffered ?? 0));
}
