import { checkDn, dnKey, isWithin } from "../../../model/dn.ts";
import { ObjectError, unlessFaulty } from "../../../model/errors.ts";
import type { Page } from "../../contract.ts";
import { placeOf } from "../../file/lines.ts";
import { readValue, textField } from "../fields.ts";
import { pageOf } from "../read.ts";
import type { LdifRecord } from "../records.ts";
import { isRead, type Scope } from "../scope.ts";
import type { ChangeRecord, Modification, NewName } from "./change-records.ts";
import { EditedEntry } from "./edited-entry.ts";
import { type Held, HeldTree } from "./held-tree.ts";
import {
  deleteEntry,
  newDnOf,
  noSuchEntry,
  renameEntry,
  requireKnownControls,
} from "./operations.ts";

/** Applies change records as a directory would, to the entries that they touch. */
export class Replay {
  readonly #location: string;
  readonly #scopes: readonly Scope[];
  readonly #tree = new HeldTree();
  /** The first names of entries that have moved, which newcomers must not be anchored by. */
  readonly #vacated = new Set<string>();
  readonly #failures: { readonly type?: string; readonly message: string }[] = [];
  #count = 0;

  constructor(location: string, scopes: readonly Scope[]) {
    this.#location = location;
    this.#scopes = scopes;
  }

  /** Takes in an entry of the snapshot, unless another one there has its name. */
  hold(dn: string, record: LdifRecord, location: string): boolean {
    if (this.#tree.at(dn)) return false;
    // A copy, since a slice of text would keep its whole chunk of the file in memory.
    const [name, fields] = structuredClone([dn, record.fields] as const);
    const place = { location, line: record.dn.line };
    this.#tree.add({
      dn: name,
      firstName: dnKey(name),
      attributes: new EditedEntry(fields),
      place,
    });
    return true;
  }

  apply(records: readonly ChangeRecord[]): void {
    for (const record of records) {
      this.#count++;
      this.#attempt(record, "the record is left out", () => this.#apply(record));
    }
  }

  /** The entries that are held, and the records that did not apply. One page for each scope. */
  pages(): Page[] {
    const entries = this.#tree.all().map(({ dn, firstName, attributes, place }) => ({
      dn: { ...textField("dn", dn), line: place.line },
      fields: attributes.fields,
      firstName,
      location: place.location,
    }));
    return this.#scopes.map((scope) => {
      const page = pageOf(entries, scope);
      const failures = this.#failures.filter(({ type }) => type === scope.type);
      return { ...page, rejects: failures.map(({ message }) => message).concat(page.rejects) };
    });
  }

  #apply(record: ChangeRecord): void {
    const dn = readValue(record.dn);
    checkDn(dn);
    requireKnownControls(record);
    if (record.type === "add") this.#add(dn, new EditedEntry(record.fields), record);
    else if (record.type === "modify") this.#modify(dn, record.modifications, record);
    else if (record.type === "rename") this.#rename(dn, record);
    else deleteEntry(this.#tree, dn, record);
  }

  #add(dn: string, attributes: EditedEntry, record: ChangeRecord): void {
    if (this.#tree.at(dn)) throw new ObjectError("the entry exists already");
    const key = dnKey(dn);
    const firstName = this.#vacated.has(key) ? `${key};${this.#count}` : key;
    this.#tree.add({ dn, firstName, attributes, place: this.#placeOf(record) });
  }

  #modify(dn: string, modifications: readonly Modification[], record: ChangeRecord): void {
    const entry = this.#tree.at(dn);
    if (!entry) throw noSuchEntry();
    entry.place = this.#placeOf(record);
    for (const modification of modifications) {
      // A snapshot often lacks attributes that the log has, such as operational ones.
      if (!this.#scopes.some((scope) => isRead(modification.name, scope))) continue;
      this.#attempt(record, "a part of the record is left out", () =>
        entry.attributes.modify(modification),
      );
    }
  }

  #rename(dn: string, record: ChangeRecord & NewName): void {
    for (const { firstName } of renameEntry(this.#tree, dn, record)) this.#vacated.add(firstName);
  }

  #placeOf({ dn }: ChangeRecord): Held["place"] {
    return { location: this.#location, line: dn.line };
  }

  #attempt(record: ChangeRecord, consequence: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof ObjectError)) throw error;
      const cause = error.message.replace(/\.$/, "");
      const message = `${placeOf(this.#location, record.dn.line)}: ${consequence}, since ${cause}.`;
      this.#failures.push({ type: this.#scopeOf(record)?.type, message });
    }
  }

  /** A log may cover more of a directory than is read, and a failure out there concerns nobody. */
  #scopeOf(record: ChangeRecord): Scope | undefined {
    const names = unlessFaulty(() => {
      const dn = readValue(record.dn);
      checkDn(dn);
      return record.type === "rename" ? [dn, newDnOf(record)] : [dn];
    });
    const meets = (dn: string, base: string) =>
      isWithin(dn, base) || (isWithin(base, dn) && record.type !== "modify");
    return this.#scopes.find(({ base }) => names?.some((dn) => meets(dn, base)) ?? true);
  }
}
