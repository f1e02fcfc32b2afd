import type { ConnectorPlan } from "../config/topology.ts";
import type { Connector } from "./contract.ts";
import { openFile } from "./file/open-file.ts";
import { maskSecrets } from "./secret-mask.ts";

/** The connectors in use, each opened once. A kind's code is loaded only when one is needed. */
export class Connections {
  readonly #open = new Map<string, Promise<Connector>>();

  readonly connect = (plan: ConnectorPlan): Promise<Connector> => {
    const connector = this.#open.get(plan.name) ?? open(plan);
    this.#open.set(plan.name, connector);
    return connector;
  };

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#open.values()].map(async (opened) => (await opened).close()),
    );
    this.#open.clear();
  }
}

async function open(plan: ConnectorPlan): Promise<Connector> {
  const connector = await openKind(plan);
  const hasSecrets = plan.spaces.some(({ secrets }) => secrets.length > 0);
  return hasSecrets ? maskSecrets(connector, plan) : connector;
}

async function openKind(plan: ConnectorPlan): Promise<Connector> {
  const { settings } = plan;
  switch (settings.kind) {
    case "csv":
      return (await import("./csv/index.ts")).csvConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "fixed-width":
      return (await import("./fixed-width/index.ts")).fixedWidthConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "jsonl":
      return (await import("./jsonl/index.ts")).jsonlConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "name-value":
      return (await import("./name-value/index.ts")).nameValueConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "xlsx":
      return (await import("./xlsx/index.ts")).xlsxConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "ldif":
      return (await import("./ldif/index.ts")).ldifConnector(
        { ...plan, settings },
        await openFile(settings.path),
      );
    case "module":
      return (await import("./module/index.ts")).moduleConnector({ ...plan, settings });
    case "scim":
      return (await import("./scim/index.ts")).scimConnector({ ...plan, settings });
    case "sql":
      return (await import("./sql/index.ts")).sqlConnector({ ...plan, settings });
    case "ldap":
      return (await import("./ldap/index.ts")).ldapConnector({ ...plan, settings });
  }
}
