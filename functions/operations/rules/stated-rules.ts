import { mayHoldSecrets } from "../../config/names.ts";
import type { Space, Topology } from "../../config/topology.ts";
import { SECRET } from "../excerpts.ts";
import type { Mapping, SpaceRules } from "../shapes/rules.ts";

/** Any other key might hold a secret: a SQL `query`, `firstPassword`, or a future one. */
const SETTINGS = [
  ...["type", "base", "lookUnder", "objectClass", "filter", "table", "children", "changes"],
  ...["resource", "paths", "multiValued", "anchor", "of", "by", "when", "dropEmpty", "project"],
  ...["scope", "let", "mirror", "view", "provision", "deprovision", "disabled", "disabledUnder"],
  ...["deleteAfter", "spreadDeletes", "rules", "mappings", "script", "brake"],
];
/** Their keys are names of attributes or variables. */
const HOLDING_VALUES = ["let", "disabled", "mappings"];
const SOURCES = { from: "copy", expr: "expression", value: "constant" } as const;

type Keyed = Readonly<Record<string, unknown>>;

/** From the file as it is typed, so nothing of the environment is in them. */
export function statedRules(topology: Topology): SpaceRules[] {
  const file = topology.asTyped();
  return topology.spaces.map((space) => {
    const { id, connector, type } = space;
    const rules = keyed(pathOf(space).reduce((part: unknown, key) => keyed(part)[key], file));
    return {
      id,
      connector,
      kind: topology.connectors.find(({ name }) => name === connector)?.settings.kind ?? "computed",
      type,
      joins: listed(rules.join).map(joinText),
      imports: mappingsOf(rules.import),
      exports: mappingsOf(rules.export),
      settings: SETTINGS.flatMap((name) => settingsOf(name, rules[name])),
    };
  });
}

function pathOf({ computed, connector, objectType, type }: Space): string[] {
  return computed
    ? ["metaverse", type, "computed", connector]
    : ["connectors", connector, "objects", objectType];
}

function joinText(rule: unknown): string {
  const { filter, when, ...pairs } = keyed(rule);
  const keys = Object.entries(pairs).map(([name, value]) => `${name} = ${textOf(value)}`);
  const conditions = [filter && `for objects in ${textOf(filter)}`, when && `when ${textOf(when)}`];
  return [keys.join(" and "), ...conditions].filter(Boolean).join(", ");
}

function mappingsOf(flows: unknown): Mapping[] {
  const sets = Array.isArray(flows) ? flows.map(keyed) : [{ flows }];
  return sets.flatMap((set) =>
    Object.entries(keyed(set.flows)).flatMap(([to, value]) =>
      listed(value).map((form) =>
        mappingOf(to, typeof form === "string" ? { from: form } : keyed(form), keyed(set).when),
      ),
    ),
  );
}

function mappingOf(
  to: string,
  { from, expr, value, when, ...options }: Keyed,
  outer: unknown,
): Mapping {
  const how = SOURCES[from !== undefined ? "from" : expr !== undefined ? "expr" : "value"];
  const shown = (part: unknown) => (mayHoldSecrets(to.toLowerCase()) ? SECRET : textOf(part));
  return {
    to,
    how,
    from: how === "copy" ? textOf(from) : shown(expr ?? value),
    when:
      [outer, when]
        .filter(Boolean)
        .map((one) => textOf(one))
        .join(" and ") || undefined,
    options: Object.entries(options).map(([name, option]) =>
      option === "true" && name !== "default"
        ? name
        : `${name}: ${name === "default" ? shown(option) : textOf(option)}`,
    ),
  };
}

/** One for each rule, variable, mapping or direction of scope. */
function settingsOf(name: string, value: unknown): SpaceRules["settings"] {
  if (value === undefined) return [];
  const hides = HOLDING_VALUES.includes(name);
  if (name === "rules")
    return listed(value).map((rule, index) => ({ name: `rule ${index + 1}`, value: textOf(rule) }));
  if (!hides && name !== "scope") return [{ name, value: textOf(value) }];
  return Object.entries(keyed(value)).map(([key, part]) => ({
    name: `${name} ${key}`,
    value: valueUnder(key, part, hides, false),
  }));
}

function textOf(part: unknown, hides = false, isNested = false): string {
  if (typeof part === "string") return part;
  if (Array.isArray(part)) return `[${part.map((item) => textOf(item, hides, true)).join(", ")}]`;
  const pairs = Object.entries(keyed(part)).map(
    ([key, value]) => `${key}: ${valueUnder(key, value, hides, true)}`,
  );
  return isNested ? `{ ${pairs.join(", ")} }` : pairs.join(", ");
}

function valueUnder(key: string, value: unknown, hides: boolean, isNested: boolean): string {
  return hides && mayHoldSecrets(key.toLowerCase()) ? SECRET : textOf(value, hides, isNested);
}

function keyed(part: unknown): Keyed {
  return typeof part === "object" ? { ...part } : {};
}

function listed(part: unknown): readonly unknown[] {
  return part === undefined ? [] : [part].flat();
}
