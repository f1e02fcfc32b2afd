import { NOT_RESTORED } from "../../model/reversal.ts";
import type { RunRequest } from "../../model/run.ts";
import { getItem } from "../../store/records/inbox.ts";
import { startOf } from "../../workflow/undo/undoable.ts";
import { diffOf } from "../journal/diffs.ts";
import type { ShownEntry } from "../journal/entries.ts";
import { readJournal } from "../journal/journal.ts";
import type { PlannedChange } from "../plan/changes.ts";
import type { Plan } from "../plan/rehearse.ts";
import type { Diff } from "../shapes/diff.ts";
import type { Site } from "../site.ts";
import { contrasted } from "../texts.ts";

const VERBS = { add: "create", modify: "modify", rename: "rename", delete: "delete" };

/** What a person most needs to know comes first, since the end may be cut. */
export async function* previewRows(
  real: Site,
  plan: Plan,
  { undo }: RunRequest,
): AsyncGenerator<Diff> {
  for await (const { id, kind, connector, summary } of plan.items()) {
    if (await getItem(real.home.table, id)) continue;
    yield { kind: "item", connector, summary: `${kind}: ${summary}`, attributes: [] };
  }
  if (undo) yield* notRestored(plan);
  for await (const change of plan.changes()) yield written(change);
  if (undo) return;
  for await (const { connector, name, identity, by } of plan.adopted()) {
    yield {
      kind: "adopted",
      connector,
      summary: `link ${name} to ${identity}, by ${by}`,
      attributes: [],
    };
  }
  for await (const { connector, name } of plan.unlinked()) {
    yield { kind: "unowned", connector, summary: `${name} belongs to nobody`, attributes: [] };
  }
}

async function* notRestored({ copy, report: { run } }: Plan): AsyncGenerator<Diff> {
  const since = await startOf(copy.home.table, copy.topology, run, Date.now());
  for await (const entry of readJournal(copy, { run, since, kinds: ["decision"] })) {
    if (entry.kind === "decision" && entry.action === NOT_RESTORED) yield left(entry);
  }
}

function left(entry: Extract<ShownEntry, { kind: "decision" }>): Diff {
  const { connector, identity } = diffOf(entry);
  const summary = [entry.dn ?? entry.anchor, entry.about].filter(Boolean).join(": ");
  return { kind: "not restored", connector, identity, summary, attributes: [] };
}

function written({ connector, type, name, newName, identity, attributes }: PlannedChange): Diff {
  return {
    kind: "write",
    type,
    connector,
    summary: `${VERBS[type]} ${name}${newName ? ` to ${newName}` : ""}${identity ? ` for ${identity}` : ""}`,
    attributes: Object.entries(attributes).map(([attribute, values]) => {
      const [before, after, note] = contrasted(values.before, values.after);
      return { attribute, before, after, note };
    }),
  };
}
