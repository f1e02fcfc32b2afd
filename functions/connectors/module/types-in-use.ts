import type { ModuleSettings } from "../../config/kinds/module.ts";
import { suggestion } from "../../config/nearest.ts";
import type { ConnectorPlan, Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { ObjectDefinition } from "./api.ts";
import type { Definition } from "./definition.ts";

/** One type of object that the topology uses. Attribute names are in lower case. */
export interface TypeInUse {
  readonly name: string;
  readonly operations: ObjectDefinition<unknown>;
  readonly anchor: string;
  /** The attributes that the rules name, each in the module's spelling if it has one. */
  readonly spellings: ReadonlyMap<string, string>;
  readonly multiValued: ReadonlySet<string>;
  /** The attributes that each join rule reads. */
  readonly joinKeys: readonly (readonly string[])[];
}

/** Throws if the topology asks for anything that the module lacks, or the other way round. */
export function typesInUse(
  plan: ConnectorPlan<ModuleSettings>,
  definition: Definition,
): TypeInUse[] {
  const faults = [
    ...missingSettings(plan.settings, definition),
    ...plan.spaces.flatMap((space) => faultsOf(space, definition)),
  ];
  if (faults.length > 0) {
    throw new RejoinError(`The module does not fit the topology file: ${faults.join(". Also, ")}`);
  }
  return plan.spaces.flatMap((space) => {
    const operations = definition.objects[space.objectType];
    return operations ? typeInUse(space, operations) : [];
  });
}

export function typeNamed(types: readonly TypeInUse[], name: string): TypeInUse {
  const type = types.find((each) => each.name === name);
  if (!type) throw new Error(`The topology has no objects ${name} in this connector`);
  return type;
}

function typeInUse(space: Space, operations: ObjectDefinition<unknown>): TypeInUse {
  const { anchor, multiValued = [] } = operations;
  const declared = new Map(declaredBy(operations).map((name) => [name.toLowerCase(), name]));
  const spellings = new Map(space.attributes);
  for (const [name, typed] of spellings) spellings.set(name, declared.get(name) ?? typed);
  return {
    name: space.objectType,
    operations,
    anchor: anchor.toLowerCase(),
    spellings,
    multiValued: new Set(multiValued.map((name) => name.toLowerCase())),
    joinKeys: space.join.map(({ pairs }) => pairs.flatMap(({ connector }) => connector.inputs)),
  };
}

function declaredBy({ anchor, multiValued = [], attributes = [] }: ObjectDefinition<unknown>) {
  return [...new Set([anchor, ...multiValued, ...attributes])];
}

function missingSettings(stated: ModuleSettings, definition: Definition): string[] {
  return (["settings", "secrets"] as const).flatMap((key) =>
    (definition[key] ?? [])
      .filter((name) => typeof stated[key][name] !== "string")
      .map((name) => `it needs "${name}" under "${key}", as text; add it`),
  );
}

function faultsOf(space: Space, { objects }: Definition): string[] {
  const { objectType } = space;
  const operations = Object.hasOwn(objects, objectType) ? objects[objectType] : undefined;
  if (!operations) {
    return [`it has no objects "${objectType}"; ${suggestion(objectType, Object.keys(objects))}`];
  }
  return [...unknownAttributes(space, operations), ...missingOperations(space, operations)];
}

/** A misspelt attribute would read as empty, and so clear its values everywhere. */
function unknownAttributes(space: Space, operations: ObjectDefinition<unknown>): string[] {
  if (!operations.attributes) return [];
  const declared = declaredBy(operations);
  return [...space.attributes]
    .filter(([name]) => !declared.some((known) => known.toLowerCase() === name))
    .map(
      ([, typed]) => `its ${space.objectType} has no "${typed}"; ${suggestion(typed, declared)}`,
    );
}

function missingOperations(space: Space, operations: ObjectDefinition<unknown>): string[] {
  const needs = [
    ["create", "provision", space.provision !== undefined],
    ["update", "export", space.outbound.flows.some(({ once }) => !once)],
    ["update", "deprovision: disable", space.deprovision === "disable"],
    ["delete", "deprovision: delete", space.deprovision === "delete"],
    ["delete", "deleteAfter", space.graceSeconds !== undefined],
  ] as const;
  return needs
    .filter(([operation, , isNeeded]) => isNeeded && !operations[operation])
    .map(
      ([operation, key]) =>
        `its ${space.objectType} has no ${operation}(), which "${key}" needs; add the one, or remove the other`,
    );
}
