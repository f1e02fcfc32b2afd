import * as z from "zod";
import { RejoinError, unlessFaulty } from "../../model/errors.ts";
import type { ChangePage, ChangeSearch, Searched } from "../contract.ts";
import { anchorOf, pageOf, valuesFor } from "./items.ts";
import { fetchEntries, list } from "./read.ts";
import type { Session } from "./session.ts";
import { type TypeInUse, typeNamed } from "./types-in-use.ts";

type Checkpoints = Record<string, string>;

const storedShape = z.tuple([z.string(), z.record(z.string(), z.string())]);
const several = z
  .custom<Iterable<unknown>>(
    (given) => typeof given === "object" && Symbol.iterator in Object(given),
  )
  .transform((given) => [...given]);
const changedShape = z.object({
  changed: several,
  deleted: several.optional(),
  checkpoint: z.string(),
});

/**
 * One search over the searches of each type. Its checkpoint holds the digest of the module, since
 * edited code may read the same objects differently.
 */
export function changeSearch(
  session: Session,
  types: readonly TypeInUse[],
  digest: string,
): ChangeSearch {
  return {
    async checkpoint() {
      const checkpoints: Checkpoints = {};
      for (const type of types) checkpoints[type.name] = await checkpointOf(session, type);
      return JSON.stringify([digest, checkpoints]);
    },

    async since(checkpoint, onPage): Promise<Searched> {
      const checkpoints = checkpointsIn(checkpoint, digest);
      if (!checkpoints) return { distrust: "It was not taken by this version of the module." };
      let seesDeletes = true;
      for (const type of types) {
        const found = await search(session, type, checkpoints[type.name]);
        const page = found && changePageOf(type, found);
        if (!page) return {};
        await onPage(page);
        checkpoints[type.name] = found.checkpoint;
        seesDeletes &&= found.deleted !== undefined;
      }
      const next = JSON.stringify([digest, checkpoints]);
      return seesDeletes ? { checkpoint: next } : { checkpoint: next, sweep: "regularly" };
    },

    sweep: {
      async *list() {
        for (const type of types) {
          for await (const { entries, rejects } of list(session, type)) {
            yield { type: type.name, marks: entries.map(({ anchor }) => ({ anchor })), rejects };
          }
        }
      },
      fetch: (type, marks) => fetchEntries(session, typeNamed(types, type), marks),
    },
  };
}

async function checkpointOf(session: Session, type: TypeInUse): Promise<string> {
  const { changes } = type.operations;
  const given = await session.call(type, "changes.checkpoint", (call) => changes?.checkpoint(call));
  if (typeof given === "string") return given;
  throw new RejoinError(`${type.name}.changes.checkpoint() must give text.`);
}

function checkpointsIn(checkpoint: string, digest: string): Checkpoints | undefined {
  try {
    const [takenBy, checkpoints] = storedShape.parse(JSON.parse(checkpoint));
    return takenBy === digest ? checkpoints : undefined;
  } catch {
    return undefined;
  }
}

async function search(session: Session, type: TypeInUse, checkpoint: string | undefined) {
  if (checkpoint === undefined) return undefined;
  return session.call(type, "changes.since", async (call) => {
    const given = await type.operations.changes?.since(call, checkpoint);
    if (given === undefined || given === null) return undefined;
    const { data } = changedShape.safeParse(given);
    if (data) return data;
    throw new Error("it must give { changed, deleted, checkpoint }: two lists, and text");
  });
}

/**
 * Nothing where only a full read will do: it alone reports an unusable object, and can tell whether
 * one that was both changed and deleted is there now.
 */
function changePageOf(
  type: TypeInUse,
  { changed, deleted = [] }: z.infer<typeof changedShape>,
): ChangePage | undefined {
  const { entries, rejects } = pageOf(type, changed);
  const latest = new Map(entries.map((entry) => [entry.anchor, entry]));
  const gone = unlessFaulty(() => deleted.map((given) => anchorOf(type, valuesFor("", given))));
  if (rejects.length > 0 || !gone || gone.some((anchor) => latest.has(anchor))) return undefined;
  return {
    type: type.name,
    entries: [...latest.values()],
    gone: [...new Set(gone)].map((anchor) => ({ anchor })),
  };
}
