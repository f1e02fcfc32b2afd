import type { Excerpt } from "../../functions/operations/excerpts.ts";
import type { Forgotten } from "../../functions/operations/forget/forget.ts";
import type { ShownChange, ShownEntry } from "../../functions/operations/journal/entries.ts";
import { headOf } from "../../functions/operations/journal/headline.ts";
import { paint, plain } from "../terminal.ts";
import { asText } from "./plan.ts";

export async function* journalLines(entries: AsyncIterable<ShownEntry>): AsyncGenerator<string> {
  let isEmpty = true;
  for await (const entry of entries) {
    yield* entryLines(entry, entry.label);
    isEmpty = false;
  }
  if (isEmpty) yield "The journal has no such entry.";
}

export function* entryLines(entry: ShownEntry, label?: string): Generator<string> {
  const stamp = [`${entry.at.slice(0, 19)}Z`, entry.run].filter(Boolean).join(" ");
  yield `${paint("dim", plain(stamp))}  ${plain(label ? `${label}: ${headOf(entry)}` : headOf(entry))}`;
  for (const [name, change] of Object.entries(entry.changes ?? {})) {
    const ruled =
      entry.kind === "write" && entry.ruled?.includes(name) ? " (by an event rule)" : "";
    yield `    ${plain(name)}: ${changeText(change)}${ruled}`;
  }
}

export function* forgottenLines({ forgotten, remaining }: Forgotten): Generator<string> {
  yield `${plain(forgotten)} is erased from the state and the journal. Backups are not changed.`;
  if (remaining.length > 0)
    yield "These still have something of theirs. Correct them at the source:";
  for (const { space, name, attributes } of remaining) {
    yield plain(`  ${space} ${name}${attributes ? `: ${attributes.join(", ")}` : ""}`);
  }
}

export function listText({ values, more }: Excerpt): string {
  const text = values.map(asText).join("; ") || "(none)";
  return more ? `${text}; and ${more.toLocaleString("en")} more` : text;
}

function changeText({ before, after, more, partial, origin, redacted }: ShownChange): string {
  const was = listText({ values: before, more: more?.before });
  const is = listText({ values: after, more: more?.after });
  const edits = [before.length > 0 && `removed ${was}`, after.length > 0 && `added ${is}`];
  const source = origin?.after ?? origin?.before;
  const parts = [
    partial ? edits.filter(Boolean).join(", ") : `${was} → ${is}`,
    source && `(${source})`,
    redacted && "(without someone who was forgotten)",
  ];
  return parts.filter(Boolean).join(" ");
}
