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
  const survey: Survey = {
    records: new Map(),
    kept: [],
    holders: new Map(),
    children: new Map(),
    preamble: ["version: 1", ""],
  };
  for (const change of changes) ask(survey, change, scope);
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

/** Enters the anchors and DNs that a change needs to know about. */
function ask({ records, holders }: Survey, change: Change, { anchor = "entryuuid" }: Scope): void {
  if ("anchor" in change) records.set(change.anchor, []);
  if ("set" in change) for (const value of change.set[anchor] ?? []) records.set(value, []);
  const dn = change.type === "rename" ? change.newDn : change.type === "add" && change.dn;
  if (!dn) return;
  let key = dnKey(dn);
  if (key.includes(`${anchor}=`)) {
    for (const { attribute, value } of unlessFaulty(() => splitDn(dn).rdn) ?? []) {
      if (attribute.toLowerCase() === anchor) records.set(value, []);
    }
  }
  for (; key !== "" && !holders.has(key); key = keyOfParent(key)) holders.set(key, undefined);
}
