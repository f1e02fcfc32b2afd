import type { Entry } from "../../model/change.ts";
import type { Page } from "../contract.ts";
import { isMirrorBase } from "../mirrors.ts";
import type { Connection } from "./connection.ts";
import { anchorOf, decodeFound, entryOf, type Found, finishRanges } from "./entries.ts";
import { awaitsBase } from "./parents.ts";
import { type Answer, RESULT, type Search } from "./protocol.ts";
import { attributesOf, type Scope } from "./scope.ts";
import { pagesOf, requireComplete } from "./search.ts";

/** Every object in the scope. */
export async function* readScope(
  connection: Connection,
  scope: Scope,
  pageSize: number,
  attributes = attributesOf(scope),
): AsyncGenerator<Page> {
  const search: Search = {
    type: "search",
    dn: scope.base,
    scope: "sub",
    filter: scope.filter,
    attributes,
  };

  let isEmpty = true;
  for await (const answer of pagesOf(connection, search, pageSize)) {
    if (answer.code === RESULT.noSuchObject && (await awaitsBase(connection, scope))) return;
    requireComplete(answer, connection, scope.base);
    isEmpty &&= answer.entries.length === 0;
    if (answer.entries.length > 0) yield await pageOf(answer, connection, scope);
  }
  if (isEmpty && !(await awaitsBase(connection, scope))) await requireBase(connection, scope.base);
}

/** 389 DS answers a paged search under an absent entry with success. */
async function requireBase(connection: Connection, dn: string): Promise<void> {
  const answer = await connection.send({ type: "search", dn, scope: "base", attributes: ["1.1"] });
  if (answer.code === RESULT.noSuchObject) requireComplete(answer, connection, dn);
}

/** Tries the start of a read, and says what it found. */
export async function sampleScope(
  pages: AsyncIterable<Page>,
  scope: Scope,
  pageSize: number,
): Promise<string> {
  const where = `${scope.classes[0] ?? "entries"} under ${scope.base}`;
  for await (const { entries, rejects } of pages) {
    const count = entries.length + rejects.length;
    const unusable = rejects.length > 0 ? `, ${rejects.length} without a usable anchor` : "";
    const isFull = count + (scope.mirror ? 1 : 0) >= pageSize;
    return `${count}${isFull ? " or more" : ""} ${where}${unusable}`;
  }
  return `no ${where}`;
}

export async function pageOf(answer: Answer, connection: Connection, scope: Scope): Promise<Page> {
  const entries: Entry[] = [];
  const rejects: string[] = [];
  for (const bytes of answer.entries) {
    const found = decodeFound(bytes, scope);
    if (isMirrorBase(scope, found.dn)) continue;
    if (found.unfinished) await finishRanges(connection, scope, found);
    const anchor = anchorOf(found);
    if (anchor) entries.push(entryOf(found, anchor, scope));
    else rejects.push(whyUnusable(found, scope));
  }
  return { type: scope.type, entries, rejects };
}

function whyUnusable({ dn, anchors }: Found, { anchor }: Scope): string {
  return anchors.length === 0
    ? `${dn} has no ${anchor.description}, which is its anchor, or \`bindDn\` may not read it.`
    : `${dn} has ${anchors.length} values of ${anchor.description}, but an anchor must have one.`;
}
