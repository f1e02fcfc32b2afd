import { parseSecretReference } from "../addresses.ts";
import type { ConnectorSettings } from "../topology.ts";

/** A value in a connector's settings, and the keys that lead to it. */
export interface Setting {
  readonly keys: readonly [string, ...string[]];
  readonly value: string;
}

/** What it takes to reach a connected system. Digests, paths and a stack's rights follow from it. */
export interface Access {
  readonly secrets: readonly Setting[];
  readonly urls: readonly Setting[];
  /** The files that hold the objects. */
  readonly dataFiles: readonly Setting[];
  readonly caFiles: readonly Setting[];
  /** The user's own code, as a path or packed. */
  readonly modules: readonly Setting[];
  /** It has a `sweep`, with which Stage fetches the entries that are too large for a queue. */
  readonly fetchesLargeEntries: boolean;
}

const NOTHING: Access = {
  secrets: [],
  urls: [],
  dataFiles: [],
  caFiles: [],
  modules: [],
  fetchesLargeEntries: false,
};

export function accessOf(settings: ConnectorSettings): Access {
  switch (settings.kind) {
    case "ldap":
      return {
        ...NOTHING,
        secrets: stated(settings, "password", "passwordHook"),
        urls: stated(settings, "url"),
        caFiles: stated(settings, "caFile"),
        fetchesLargeEntries: true,
      };
    case "ldif":
      return {
        ...NOTHING,
        dataFiles: stated(settings, "path", "snapshot"),
        fetchesLargeEntries: settings.feed === true,
      };
    case "sql": {
      const isUrlSecret = parseSecretReference(settings.url) !== undefined;
      return {
        ...NOTHING,
        secrets: [...stated(settings, "password"), ...(isUrlSecret ? stated(settings, "url") : [])],
        urls: isUrlSecret ? [] : stated(settings, "url"),
        caFiles: stated(settings, "caFile"),
        fetchesLargeEntries: Object.values(settings.objects).some(({ changes }) => changes),
      };
    }
    case "scim":
      return {
        ...NOTHING,
        secrets: stated(settings, "token", "clientSecret"),
        urls: stated(settings, "url", "tokenUrl"),
        caFiles: stated(settings, "caFile"),
      };
    case "module":
      return {
        ...NOTHING,
        secrets: Object.entries(settings.secrets).map(([name, value]) => ({
          keys: ["secrets", name],
          value,
        })),
        modules: stated(settings, "module"),
        fetchesLargeEntries: true,
      };
    default:
      return { ...NOTHING, dataFiles: stated(settings, "path") };
  }
}

/** Each value that these keys have. */
function stated<Key extends string>(
  settings: Partial<Record<NoInfer<Key>, string | readonly string[]>>,
  ...keys: Key[]
): Setting[] {
  return keys.flatMap((key) => {
    const values: string | readonly string[] = settings[key] ?? [];
    return [values].flat().map((value): Setting => ({ keys: [key], value }));
  });
}
