import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseTopology } from "../config/load.ts";
import type { Connector } from "../connectors/contract.ts";
import { loadConnector } from "../connectors/module/definition.ts";
import { moduleConnector } from "../connectors/module/index.ts";
import type { Ability, Subject } from "./subject.ts";
import type { ConnectorTest, TestSystem } from "./types.ts";

const MANY = 250;
const OPERATIONS = ["create", "update", "delete"] as const;

/** A user's connector, loaded and wrapped as a run would have it. */
export async function moduleSubject(test: ConnectorTest): Promise<Subject> {
  const system = await test.setUp();
  try {
    return subjectOver(system, test);
  } catch (error) {
    await system.tearDown?.();
    throw error;
  }
}

function subjectOver(system: TestSystem, test: ConnectorTest): Subject {
  const { module, type = "person", attributes, constants = {}, many = MANY } = test;
  const { key, text, optional, list, unmanaged } = attributes;
  const path = module instanceof URL ? fileURLToPath(module) : resolve(module);
  const operations = loadConnector(path).definition.objects[type];
  const lacks: Ability[] = ["pages", ...OPERATIONS.filter((name) => !operations?.[name])];
  const named = [key, text, optional ?? [], list ?? [], Object.keys(constants)].flat();
  return {
    connector: connectorFor(path, type, named, system),
    type,
    many,
    looksUpUnread: operations?.lookUp !== undefined,
    names: { uid: lower(key), sn: lower(text), title: lower(optional), mail: lower(list) },
    constants: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [lower(name), [value]]),
    ),
    lacks: unmanaged && system.peek ? lacks : [...lacks, "description"],
    plant({ uid, sn, description }) {
      const hidden = unmanaged && { [unmanaged]: description };
      return system.plant({ ...constants, [key]: uid, [text]: sn, ...hidden });
    },
    descriptionOf: (uid) => system.peek?.(uid),
    tearDown: () => system.tearDown?.(),
  };
}

function connectorFor(
  module: string,
  type: string,
  named: string[],
  { settings, secrets }: TestSystem,
): Connector {
  const flows = Object.fromEntries(named.map((name, index) => [`a${index}`, name]));
  const objects = { [type]: { project: true, import: flows } };
  const file = {
    name: "test",
    connectors: { tested: { kind: "module", module, settings, secrets, objects } },
  };
  const text = JSON.stringify(file).replaceAll("${", (opening) => `$${opening}`);
  const [plan] = parseTopology(text, { folder: ".", env: {}, file: "testConnector()" }).connectors;
  if (plan?.settings.kind !== "module") throw new Error("The topology has lost its connector");
  return moduleConnector({ ...plan, settings: plan.settings });
}

function lower(name: string | undefined): string | undefined {
  return name?.toLowerCase();
}
