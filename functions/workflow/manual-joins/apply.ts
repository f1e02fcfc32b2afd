import { refusalOf } from "../../engine/joining/directives.ts";
import { ObjectError } from "../../model/errors.ts";
import type { Directive } from "../../model/manual-join.ts";
import { itemId, itemKey, putItem } from "../../store/records/inbox.ts";
import { remove } from "../../store/records/json.ts";
import { scanDirectives } from "../../store/records/manual-joins.ts";
import { type Context, inSpace, type SpaceContext } from "../batch/batch.ts";
import { isOutOfTime } from "../runtime.ts";
import { carryOut } from "./carry-out.ts";
import { sceneOf } from "./scene.ts";

/** Carries out people's directives in the order that they were given. Each sees what those before it did. */
export async function applyDirectives(context: Context): Promise<void> {
  for await (const { key, directive } of scanDirectives(context.table)) {
    await applyDirective(context, directive);
    await context.table.write([remove(key)]);
    // Those that are left make the next run due.
    if (isOutOfTime(context.runtime)) return;
  }
}

/** One that can no longer be done changes nothing, and goes to the inbox. */
export async function applyDirective(outer: Context, directive: Directive): Promise<void> {
  const { topology, ledger } = outer;
  const space = topology.spaces.find(({ id }) => id === directive.space);
  const refusal = space
    ? await attempt(inSpace(outer, space), directive)
    : "the topology no longer has that connector.";
  const id = itemId("directive", directive.space, directive.anchor);
  if (refusal === undefined) ledger.removeAfterwards(itemKey(id));
  else {
    const [connector = "", type = ""] = directive.space.split("/");
    const summary = `${directive.by} asked to ${directive.about}, but ${refusal}`;
    const item = { id, connector, type, summary, directive };
    ledger.writeFirst(putItem({ ...item, kind: "error", status: "open", attempts: 1 }));
  }
  await ledger.commit();
}

async function attempt(context: SpaceContext, directive: Directive): Promise<string | undefined> {
  const scene = await sceneOf(context, context.space, directive);
  const refusal = refusalOf(scene);
  if (refusal !== undefined) return refusal;
  try {
    await carryOut(context, scene);
    return undefined;
  } catch (error) {
    if (error instanceof ObjectError) return `its import fails: ${error.message}`;
    throw error;
  }
}
