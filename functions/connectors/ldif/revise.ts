import type { Change, Outcome } from "../../model/change.ts";
import { checkDn, dnKey, isWithin, type Rdn, splitDn } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Attributes, fold, type Value } from "../../model/values.ts";
import { done, type Modify, outcomesOf, type Revision, replacementsOf } from "../file/format.ts";
import type { Lines } from "../file/lines.ts";
import { inWaves } from "../mirrors.ts";
import { type Draft, formatEntry, replaceAttributes } from "./entry-text.ts";
import { requireParent } from "./parents.ts";
import type { LdifRecord } from "./records.ts";
import {
  anchorOf,
  attributesOf,
  isInScope,
  type Lookup,
  lookupAfter,
  lookupIn,
  type Scope,
} from "./scope.ts";
import { surveyFile } from "./survey.ts";
import { Tree } from "./tree.ts";

interface Batch {
  readonly scope: Scope;
  readonly tree: Tree;
  /** The anchors that this batch has given out. */
  readonly given: Set<string>;
}

export async function revise(
  lines: Lines,
  scope: Scope,
  changes: readonly Change[],
): Promise<Revision> {
  const tree = new Tree(await surveyFile(lines, scope, changes));
  const batch: Batch = { scope, tree, given: new Set() };
  const outcomes = outcomesOf(inWaves(scope, changes).flat(), (change) => apply(batch, change));
  return { edits: tree.edits(), outcomes };
}

function apply(batch: Batch, change: Change): Outcome {
  if (change.type === "add") return add(batch, change.dn ?? "", change.set);
  const { draft, record } = onlyEntry(batch, change.anchor);
  if (change.type === "modify") return modify(batch, draft, record, change);
  if (change.type === "rename") return rename(batch, draft, record, change.anchor, change.newDn);
  batch.tree.delete(draft);
  return done(change.anchor);
}

function add(batch: Batch, dn: string, sent: Attributes): Outcome {
  const { scope, tree } = batch;
  const refusal = refuseTakenName(batch, dn);
  if (refusal) return refusal;
  const own = scope.mirror && sent.objectclass?.length ? [] : scope.classes;
  const set = { objectclass: own, ...sent };
  set.objectclass = distinct([...own, ...(sent.objectclass ?? [])]);
  if (set.objectclass.length === 0) throw new ObjectError(`${dn} would have no objectClass.`);
  const values = lookupAfter([], set);
  Object.assign(set, namingValues(values, [], splitDn(dn).rdn));
  const lines = formatEntry(set, values, scope);
  const anchor = anchorFor(batch, dn, values);
  requireParent(tree, dn, scope);
  tree.add(dn, lines, true);
  batch.given.add(anchor);
  const shown = Object.keys(scope.mirror ? set : sent);
  return done(anchor, sent, attributesOf(values, shown));
}

function modify(batch: Batch, draft: Draft, { fields }: LdifRecord, change: Modify): Outcome {
  const { dn } = draft;
  const set = replacementsOf(change, lookupIn(fields));
  const values = lookupAfter(fields, set);
  for (const { attribute, value } of splitDn(dn).rdn) {
    const name = attribute.toLowerCase();
    if (name in set && !values(name).some((kept) => fold(kept) === fold(value))) {
      throw new ObjectError(`${attribute} names ${dn}, so only a rename can change it.`);
    }
  }
  const names = Object.keys(set);
  const edits = replaceAttributes(fields, names, values, batch.scope);
  const anchor = anchorFor(batch, dn, values, change.anchor);
  draft.edits = edits;
  batch.given.add(anchor);
  return done(anchor, set, attributesOf(values, names));
}

function rename(batch: Batch, draft: Draft, record: LdifRecord, was: string, dn: string): Outcome {
  const { scope, tree } = batch;
  if (dnKey(dn) !== dnKey(draft.dn)) {
    if (!scope.mirror) tree.requireLeaf(draft);
    if (isWithin(dn, draft.dn)) throw new ObjectError(`${draft.dn} cannot move under itself.`);
    const refusal = refuseTakenName(batch, dn);
    if (refusal) return refusal;
  }
  const subtree = scope.mirror ? tree.subtreeOf(draft) : [draft];
  const set = namingValues(lookupIn(record.fields), splitDn(draft.dn).rdn, splitDn(dn).rdn);
  const values = lookupAfter(record.fields, set);
  const edits = replaceAttributes(record.fields, Object.keys(set), values, scope);
  const anchor = anchorFor(batch, dn, values, was);
  if (dnKey(splitDn(dn).parent) !== dnKey(splitDn(draft.dn).parent)) requireParent(tree, dn, scope);
  tree.move(subtree, draft, dn);
  draft.edits = edits;
  batch.given.add(anchor);
  return done(anchor);
}

/** The anchor by which a read would find the entry. Throws `ObjectError` if none would. */
function anchorFor(
  { scope, tree, given }: Batch,
  dn: string,
  values: Lookup,
  was?: string,
): string {
  checkDn(dn);
  if (!isInScope(dn, values, scope)) {
    const kind = scope.classes[0] ? `a ${scope.classes[0]}` : "an entry";
    const matching = scope.filter ? " that matches the `filter`" : "";
    throw new ObjectError(`${dn} would not be ${kind} under ${scope.base}${matching}.`);
  }
  const anchor = anchorOf(dn, values, scope);
  if (anchor !== was && (tree.withAnchor(anchor).length > 0 || given.has(anchor))) {
    throw new ObjectError(`${scope.location} already has an entry with the anchor ${anchor}.`);
  }
  return anchor;
}

function refuseTakenName({ tree, scope }: Batch, dn: string): Outcome | undefined {
  const holder = tree.holderOf(dnKey(dn));
  if (!holder) return undefined;
  const message = `${scope.location} already has an entry named ${dn}.`;
  return { status: "refused", message, ...(!holder.isInScope && { nameTakenOutOfScope: true }) };
}

function onlyEntry({ tree, scope }: Batch, anchor: string): { draft: Draft; record: LdifRecord } {
  const [draft, twin] = tree.withAnchor(anchor);
  const record = draft?.record;
  if (!record) throw new ObjectError(`${scope.location} has no entry with the anchor ${anchor}.`);
  if (!twin?.record) return { draft, record };
  throw new ObjectError(
    `${scope.location} has the anchor ${anchor} on lines ${record.dn.line} and ${twin.record.dn.line}. Remove one entry.`,
  );
}

/** The attributes of the new RDN. One that only the old RDN has stays, as its class may need it. */
function namingValues(values: Lookup, old: Rdn, next: Rdn): Attributes {
  const set: Record<string, readonly Value[]> = {};
  for (const { attribute, value } of next) {
    const name = attribute.toLowerCase();
    const gone = old.find((part) => part.attribute.toLowerCase() === name)?.value ?? "";
    set[name] = distinct([...values(name).filter((kept) => fold(kept) !== fold(gone)), value]);
  }
  return set;
}

function distinct(values: readonly Value[]): Value[] {
  if (values.length < 2) return [...values];
  const keys = values.map(fold);
  return values.filter((value, index) => keys.indexOf(fold(value)) === index);
}
