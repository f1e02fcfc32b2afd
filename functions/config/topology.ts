import type { Attributes, Value } from "../model/values.ts";
import type { CsvSettings } from "./kinds/csv.ts";
import type { LdapSettings } from "./kinds/ldap.ts";
import type { LdifSettings } from "./kinds/ldif.ts";

/** The topology file, checked and compiled. Attribute names are in lower case unless said otherwise. */
export interface Topology {
  readonly name: string;
  /** Changes when the file's meaning does. No secret goes into this or any other digest. */
  readonly digest: string;
  readonly types: ReadonlyMap<string, IdentityType>;
  /** In file order. */
  readonly connectors: readonly ConnectorPlan[];
  /** In file order. */
  readonly spaces: readonly Space[];
}

export interface IdentityType {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, MetaverseAttribute>;
  /** In file order. */
  readonly spaces: readonly Space[];
  /** Covers precedence, references and the metaverse side of every join rule. */
  readonly digest: string;
}

export interface MetaverseAttribute {
  /** As the file first spells it. */
  readonly spelling: string;
  /** Every connector that has this type, best first: those listed, then the rest in file order. */
  readonly precedence: readonly string[];
  /** The types that it may point to; empty unless it is a reference. */
  readonly refersTo: readonly string[];
}

export type ConnectorSettings = CsvSettings | LdifSettings | LdapSettings;

export interface ConnectorPlan<Settings extends ConnectorSettings = ConnectorSettings> {
  readonly name: string;
  /** With the environment filled in and local paths made absolute. */
  readonly settings: Settings;
  readonly spaces: readonly Space[];
  /** Covers all that decides what a read returns. */
  readonly readDigest: string;
  /** Absent where the home is to choose. */
  readonly pollSeconds?: number;
  readonly secretKey?: string;
}

/** The objects of one metaverse type in one connector, and the rules for them. */
export interface Space {
  /** `connector/objectType` */
  readonly id: string;
  readonly connector: string;
  /** Its key under `objects`, by which the connector knows it. */
  readonly objectType: string;
  /** Those attributes that hold secrets, of which only digests leave the connector. */
  readonly secrets: readonly string[];
  /** It imports an attribute whose latest change wins, so entries should say when they changed. */
  readonly timed: boolean;
  readonly mirror?: { readonly base: string; copies(attribute: string): boolean };
  readonly type: string;
  /** What a reference to one of these objects holds. */
  readonly namedBy: "dn" | "anchor";
  /** The attribute that `anchor` names, if it is set. */
  readonly anchor?: string;
  /** Some reference may point to its type. */
  readonly referenced: boolean;
  /** Every write replaces a whole file, so writes come few and large, one at a time. */
  readonly wholeFile: boolean;
  /** The connector attributes that the rules name, each with the file's first spelling of it. */
  readonly attributes: ReadonlyMap<string, string>;
  readonly project: boolean;
  readonly join: readonly JoinRule[];
  readonly imports: readonly Flow[];
  readonly exports: readonly Flow[];
  readonly provision?: Provision;
  readonly deprovision: "delete" | "disable" | "keep";
  /** The values that disable an account; empty unless `deprovision` is `disable`. */
  readonly disabled: Attributes;
  /** Covers how objects are indexed, joined and imported. */
  readonly inboundDigest: string;
  /** Covers which identities get an account, and what is written to it. */
  readonly outboundDigest: string;
}

export interface JoinRule {
  /** Such as `mail = Email`, in the file's spelling. */
  readonly label: string;
  /** In order of metaverse attribute. */
  readonly pairs: readonly { readonly metaverse: string; readonly connector: string }[];
}

export interface Formula {
  /** The attributes that it reads. */
  readonly inputs: readonly string[];
  /** Distinct, non-empty values, with any default applied. Throws `ObjectError`. */
  evaluate(attributes: Attributes): readonly Value[];
}

export interface Flow extends Formula {
  readonly to: string;
  /** Also true where `unique` is, and for an exported anchor. */
  readonly once: boolean;
  readonly unique: boolean;
  /** The types that it may point to; empty unless it copies a reference, and then it has one input. */
  readonly refersTo: readonly string[];
}

export interface Provision {
  readonly reverseJoin: "auxiliary" | "transient";
  readonly createsParents?: boolean;
  /** Absent where objects have no DN. */
  readonly naming?: {
    /** An exported attribute. */
    readonly rdn: string;
    readonly base: string;
    readonly parent?: Formula;
  };
}
