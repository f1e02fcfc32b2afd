import type { Limits } from "../model/hazard.ts";
import type { Attributes } from "../model/values.ts";
import type { CsvSettings } from "./kinds/csv.ts";
import type { FixedWidthSettings } from "./kinds/fixed-width.ts";
import type { JsonlSettings } from "./kinds/jsonl.ts";
import type { LdapSettings } from "./kinds/ldap.ts";
import type { LdifSettings } from "./kinds/ldif.ts";
import type { ModuleSettings } from "./kinds/module.ts";
import type { NameValueSettings } from "./kinds/name-value.ts";
import type { ScimSettings } from "./kinds/scim.ts";
import type { SqlSettings } from "./kinds/sql.ts";
import type { XlsxSettings } from "./kinds/xlsx.ts";
import type { Condition, Direction, Formula, JoinRule } from "./rules.ts";
import type { AnnounceSettings } from "./schema/announce.ts";
import type { ConsoleSettings } from "./schema/console.ts";

/** The topology file, checked and compiled. Attribute names are in lower case unless said otherwise. */
export interface Topology {
  readonly name: string;
  /** Changes when the file's meaning does. No secret goes into this or any other digest. */
  readonly digest: string;
  /** How long the journal is kept. */
  readonly journalSeconds: number;
  readonly announce?: AnnounceSettings;
  readonly console?: ConsoleSettings;
  readonly types: ReadonlyMap<string, IdentityType>;
  /** In file order. */
  readonly connectors: readonly ConnectorPlan[];
  /** In file order, and then the computed ones, which belong to no connector. */
  readonly spaces: readonly Space[];
  /** The file as plain data, in which every scalar is text and no `${NAME}` is filled in. */
  asTyped(): unknown;
}

export interface IdentityType {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, MetaverseAttribute>;
  /** In a mirrored type, how every attribute that the file does not name is treated. */
  readonly others?: MetaverseAttribute;
  /** In file order. */
  readonly spaces: readonly Space[];
  /** The computed spaces whose groups its identities fall into. */
  readonly groupedBy: readonly Space[];
  /** Present where entries have an owner. If no rule matches, the owner stays: at first the creator. */
  readonly owner?: readonly OwnerRule[];
  /** The facts that any formula reads from one of its identities. */
  readonly facts: readonly string[];
  /** Its attributes that references resolve `by`, on the way in or out. */
  readonly keys: readonly string[];
  /** Its attributes that other identities borrow. */
  readonly lent: readonly string[];
  /** Covers all of the above but the spaces' own rules, and the metaverse side of every join rule. */
  readonly digest: string;
}

interface OwnerRule {
  readonly slot: string;
  readonly when?: Condition;
  /** The file names no owner, so this source also takes over from one whose object is deleted. */
  readonly implied?: true;
}

export interface MetaverseAttribute {
  /** As the file first spells it. */
  readonly spelling: string;
  /** Every slot of this type, best first: those listed, then the rest in file order. */
  readonly precedence: readonly string[];
  /** The types that it may point to; empty unless it is a reference. */
  readonly refersTo: readonly string[];
  readonly authority: "ranked" | "merge" | "latest" | "owner";
  /** The slots that import it. */
  readonly sources: readonly string[];
  /** Those of them whose flow reads an attribute to which it is also exported, and not just once. */
  readonly twoWay: readonly string[];
  /** Those of them whose lack of a value beats the values of worse-ranked ones. */
  readonly emptyWins: readonly string[];
}

export type ConnectorSettings =
  | CsvSettings
  | XlsxSettings
  | JsonlSettings
  | FixedWidthSettings
  | NameValueSettings
  | LdifSettings
  | LdapSettings
  | SqlSettings
  | ScimSettings
  | ModuleSettings;

export interface ConnectorPlan<Settings extends ConnectorSettings = ConnectorSettings> {
  readonly name: string;
  /** With the environment filled in and local paths made absolute. */
  readonly settings: Settings;
  readonly spaces: readonly Space[];
  /** Covers all that decides what a read returns. */
  readonly readDigest: string;
  /** Absent where the home is to choose. */
  readonly pollSeconds?: number;
  /** The least time between scans, where scheduled runs are to rely on look-ups instead. */
  readonly scanSeconds?: number;
  /** The key for digests of secrets, or a reference to it. Present where a space has secrets. */
  readonly secretKey?: string;
}

/** One kind of object in one connector, and the rules for it. */
export interface Space {
  /** `connector/objectType` */
  readonly id: string;
  readonly connector: string;
  /** Its key under `objects`, by which the connector knows it. */
  readonly objectType: string;
  /** The metaverse type. */
  readonly type: string;
  /** The key of its links in an identity: the connector, or `id` for a further kind of account. */
  readonly slot: string;
  /** What a reference to one of these objects holds. */
  readonly namedBy: "dn" | "anchor";
  /** The attribute that `anchor` names, if it is set. Several are joined by `|`. */
  readonly anchor?: string;
  /** Some reference may point to its type, and this is the main kind of account for that. */
  readonly referenced: boolean;
  /** Every write replaces a whole file, so writes come few and large, one at a time. */
  readonly wholeFile: boolean;
  /** Its system takes only so many requests a second, so one worker writes, a few at a time. */
  readonly rateLimited?: true;
  /** The connector attributes that the rules name, each with the file's first spelling of it. */
  readonly attributes: ReadonlyMap<string, string>;
  /** Those of them that hold secrets, of which only digests leave the connector. */
  readonly secrets: readonly string[];
  /** It imports an attribute whose latest change wins, so entries should say when they changed. */
  readonly timed: boolean;
  readonly project: boolean;
  /** A delete here spreads as the owner's does, if the owner's own objects can be deprovisioned. */
  readonly spreadsDeletes: boolean;
  readonly join: readonly JoinRule[];
  readonly inbound: Direction;
  readonly outbound: Direction;
  readonly provision?: Provision;
  readonly deprovision: "delete" | "disable" | "keep";
  /** The values that disable an account; empty unless `deprovision` is `disable`. */
  readonly disabled: Attributes;
  /** The parent that disabled accounts are moved to. */
  readonly disabledUnder?: string;
  /** How long a disabled or kept account lasts before it is deleted. */
  readonly graceSeconds?: number;
  /** The limits that the file sets. */
  readonly brake: Limits;
  /** It has left the file, and only its objects remain. */
  readonly retired?: true;
  readonly mirror?: Mirror;
  readonly computed?: Grouping;
  /** Covers how objects are scoped, indexed, joined and imported. */
  readonly inboundDigest: string;
  /** Covers which identities get an account, and what is written to it. */
  readonly outboundDigest: string;
}

export interface Provision {
  readonly reverseJoin: "auxiliary" | "transient";
  /** Absent where objects have no DN, and in a mirror. */
  readonly naming?: Naming;
  /** The connector makes the containers that a new DN needs. */
  readonly createsParents: boolean;
}

export interface Naming {
  readonly base: string;
  /** The first that matches is used. `rdn` is an exported attribute. */
  readonly rules: readonly {
    readonly when?: Condition;
    readonly rdn: string;
    readonly parent?: Formula;
  }[];
}

export interface Mirror {
  readonly base: string;
  /** True unless it is omitted, secret or a password; also for one that a rule or filter names. */
  copies(attribute: string): boolean;
}

/** Its objects are groups with a `name`, and as `members` the ids of those who have that key. */
export interface Grouping {
  readonly of: string;
  readonly by: Formula;
  readonly when?: Condition;
  readonly dropsEmpty: boolean;
}
