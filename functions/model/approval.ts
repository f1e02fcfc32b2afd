import type { Value } from "./values.ts";

/** Who must agree to a change, and how long they have. */
export interface Policy {
  /** Logins. One that ends in `*` stands for any that starts so. */
  readonly by: readonly string[];
  readonly need: "any" | "all";
  readonly seconds: number;
}

/** An attribute's change that waits for approval, or was refused it. */
export interface Wait {
  readonly policies: readonly Policy[];
  /** A digest of the values before the change, a return to which needs no approval. */
  readonly base?: string;
  /** Another change has come since, so the rules cannot be asked about this one again. */
  readonly older?: true;
  /** Approvers have been asked, and have yet to answer. */
  readonly open?: true;
}

/** One question: may this attribute have these values? An add or delete is asked under `fact.event`. */
export interface Ask {
  readonly name: string;
  readonly values: readonly Value[];
  /** Differs whenever what would be applied does. */
  readonly digest: string;
  readonly policies: readonly Policy[];
  readonly answer?: "granted" | "refused";
}

/** What has been answered for one object or identity, and the inbox item that asks for the rest. */
export interface Consents {
  readonly answers: Readonly<Record<string, Required<Pick<Ask, "digest" | "answer">>>>;
  readonly item?: string;
}
