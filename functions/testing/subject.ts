import type { Connector } from "../connectors/contract.ts";
import type { Attributes } from "../model/values.ts";

/** The suite's own names for attributes. */
export type Role = "uid" | "cn" | "sn" | "title" | "mail";

/** Plain ASCII, unless the subject cannot create. */
interface Stranger {
  readonly uid: string;
  readonly cn: string;
  readonly sn: string;
  readonly description: string;
}

/** What a subject may have to do without. `pages`: that its system's pages show in a read. */
export type Ability = "create" | "update" | "delete" | "description" | "pages";

/**
 * A connector over a system that holds nobody yet, made afresh for every test.
 *
 * Its rules name the attributes `uid`, `cn`, `sn`, `title` and `mail`, and do not name
 * `description`. `uid` is unique, and `mail` takes several values. Where there are DNs, the class
 * is inetOrgPerson and the RDN is `uid`.
 */
export interface Subject {
  /** The suite closes it. */
  readonly connector: Connector;
  /** `person` if unset. */
  readonly type?: string;
  /** The DN that people go under. Absent where objects have no DN. */
  readonly base?: string;
  /** In lower case, the attributes that stand for the suite's. Those left out are not used. */
  readonly names?: Partial<Record<Role, string>>;
  /** What else every new object needs. */
  readonly constants?: Attributes;
  readonly lacks?: readonly Ability[];
  /** Its `lookUp` also finds what is in scope, and does not leave that to the next read. */
  readonly looksUpUnread?: boolean;
  /** More people than one page holds; 2,500 if unset. */
  readonly many?: number;
  /** Adds a person without the connector. */
  plant(person: Stranger): unknown;
  /** Reads without the connector. */
  descriptionOf(uid: string): unknown;
  tearDown?(): unknown;
}
