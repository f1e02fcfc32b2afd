import { likelyMeant } from "../../config/nearest.ts";
import type { Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { activeDirectoryReading } from "./active-directory.ts";
import { type Field, Fields, typeNameOf } from "./fields.ts";
import { copiedField } from "./mirror-fields.ts";
import type { Reading } from "./reading.ts";
import type { AttributeType } from "./schema.ts";
import type { Server } from "./server.ts";

/**
 * Checks the names that a space uses against the schema, and gathers its fields. A server ignores a
 * name that it does not know, so a typo would read as "no value".
 */
export class Vocabulary {
  readonly fields: Fields;
  readonly #spaceId: string;
  readonly #url: string;
  readonly #server: Server;

  constructor({ id, mirror }: Space, url: string, server: Server) {
    this.fields = new Fields(mirror && ((name) => copiedField(mirror, server.schema, name)));
    this.#spaceId = id;
    this.#url = url;
    this.#server = server;
  }

  requireClass(name: string): void {
    const { schema } = this.#server;
    if (!schema.hasClass(name)) throw this.#unknown("object class", name, schema.classNames());
  }

  typeOf(spelling: string): AttributeType {
    const { schema } = this.#server;
    const type = schema.attribute(typeNameOf(spelling));
    if (!type) throw this.#unknown("attribute", typeNameOf(spelling), schema.attributeNames());
    return type;
  }

  /** An attribute that reads ask for. */
  add(spelling: string): { field: Field; reading?: Reading } {
    const name = spelling.toLowerCase();
    const reading = this.#server.isActiveDirectory ? activeDirectoryReading(name) : undefined;
    const stored = reading?.attribute ?? spelling;
    return { field: this.fields.add(this.typeOf(stored), stored, reading?.binary), reading };
  }

  /** Adds those that the server has. */
  addKnown(names: readonly string[]): Field[] {
    const known = names.filter((name) => this.#server.schema.attribute(name));
    return known.map((name) => this.add(name).field);
  }

  /** An attribute that entries show under `key`, in its usual reading unless one is `given`. */
  name(key: string, spelling: string, given?: Reading): void {
    const { field, reading = given } = this.add(spelling);
    if (!field.keys.includes(key)) field.keys.push(key);
    if (reading) field.readings.set(key, reading);
  }

  #unknown(kind: string, name: string, known: string[]): RejoinError {
    const problem = `${this.#spaceId} names the ${kind} "${name}", which ${this.#url} does not have.`;
    const meant = likelyMeant(name, known);
    const advice = meant ? `Did you mean "${meant}"?` : "Remove it, or extend the server's schema.";
    return new RejoinError(`${problem} ${advice}`);
  }
}
