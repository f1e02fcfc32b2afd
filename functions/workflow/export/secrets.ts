import type { Space } from "../../config/topology.ts";
import { isMasked } from "../../connectors/secret-mask.ts";
import { digestsIn, type Revealed, sendFaultless } from "../../connectors/secret-write.ts";
import type { Change, Outcome } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import type { Identity, Intent, StagedObject } from "../../model/records.ts";
import type { Value } from "../../model/values.ts";
import { getObjects } from "../../store/records/objects.ts";
import { connectorNamed, type SpaceContext } from "../batch/batch.ts";
import { absencesIn } from "../batch/obstacles.ts";
import { isOutOfTime } from "../runtime.ts";

interface Write {
  readonly identity: Identity;
  readonly intent: Pick<Intent, "change">;
}

/** What is known so far of the digests that a batch wants. */
interface Findings {
  readonly revealed: Map<Value, Value>;
  /** Why the last system that should have had its value did not give it. */
  readonly causes: Map<Value, string>;
}

const NO_SOURCE = "no linked object holds the secret that it needs";

/**
 * Writes to the space's system, with one outcome for each write. The real value of each secret is
 * read just now from a system that has it, and lives only as long as this call.
 */
export async function writeThrough(
  context: SpaceContext,
  writes: readonly Write[],
): Promise<Outcome[]> {
  const { runtime, topology, space, type } = context;
  const target = await runtime.connect(connectorNamed(topology, space.connector));
  const changes = writes.map(({ intent }) => intent.change);
  const isLate = () => isOutOfTime(runtime);
  // A plan's recorder is never masked, so a plan reads no real values.
  if (!isMasked(target)) return target.write(space.objectType, changes, { isLate });

  const findings: Findings = { revealed: new Map(), causes: new Map() };
  for (const source of type.spaces) {
    if (source.id !== space.id && source.secrets.length > 0) {
      await consult(context, source, writes, findings);
    }
  }
  function faultOf(change: Change): string | undefined {
    const [lacking] = lackingFor(space, change, findings);
    return lacking && (findings.causes.get(lacking) ?? NO_SOURCE);
  }
  return sendFaultless(changes, faultOf, (ready) =>
    target.write(space.objectType, ready, { isLate, revealed: findings.revealed }),
  );
}

/** Asks one source for the values that are still lacking, and that our copies say it has. */
async function consult(
  context: SpaceContext,
  source: Space,
  writes: readonly Write[],
  findings: Findings,
): Promise<void> {
  const wanted = new Map<string, Value[]>();
  for (const { identity, intent } of writes) {
    const link = identity.links[source.slot];
    const lacking = lackingFor(context.space, intent.change, findings);
    if (link && lacking.length > 0) wanted.set(link.anchor, lacking);
  }
  const heldBy = (object: StagedObject) =>
    secretsIn(source, object).filter(([digest]) => wanted.get(object.anchor)?.includes(digest));
  const objects = await getObjects(context.table, source.id, wanted.keys());
  const holders = [...objects.values()].filter((object) => heldBy(object).length > 0);
  if (holders.length === 0) return;

  const { revealed, cause } = await revealFrom(context, source, holders);
  for (const [digest, held] of holders.flatMap(heldBy)) {
    const value = revealed?.get(held);
    if (value === undefined) findings.causes.set(digest, cause);
    else findings.revealed.set(digest, value);
  }
}

/** Each secret that an object can give, and what it holds for it: itself, or its hash of what we sent. */
function secretsIn({ secrets }: Space, { attributes, sent }: StagedObject) {
  return secrets.flatMap((name) => {
    const [values = [], given = []] = [attributes[name], sent?.[name]];
    const hashed = values.length === 1 && given.length === 1 ? given : [];
    return values.flatMap((held) => [held, ...hashed].map((digest) => [digest, held] as const));
  });
}

/** The cause is for any value that is not among those revealed. */
async function revealFrom(
  context: SpaceContext,
  { connector: name, objectType }: Space,
  holders: readonly StagedObject[],
): Promise<{ revealed?: Revealed; cause: string }> {
  const absence = (await absencesIn(context, [])).get(name);
  if (absence) return { cause: `its secret must be read from ${name}, which is ${absence}` };
  try {
    const connector = await context.runtime.connect(connectorNamed(context.topology, name));
    return {
      revealed: isMasked(connector) ? await connector.reveal(objectType, holders) : undefined,
      cause: `${name} no longer has the secret that was last read there`,
    };
  } catch (error) {
    if (!(error instanceof RejoinError)) throw error;
    return { cause: `its secret could not be read from ${name}: ${error.message}` };
  }
}

function lackingFor({ secrets }: Space, change: Change, { revealed }: Findings): Value[] {
  return digestsIn(secrets, change).filter((digest) => !revealed.has(digest));
}
