import type { LdapSettings } from "../../../config/kinds/ldap.ts";
import type { Filter } from "../../../model/filter.ts";
import type { Value } from "../../../model/values.ts";
import type { Connection } from "../connection.ts";
import type { Scope } from "../scope.ts";
import type { Server } from "../server.ts";

/** A signed-in connection to one server. It is kept from poll to poll, and serves one at a time. */
export interface Session {
  readonly connection: Connection;
  readonly server: Server;
  readonly scopes: readonly Scope[];
  readonly settings: LdapSettings;
}

/** What a log knows of one event. It may be to any entry, in scope or not, of any class. */
export interface Touch {
  /** The value of `server.anchor` as the server stores it: bytes for an `objectGUID`. */
  readonly id?: Value;
  /** Where the entry was after the event, or before it if it was deleted. Only a delete may lack it. */
  readonly dn?: string;
  /** Unset where the log cannot tell an add, a modify and a rename apart. */
  readonly kind?: "add" | "modify" | "rename" | "delete";
  /** Where a renamed entry was before. */
  readonly oldDn?: string;
  /** True spares the search for the children of an entry that may have been renamed. */
  readonly isLeaf?: boolean;
  /** It lies at or before the mark, so it says nothing certain of how things were at the mark. */
  readonly mayRepeat?: boolean;
}

export type Followed =
  | {
      readonly mark: string;
      /** As in `Searched`. Renamed parents are taken care of. */
      readonly sweep?: "now" | "regularly";
      readonly raced?: readonly string[];
      readonly limits?: readonly string[];
    }
  /** A clause that says what is wrong, such as "the change log has been trimmed past it". */
  | { readonly distrust: string };

/** A mechanism that works on one session. */
export interface Tracker {
  /** A clause for `check` that says why it works, such as "the server keeps a change log". */
  readonly why: string;
  /** A mark means something only where this is the same. Servers that share marks share it. */
  readonly identity: string;
  /** Attributes whose greatest value is an entry's stamp, where sweeps must look for changes. */
  readonly stamps?: readonly string[];
  /** A sweep fetches only the entries that match. */
  readonly heeded?: Filter;
  /** Marks the present. A mark is short, and does not depend on the scopes' bases or filters. */
  mark(): Promise<string>;
  /**
   * Tells `touch` of every event since the mark, oldest first. One that may be a repeat says so,
   * unless it has no `kind`. The mark may be any text, so it is checked.
   * Whatever was told is dropped if the answer is `distrust`.
   */
  since(mark: string, touch: (event: Touch) => void): Promise<Followed>;
  /** Sentences for `check` about what works badly. */
  warnings?(): Promise<string[]>;
}

/** One way to learn what changed. The netting, fetching and scoping are the same for all. */
export interface Mechanism {
  readonly name: string;
  /** `unusable` is a clause that says what the server or the account lacks. */
  open(session: Session): Promise<Tracker | { readonly unusable: string }>;
}
