import { dirname } from "node:path";
import { isNode, parseDocument } from "yaml";
import type { Faults, Path } from "../functions/config/faults.ts";
import type { ModuleSettings } from "../functions/config/kinds/module.ts";
import { packedLocation } from "../functions/config/module/files.ts";
import { loadModule } from "../functions/config/module/load.ts";
import type { ConnectorPlan, Topology } from "../functions/config/topology.ts";
import { loadConnector, PROVIDED } from "../functions/connectors/module/definition.ts";
import { typesInUse } from "../functions/connectors/module/types-in-use.ts";
import { messageOf } from "../functions/model/errors.ts";
import { bundlePackages } from "./shipped-packages.ts";

// Each module's compiled code takes the place of its path in the topology file. That one file is
// then all that the functions and `rejoin --stack` need.

export function withRulesInside(text: string, location: string, folder: string): string {
  return withValue(text, ["module"], packedLocation(loadModule(location, folder).packed));
}

export function withConnectorsInside(
  text: string,
  { connectors }: Topology,
  faults: Faults,
): string {
  let shipped = text;
  for (const { settings, ...plan } of connectors) {
    if (settings.kind !== "module") continue;
    const path = ["connectors", plan.name, "module"];
    try {
      shipped = withValue(shipped, path, packedConnector({ ...plan, settings }));
    } catch (error) {
      faults.at(path, messageOf(error).replaceAll("\n", " "));
    }
  }
  faults.throwIfAny();
  return shipped;
}

function packedConnector(plan: ConnectorPlan<ModuleSettings>): string {
  const { module } = plan.settings;
  const { packed, packages } = loadConnector(module);
  const bundle =
    packages.length > 0
      ? bundlePackages(packages, dirname(module), Object.keys(PROVIDED))
      : undefined;
  const location = packedLocation(packed, bundle);
  // Loaded as a function will load it, so that what cannot work there stops the synth.
  typesInUse(plan, loadConnector(location).definition);
  return location;
}

function withValue(text: string, path: Path, value: string): string {
  const node = parseDocument(text).getIn(path, true);
  if (!isNode(node) || !node.range)
    throw new Error("to be deployed, write this out, with no alias");
  const [start, end] = node.range;
  const typed = text.slice(start, end).trimEnd();
  return text.slice(0, start) + JSON.stringify(value) + text.slice(start + typed.length);
}
