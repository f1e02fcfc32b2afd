import type { ConnectorPlan } from "../config/topology.ts";
import { isWithin, parseDn } from "../model/dn.ts";
import { messageOf, RejoinError } from "../model/errors.ts";
import { parseFilter } from "../model/filter.ts";
import { whyUnmatchable } from "../model/filter-match.ts";
import type { ChangeQuery } from "../model/found-changes.ts";

/** A connector's plan, cut down so that the connector itself applies a query's conditions. */
export function narrowed(plan: ConnectorPlan, query: ChangeQuery): ConnectorPlan {
  const { objectTypes, base, filter, attributes } = query;
  requireValid("base", base, parseDn);
  requireValid("filter", filter, parseFilter);
  if (plan.settings.kind !== "ldap" && plan.settings.kind !== "ldif") return plan;
  if (plan.settings.kind === "ldif") requireValid("filter", filter, requireMatchable);

  const objects = Object.entries(plan.settings.objects).flatMap(([type, object]) => {
    const inner = base !== undefined && isWithin(base, object.base) ? base : object.base;
    if (objectTypes?.includes(type) === false || (base !== undefined && !isWithin(inner, base)))
      return [];
    const both =
      filter && object.filter ? `(&${filter}${object.filter})` : (filter ?? object.filter);
    return [[type, { ...object, base: inner, filter: both }] as const];
  });
  const chosen = attributes && new Map(attributes.map((name) => [name.toLowerCase(), name]));
  const spaces = plan.spaces
    .filter((space) => objects.some(([type]) => type === space.objectType))
    .map((space) => ({ ...space, attributes: chosen ?? space.attributes }));
  return { ...plan, spaces, settings: { ...plan.settings, objects: Object.fromEntries(objects) } };
}

function requireMatchable(filter: string): void {
  const fault = whyUnmatchable(parseFilter(filter));
  if (fault) throw new RejoinError(fault);
}

function requireValid(what: string, text: string | undefined, parse: (text: string) => unknown) {
  try {
    if (text !== undefined) parse(text);
  } catch (cause) {
    throw new RejoinError(`The ${what} is not valid: ${messageOf(cause)}`, { cause });
  }
}
