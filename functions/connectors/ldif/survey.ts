import type { Change } from "../../model/change.ts";
import { dnKey, splitDn } from "../../model/dn.ts";
import { unlessFaulty } from "../../model/errors.ts";
import type { Lines } from "../file/lines.ts";
import { readBlocks } from "./blocks.ts";
import { readValue } from "./fields.ts";
import { keyOfParent, keysAbove } from "./names.ts";
import { type LdifRecord, parseRecord } from "./records.ts";
import { anchorOf, isInScope, lookupIn, type Scope } from "./scope.ts";

/** The entry that has a DN. */
export interface Holder {
  readonly line: number;
  readonly isInScope: boolean;
}

/** What a batch of changes needs to know of the file. It grows with what the batch touches. */
export interface Survey {
  /** The entries in scope that hold each anchor that a change names or may give. */
  readonly records: Map<string, LdifRecord[]>;
  /** Those, and in a mirror all that are under an entry to be renamed. In file order. */
  readonly kept: LdifRecord[];
  /** By key, each DN that a change wants and each above those. */
  readonly holders: Map<string, Holder | undefined>;
  /** By key, how many entries are directly under a DN. */
  readonly children: Map<string, number>;
  /** What must come before a new entry at the end of the file. */
  preamble: readonly string[];
}

export async function surveyFile(
  lines: Lines,
  scope: Scope,
  changes: readonly Change[],
): Promise<Survey> {
  const wanted = changes.flatMap(wantedName).map(dnKey);
  const survey: Survey = {
    records: new Map(changes.flatMap((change) => anchorsIn(change, scope)).map((key) => [key, []])),
    kept: [],
    holders: new Map(wanted.concat(wanted.flatMap(keysAbove)).map((key) => [key, undefined])),
    children: new Map(),
    preamble: ["version: 1", ""],
  };
  const renames = scope.mirror ? changes.filter((change) => change.type === "rename") : [];
  const moving = new Set(renames.map(({ dn }) => dnKey(dn)));
  for await (const blocks of readBlocks(lines, scope.location)) {
    for (const block of blocks) {
      survey.preamble = block.closed ? [] : [""];
      const record = parseRecord(block, scope.location);
      if (record) unlessFaulty(() => note(survey, record, scope, moving));
    }
  }
  return survey;
}

function note(survey: Survey, record: LdifRecord, scope: Scope, moving: Set<string>): void {
  const { records, holders, children } = survey;
  const dn = readValue(record.dn);
  const key = dnKey(dn);
  const values = lookupIn(record.fields);
  const inScope = unlessFaulty(() => isInScope(dn, values, scope)) === true;
  children.set(keyOfParent(key), (children.get(keyOfParent(key)) ?? 0) + 1);
  if (holders.has(key)) holders.set(key, { line: record.dn.line, isInScope: inScope });

  const namesakes = inScope
    ? unlessFaulty(() => records.get(anchorOf(dn, values, scope)))
    : undefined;
  if (!namesakes && !(moving.size > 0 && keysAbove(key).some((above) => moving.has(above)))) return;
  // A copy, since a slice of text would keep its whole chunk of the file in memory.
  const copy = structuredClone(record);
  namesakes?.push(copy);
  survey.kept.push(copy);
}

function wantedName(change: Change): string[] {
  if (change.type === "rename") return [change.newDn];
  return change.type === "add" && change.dn ? [change.dn] : [];
}

function anchorsIn(change: Change, { anchor = "entryuuid" }: Scope): string[] {
  const leaves = wantedName(change).flatMap((dn) => unlessFaulty(() => splitDn(dn).rdn) ?? []);
  return [
    ...("anchor" in change ? [change.anchor] : []),
    ...("set" in change ? (change.set[anchor] ?? []) : []),
    ...leaves.filter((part) => part.attribute.toLowerCase() === anchor).map((part) => part.value),
  ];
}
