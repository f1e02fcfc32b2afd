import * as z from "zod";
import { isPacked } from "../../config/module/files.ts";
import { type RunModule, runModule } from "../../config/module/load.ts";
import { messageOf, RejoinError } from "../../model/errors.ts";
import { type ConnectorDefinition, defineConnector, Refusal } from "./api.ts";

export type Definition = Omit<ConnectorDefinition, "settings" | "secrets"> &
  Partial<Record<"settings" | "secrets", readonly string[]>>;

export interface LoadedConnector extends Omit<RunModule, "exports"> {
  readonly definition: Definition;
}

/** So that it needs no `rejoin` beside it, which neither a Lambda nor a global install has. */
export const PROVIDED = { rejoin: { defineConnector, Refusal } };

const operation = z.custom((value) => typeof value === "function", "expected a function");
const names = z.array(z.string()).optional();

const shape = z.strictObject({
  settings: names,
  secrets: names,
  concurrency: z.int().min(1).optional(),
  connect: operation.optional(),
  close: operation.optional(),
  objects: z.record(
    z.string(),
    z.strictObject({
      anchor: z.string().min(1),
      attributes: names,
      multiValued: names,
      list: operation,
      get: operation.optional(),
      create: operation.optional(),
      update: operation.optional(),
      delete: operation.optional(),
      lookUp: operation.optional(),
      changes: z.strictObject({ checkpoint: operation, since: operation }).optional(),
    }),
  ),
});

/** A packed module cannot change, so a warm Lambda runs its top level only once. */
const unpacked = new Map<string, LoadedConnector>();

/** Runs the module's top level, and checks the shape of what it exports. */
export function loadConnector(location: string): LoadedConnector {
  try {
    const loaded = unpacked.get(location) ?? load(location);
    if (isPacked(location)) unpacked.set(location, loaded);
    return loaded;
  } catch (cause) {
    throw new RejoinError(`The connector's module cannot be loaded: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function load(location: string): LoadedConnector {
  const { exports, ...module } = runModule(location, ".", PROVIDED);
  const definition = "default" in exports ? exports.default : undefined;
  assertDefinition(definition);
  return { ...module, definition };
}

/** Its types were removed unchecked. It is kept as it is, since its methods may use `this`. */
function assertDefinition(exported: unknown): asserts exported is Definition {
  if (typeof exported !== "object" || exported === null) {
    throw new Error('it exports no connector; write "export default defineConnector({ … })"');
  }
  const faults = shape.safeParse(exported, { jitless: true }).error?.issues ?? [];
  if (faults.length === 0) return;
  throw new Error(
    faults.map(({ path, message }) => `${path.join(".") || "the export"}: ${message}`).join("; "),
  );
}
