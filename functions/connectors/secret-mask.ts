import type { ConnectorPlan } from "../config/topology.ts";
import type { Change, Entry, Outcome } from "../model/change.ts";
import type { ChangeSearch, Connector, Mark, WriteOptions } from "./contract.ts";
import { digestFor, mapSecrets, secretValues } from "./secret-key.ts";
import { type Revealed, writeRevealed } from "./secret-write.ts";

/** A connector that gives a keyed digest in place of each value of its spaces' `secrets`. */
export interface MaskedConnector extends Connector {
  /** The secrets that these objects hold now. They are for `write`, and for nothing else. */
  reveal(type: string, marks: readonly Mark[]): Promise<Revealed>;
  /** Writes the value for each digest. A change with a digest that is not revealed is refused. */
  write(
    type: string,
    changes: readonly Change[],
    options?: WriteOptions & { readonly revealed?: Revealed },
  ): Promise<Outcome[]>;
}

/** Characters of a digest, which tell under what key a checkpoint was taken. */
const TAG_LENGTH = 8;

export function isMasked(connector: Connector): connector is MaskedConnector {
  return "reveal" in connector;
}

/** Every member is listed, so that one that the contract gains cannot pass unmasked. */
export function maskSecrets(connector: Connector, plan: ConnectorPlan): MaskedConnector {
  const fetch = connector.fetch?.bind(connector);
  const lookUp = connector.lookUp?.bind(connector);
  return {
    async check() {
      await digestFor(plan);
      return connector.check();
    },

    async *read(last) {
      for await (const page of connector.read(last?.slice(TAG_LENGTH))) {
        const checkpoint = page.checkpoint && (await keyTag(plan)) + page.checkpoint;
        yield { ...page, entries: await masked(plan, page.type, page.entries), checkpoint };
      }
    },

    fetch: fetch && (async (type, marks) => masked(plan, type, await fetch(type, marks))),
    lookUp: lookUp && (async (type, probes) => masked(plan, type, await lookUp(type, probes))),
    changes: connector.changes && maskedSearch(connector.changes, plan),

    async reveal(type, marks) {
      const digest = await digestFor(plan);
      const entries = await (fetch?.(type, marks) ?? readMarked(connector, type, marks));
      const secrets = secretsOf(plan, type);
      const values = entries.flatMap(({ attributes }) => secretValues(secrets, attributes));
      return new Map(values.map((value) => [digest(value), value]));
    },

    async write(type, changes, { revealed = new Map(), isLate } = {}) {
      const secrecy = { secrets: secretsOf(plan, type), digest: await digestFor(plan), revealed };
      return writeRevealed(changes, secrecy, (real) => connector.write(type, real, { isLate }));
    },

    close: () => connector.close(),
  };
}

/** A new key makes every stored digest wrong, which no change search would show. */
function maskedSearch(search: ChangeSearch, plan: ConnectorPlan): ChangeSearch {
  const { sweep } = search;
  return {
    async checkpoint() {
      const tag = await keyTag(plan);
      const checkpoint = await search.checkpoint();
      return checkpoint === undefined ? undefined : tag + checkpoint;
    },

    async since(checkpoint, onPage) {
      const tag = await keyTag(plan);
      if (!checkpoint.startsWith(tag)) {
        return { distrust: "The checkpoint was taken under another `secretKey`." };
      }
      const searched = await search.since(checkpoint.slice(TAG_LENGTH), async (page) =>
        onPage({ ...page, entries: await masked(plan, page.type, page.entries) }),
      );
      return searched.checkpoint === undefined
        ? searched
        : { ...searched, checkpoint: tag + searched.checkpoint };
    },

    sweep: sweep && {
      list: () => sweep.list(),
      fetch: async (type, marks) => masked(plan, type, await sweep.fetch(type, marks)),
    },
  };
}

async function keyTag(plan: ConnectorPlan): Promise<string> {
  return (await digestFor(plan))("checkpoint").slice(-TAG_LENGTH);
}

async function masked<Read extends Entry>(
  plan: ConnectorPlan,
  type: string,
  entries: readonly Read[],
): Promise<Read[]> {
  const digest = await digestFor(plan);
  const secrets = secretsOf(plan, type);
  return entries.map((entry) => ({
    ...entry,
    attributes: mapSecrets(secrets, entry.attributes, digest),
  }));
}

async function readMarked(connector: Connector, type: string, marks: readonly Mark[]) {
  const anchors = new Set(marks.map(({ anchor }) => anchor));
  const found: Entry[] = [];
  for await (const page of connector.read()) {
    if (page.type === type) found.push(...page.entries.filter(({ anchor }) => anchors.has(anchor)));
  }
  return found;
}

function secretsOf({ spaces }: ConnectorPlan, type: string): readonly string[] {
  return spaces.find(({ objectType }) => objectType === type)?.secrets ?? [];
}
