import { type Product, parseDatabaseUrl } from "../functions/config/kinds/sql-url.ts";
import type { ConnectorPlan } from "../functions/config/topology.ts";
import { RejoinError } from "../functions/model/errors.ts";

const NOT_BUNDLED: Partial<Record<Product, string>> = { sqlserver: "tedious", oracle: "oracledb" };

/** For a stack with no layers. A URL that is kept in a secret cannot be seen here. */
export function requireBundledDrivers(connectors: readonly ConnectorPlan[]): void {
  for (const { name, settings } of connectors) {
    if (settings.kind !== "sql") continue;
    const url = parseDatabaseUrl(settings.url);
    const driver = typeof url === "string" ? undefined : NOT_BUNDLED[url.product];
    if (!driver) continue;
    throw new RejoinError(
      `${name} needs the package "${driver}", which the functions lack. Put it in a Lambda layer, ` +
        'and give that to the construct in "layers".',
    );
  }
}
