import type { ScimSettings } from "../../config/kinds/scim.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Connector } from "../contract.ts";
import { type Collection, collectionOf } from "./collection.ts";
import { firstPage } from "./listing.ts";
import { lookUp } from "./look-up.ts";
import { entriesOf, fetchEntries, readCollection, type Target } from "./read.ts";
import { connect, type Service } from "./service.ts";
import { writeBatch } from "./write.ts";

/** For this long, a complete read answers a look-up that would take many requests. */
const JUST_READ_MS = 5 * 60_000;

export function scimConnector({ settings, spaces }: ConnectorPlan<ScimSettings>): Connector {
  const collections = spaces.map((space) => collectionOf(settings, space));
  let connecting: Promise<Service> | undefined;
  let readAt = Number.NEGATIVE_INFINITY;

  function connected(): Promise<Service> {
    connecting ??= connect(settings).catch((error: unknown) => {
      connecting = undefined;
      throw error;
    });
    return connecting;
  }

  async function targetOf(type: string): Promise<Target> {
    const collection = collections.find((candidate) => candidate.type === type);
    if (!collection) throw new RejoinError(`The connector has no objects of type ${type}.`);
    return { service: await connected(), collection };
  }

  return {
    check: async () => describe(await connected(), collections),

    async *read() {
      const service = await connected();
      readAt = Number.NEGATIVE_INFINITY;
      for (const collection of collections) yield* readCollection({ service, collection });
      readAt = Date.now();
    },

    async fetch(type, marks) {
      const ids = marks.map(({ anchor }) => anchor);
      return fetchEntries(await targetOf(type), ids);
    },

    async lookUp(type, probes) {
      const target = await targetOf(type);
      const found = await lookUp(target, probes, Date.now() - readAt < JUST_READ_MS);
      return (await entriesOf(target, found)).map((entry) => ({ ...entry, standing: "unread" }));
    },

    write: async (type, changes, options) => writeBatch(await targetOf(type), changes, options),

    async close() {
      const service = await connecting?.catch(() => undefined);
      connecting = undefined;
      await service?.client.close();
    },
  };
}

async function describe(service: Service, collections: readonly Collection[]): Promise<string> {
  const findings = [];
  for (const { path } of collections) {
    const { resources, total, nextCursor } = await firstPage(service, path);
    const count = total ?? `${nextCursor ? "at least " : ""}${resources.length}`;
    findings.push(`${count} in ${path}`);
  }
  findings.push(`pages by ${service.paging}`);
  if (!service.canPatch) findings.push("warning: it has no PATCH, so nothing can be changed in it");
  return `${service.client.origin}: ${findings.join("; ")}`;
}
