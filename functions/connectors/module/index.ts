import type { ModuleSettings } from "../../config/kinds/module.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import type { Connector } from "../contract.ts";
import { changeSearch } from "./changes.ts";
import { loadConnector } from "./definition.ts";
import { fetchEntries, list, lookUp } from "./read.ts";
import { Session } from "./session.ts";
import { type TypeInUse, typeNamed, typesInUse } from "./types-in-use.ts";
import { write } from "./write.ts";

/** The whole contract, made from those operations that a user's module has. */
export function moduleConnector(plan: ConnectorPlan<ModuleSettings>): Connector {
  const { definition, digest } = loadConnector(plan.settings.module);
  const types = typesInUse(plan, definition);
  const session = new Session(definition, plan.settings);
  const looksUp = types.some(({ operations }) => operations.lookUp);
  const searches = types.every(({ operations }) => operations.changes);
  return {
    async check() {
      const findings = [];
      for (const type of types) findings.push(await sample(session, type));
      return findings.join("; ");
    },
    async *read() {
      for (const type of types) yield* list(session, type);
    },
    fetch: (type, marks) => fetchEntries(session, typeNamed(types, type), marks),
    lookUp: looksUp ? (type, probes) => lookUp(session, typeNamed(types, type), probes) : undefined,
    changes: searches ? changeSearch(session, types, digest) : undefined,
    write: (type, changes, options) => write(session, typeNamed(types, type), changes, options),
    close: () => session.close(),
  };
}

/** Only the first page, since polls check too, and a listing may be slow. */
async function sample(session: Session, type: TypeInUse): Promise<string> {
  for await (const { entries, rejects } of list(session, type)) {
    const found = `read ${entries.length} of type ${type.name}`;
    if (rejects.length === 0) return found;
    return `${found}, and ${rejects.length} that cannot be used: ${rejects[0]}`;
  }
  return `read 0 of type ${type.name}`;
}
