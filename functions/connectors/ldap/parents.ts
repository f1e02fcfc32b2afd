import { dnKey, splitDn } from "../../model/dn.ts";
import { ObjectError } from "../../model/errors.ts";
import { containerAt, missingParent } from "../containers.ts";
import type { Connection } from "./connection.ts";
import { describeResult, RESULT } from "./protocol.ts";
import type { Schema } from "./schema.ts";
import type { Scope } from "./scope.ts";
import { exists } from "./search.ts";

/** The containers that one batch of writes needs. Each is seen to once, however many wait for it. */
export class Parents {
  readonly #connection: Connection;
  readonly #schema: Schema;
  readonly #scope: Scope;
  readonly #required = new Map<string, Promise<void>>();

  constructor(connection: Connection, schema: Schema, scope: Scope) {
    this.#connection = connection;
    this.#schema = schema;
    this.#scope = scope;
  }

  /** Makes the parent of `dn` if it is missing and may be made. Otherwise throws `ObjectError`. */
  requireFor(dn: string): Promise<void> {
    const { parent } = splitDn(dn);
    const required = this.#required.get(dnKey(parent)) ?? this.#require(parent);
    this.#required.set(dnKey(parent), required);
    return required;
  }

  async #require(dn: string): Promise<void> {
    const { base, createsParents } = this.#scope;
    if (await exists(this.#connection, dn)) return;
    if (!createsParents) throw missingParent(dn, this.#scope);
    if (dnKey(dn) === dnKey(splitDn(base).parent)) {
      throw new ObjectError(
        `The parent ${dn} is missing, and \`createParents\` makes nothing above the \`base\`. Create it.`,
      );
    }
    const attributes = Object.entries(containerAt(dn, (name) => this.#schema.hasClass(name)));
    await this.requireFor(dn);
    const answer = await this.#connection.send({ type: "add", dn, attributes });
    // Another writer may have been quicker.
    if (answer.code === RESULT.success || answer.code === RESULT.entryAlreadyExists) return;
    throw new ObjectError(
      `The parent ${dn} is missing and cannot be made: ${describeResult(answer)}`,
    );
  }
}

/** The base is not there yet, and the first write can make it. Until then it holds nothing. */
export async function awaitsBase(connection: Connection, scope: Scope): Promise<boolean> {
  if (!scope.createsParents || (await exists(connection, scope.base))) return false;
  const { parent } = splitDn(scope.base);
  return parent !== "" && exists(connection, parent);
}
