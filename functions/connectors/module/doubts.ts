import type { Change, Entry, Outcome } from "../../model/change.ts";
import { RejoinError } from "../../model/errors.ts";
import { type Attributes, fold, NO_VALUES, sameValues } from "../../model/values.ts";
import { replacementsOf } from "../file/format.ts";
import { list } from "./read.ts";
import type { Session } from "./session.ts";
import type { TypeInUse } from "./types-in-use.ts";

type Sign = "happened" | "failed" | undefined;

/**
 * Turns each write that threw into a refusal, if a listing shows that it changed nothing. Otherwise
 * one object that always trips its system would stop every later write, leavers included.
 */
export async function settleDoubts(
  session: Session,
  type: TypeInUse,
  changes: readonly Change[],
  outcomes: Outcome[],
): Promise<Outcome[]> {
  const doubtful = changes.filter((_, index) => {
    const outcome = outcomes[index];
    return outcome?.status === "unknown" && !outcome.postponed;
  });
  if (doubtful.length === 0) return outcomes;
  const signs = await signsInListing(session, type, doubtful).catch((error: unknown) => {
    if (!(error instanceof RejoinError)) throw error;
    return new Map<Change | undefined, Sign>();
  });
  return outcomes.map((outcome, index) =>
    outcome.status === "unknown" && signs.get(changes[index]) === "failed"
      ? { status: "refused", message: outcome.message }
      : outcome,
  );
}

async function signsInListing(session: Session, type: TypeInUse, changes: readonly Change[]) {
  const signs = new Map<Change | undefined, Sign>();
  for await (const { entries } of list(session, type)) {
    for (const change of changes) {
      for (const entry of entries) {
        if (signs.get(change) === "happened") break;
        signs.set(change, signOf(type, change, entry) ?? signs.get(change));
      }
    }
  }
  return signs;
}

/** What one object says of a change. An empty listing says nothing, since it may lack rights. */
function signOf(type: TypeInUse, change: Change, { anchor, attributes }: Entry): Sign {
  if (change.type === "add") return signOfCreation(type, change.set, attributes);
  if (change.anchor !== anchor) return undefined;
  if (change.type !== "modify") return "failed";
  const set = replacementsOf(change, (name) => attributes[name] ?? NO_VALUES);
  const shows = Object.keys(set).some((name) => sameValues(set[name], attributes[name]));
  return shows ? "happened" : "failed";
}

/** It takes a join key, which also finds the object if it only appears later. */
function signOfCreation({ joinKeys }: TypeInUse, set: Attributes, held: Attributes): Sign {
  const sent = joinKeys.filter((names) => names.every((name) => set[name]?.length));
  if (sent.length === 0) return undefined;
  const isShared = (name: string) =>
    set[name]?.some((value) => held[name]?.some((other) => fold(other) === fold(value)));
  return sent.some((names) => names.every(isShared)) ? "happened" : "failed";
}
