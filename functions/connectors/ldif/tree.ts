import { dnKey, isWithin } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { type Edit, END } from "../file/edits.ts";
import { depthOf } from "../mirrors.ts";
import { appended, type Draft, editsInPlace } from "./entry-text.ts";
import { readValue } from "./fields.ts";
import { keyOfParent, rebased } from "./names.ts";
import type { LdifRecord } from "./records.ts";
import type { Holder, Survey } from "./survey.ts";

/** The entries that a batch touches, as it has left them so far. Parents stay before children. */
export class Tree {
  readonly #survey: Survey;
  readonly #drafts = new Set<Draft>();
  readonly #byRecord = new Map<LdifRecord, Draft>();

  constructor(survey: Survey) {
    this.#survey = survey;
    for (const record of survey.kept) {
      const draft: Draft = { record, dn: readValue(record.dn), edits: [], fate: "stays" };
      this.#byRecord.set(record, draft);
      this.#drafts.add(draft);
    }
  }

  withAnchor(anchor: string): Draft[] {
    const records = this.#survey.records.get(anchor) ?? [];
    return records.flatMap((record) => this.#byRecord.get(record) ?? []);
  }

  /** Known for the key of each DN that a change wants, and for those above them. */
  holderOf(key: string): Holder | undefined {
    return this.#survey.holders.get(key);
  }

  add(dn: string, lines: readonly string[], isInScope: boolean): void {
    const edits = [{ line: END, remove: 0, insert: lines }];
    this.#drafts.add({ dn, edits, fate: "goesLast" });
    this.#arrive(dn, { line: END, isInScope });
  }

  delete(draft: Draft): void {
    this.requireLeaf(draft);
    draft.fate = "deleted";
    this.#leave(draft.dn);
  }

  requireLeaf({ dn }: Draft): void {
    if (this.#childrenOf(dn) > 0) throw hasEntries(dn);
  }

  /** The entry and all that are under it. Throws `ObjectError` if some were not surveyed. */
  subtreeOf(top: Draft): Draft[] {
    if (this.#childrenOf(top.dn) === 0) return [top];
    const subtree = [...this.#drafts].filter(
      ({ dn, fate }) => fate !== "deleted" && isWithin(dn, top.dn),
    );
    const expected = subtree.reduce((sum, { dn }) => sum + this.#childrenOf(dn), 1);
    if (subtree.length !== expected) throw hasEntries(top.dn);
    return subtree;
  }

  /** Entries stay on their lines, unless their new parent comes later in the file. */
  move(subtree: readonly Draft[], top: Draft, newDn: string): void {
    const goesLast = (this.holderOf(keyOfParent(dnKey(newDn)))?.line ?? 0) > lineOf(top);
    const moves = subtree.map((draft) => ({ draft, to: rebased(draft.dn, top.dn, newDn) }));
    for (const { dn } of subtree) this.#leave(dn);
    for (const { draft, to } of moves) {
      draft.dn = to;
      if (goesLast) draft.fate = "goesLast";
      this.#arrive(to, { line: lineOf(draft), isInScope: true });
    }
  }

  edits(): Edit[] {
    const drafts = [...this.#drafts];
    const last = drafts
      .filter(({ fate }) => fate === "goesLast")
      .map((draft) => ({ draft, depth: depthOf(draft.dn) }))
      .sort((left, right) => left.depth - right.depth);
    const preamble = { line: END, remove: 0, insert: this.#survey.preamble };
    return drafts.flatMap(editsInPlace).concat(
      last.length > 0 ? [preamble] : [],
      last.map(({ draft }) => appended(draft)),
    );
  }

  #childrenOf(dn: string): number {
    return this.#survey.children.get(dnKey(dn)) ?? 0;
  }

  #arrive(dn: string, holder: Holder): void {
    this.#settle(dnKey(dn), holder);
  }

  #leave(dn: string): void {
    this.#settle(dnKey(dn), undefined);
  }

  #settle(key: string, holder: Holder | undefined): void {
    const { holders, children } = this.#survey;
    holders.set(key, holder);
    const parent = keyOfParent(key);
    children.set(parent, (children.get(parent) ?? 0) + (holder ? 1 : -1));
  }
}

function lineOf({ record, fate }: Draft): number {
  return record && fate === "stays" ? record.dn.line : END;
}

function hasEntries(dn: string): ObjectError {
  return new ObjectError(`${dn} has entries under it. Move them first.`);
}
