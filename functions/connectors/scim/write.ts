import type { Change, Outcome } from "../../model/change.ts";
import { ObjectError, RejoinError } from "../../model/errors.ts";
import type { WriteOptions } from "../contract.ts";
import { writeOneByOne } from "../one-by-one.ts";
import { pathOf } from "./collection.ts";
import { create } from "./create.ts";
import { isSuccess } from "./http.ts";
import { modify } from "./modify.ts";
import { isRefusal, refusal } from "./outcomes.ts";
import { resourceWithId, type Target } from "./read.ts";

/** Once the server has failed, the rest are not sent, or each would wait for it in turn. */
export function writeBatch(
  target: Target,
  changes: readonly Change[],
  options?: WriteOptions,
): Promise<Outcome[]> {
  const claimed = new Set<string>();
  let failure: Outcome | undefined;
  async function outcomeOf(change: Change): Promise<Outcome> {
    try {
      return failure ?? (await write(target, change, claimed));
    } catch (error) {
      if (error instanceof ObjectError) return { status: "refused", message: error.message };
      if (!(error instanceof RejoinError)) throw error;
      failure = { status: "unknown", message: error.message };
      return failure;
    }
  }
  return writeOneByOne(changes, outcomeOf, { ...options, concurrency: target.service.concurrency });
}

function write(target: Target, change: Change, claimed: Set<string>): Promise<Outcome> {
  switch (change.type) {
    case "add":
      return create(target, { set: change.set, claimed });
    case "modify":
      return modify(target, change);
    case "delete":
      return remove(target, change.anchor);
    case "rename":
      throw new ObjectError("A SCIM resource has no DN to rename.");
  }
}

async function remove(target: Target, anchor: string): Promise<Outcome> {
  const { client } = target.service;
  const answer = await client.send({ method: "DELETE", path: pathOf(target.collection, anchor) });
  // A try whose answer was lost may have deleted it.
  if (isSuccess(answer) || answer.status === 404) return { status: "done", anchor };
  if (isRefusal(answer)) throw refusal(target, answer);
  if (answer.status !== 500) throw client.failure(answer, "a delete");
  if (await resourceWithId(target, anchor)) throw refusal(target, answer);
  return { status: "done", anchor };
}
