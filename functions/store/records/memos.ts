import type { Table, Write } from "../table.ts";
import { getRare, put, remove } from "./json.ts";

// What each reference of a large group resolved to, so that one member's change costs one look-up.

/** Empty text where there was no answer. */
export type Memo = Map<string, string>;

export async function getMemos(table: Table, topic: string, subjects: Iterable<string>) {
  const stored = await getRare<string[]>(table, partitionOf(topic), subjects);
  return new Map(
    [...stored].map(([subject, lines]): [string, Memo] => [subject, new Map(lines.map(parsed))]),
  );
}

/** Without a memo, this removes it. */
export function putMemo(topic: string, subject: string, memo?: Memo): Write {
  const key = { partition: partitionOf(topic), sort: subject };
  if (!memo) return remove(key);
  // A list of texts is what the store can change a small part of.
  return put(
    key,
    Array.from(memo, ([question, answer]) => `${answer.length}:${answer}${question}`),
  );
}

function parsed(line: string): [question: string, answer: string] {
  const start = line.indexOf(":") + 1;
  const end = start + Number.parseInt(line, 10);
  return [line.slice(end), line.slice(start, end)];
}

function partitionOf(topic: string): string {
  return `memos#${topic}`;
}
