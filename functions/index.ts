import { loadTopology } from "./config/load.ts";
import type { ChangeQuery, FoundChanges } from "./model/found-changes.ts";
import { findChanges } from "./operations/changes.ts";

export type {
  AttributeValues,
  RuleValue,
  Script,
  ScriptInput,
  ScriptResult,
} from "./config/module/types.ts";
export type {
  Call,
  Changed,
  ConnectorDefinition,
  Item,
  Items,
  ObjectDefinition,
  Opening,
  Setting,
  Values,
} from "./connectors/module/api.ts";
export { defineConnector, Refusal } from "./connectors/module/api.ts";
export type { ChangeQuery, ChangeType, FoundChange, FoundChanges } from "./model/found-changes.ts";

/** Searches the connectors of a topology file for changes, without touching its state. */
export async function changes(
  topologyFile: string,
  query: ChangeQuery = {},
): Promise<FoundChanges> {
  return findChanges(await loadTopology(topologyFile), query);
}
