import type { Outcome } from "../../model/change.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Attributes, fold, NO_VALUES, sameValues, type Value } from "../../model/values.ts";
import type { Collection } from "./collection.ts";
import { valuesIn } from "./decode.ts";
import { slotNamed } from "./encode.ts";
import type { Answer } from "./http.ts";
import type { Target } from "./read.ts";

type Done = Extract<Outcome, { status: "done" }>;

/** `stored` is the resource after the write. A group's members are never respelled. */
export function done(
  anchor: string,
  set: Attributes,
  collection: Collection,
  stored: unknown,
): Done {
  let respelled: Record<string, readonly Value[]> | undefined;
  for (const name in stored ? set : {}) {
    if (name === collection.members) continue;
    const values = valuesIn(stored, slotNamed(name, collection));
    if (!sameValues(set[name], values)) respelled = { ...respelled, [name]: values };
  }
  return respelled ? { status: "done", anchor, respelled } : { status: "done", anchor };
}

/** Whether these values are all there, but for the case and spacing that a server may change. */
export function isAlike(set: Attributes, held: Attributes): boolean {
  const loose = (values = NO_VALUES) => values.map(fold);
  return Object.keys(set).every((name) => sameValues(loose(set[name]), loose(held[name])));
}

/** The server turned the request down, so it has changed nothing. */
export function isRefusal({ status }: Answer): boolean {
  return (status >= 400 && status < 500) || status === 501;
}

export function refusal({ service }: Target, answer: Answer): ObjectError {
  return new ObjectError(service.client.describe(answer));
}
