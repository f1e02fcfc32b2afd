import { ObjectError } from "../../../model/errors.ts";
import { and, equal } from "../../../model/filter.ts";
import { FOR_GOOD, LOCK, LOCK_FLAGS, lockOfFlag, VALIDITY } from "../../../model/locks.ts";
import type { Attributes } from "../../../model/values.ts";
import type { Mirror } from "../../mirrors.ts";
import type { Connection } from "../connection.ts";
import type { Modification } from "../protocol.ts";
import type { Scope } from "../scope.ts";
import type { Server } from "../server.ts";
import type { Vocabulary } from "../vocabulary.ts";

/** How a server holds the lock that a mirror copies: as it travels, in a flag, or not at all. */
export type Locking =
  { readonly by: "policy" | "nothing" } | { readonly by: "flag"; readonly flag: string };

const LOCKS_OUT = and(equal("objectClass", "pwdPolicy"), equal("pwdLockout", "TRUE"));
const NO_WAY =
  "It is locked in its source, and this server has no lock that Rejoin knows. In OpenLDAP, add the " +
  "ppolicy overlay. Or lock it with a flow, and `omit` pwdAccountLockedTime.";
const NO_POLICY =
  "It is locked in its source, and this server would ignore the lock, as it shows no password " +
  "policy with `pwdLockout: TRUE`. Add one, or if one is out of sight, export pwdAccountLockedTime by name.";

/** Has the server's lock and times of validity read. A lock that the rules name is theirs to handle. */
export function mirrorLocks(
  vocabulary: Vocabulary,
  mirror: Mirror,
  named: ReadonlyMap<string, string>,
  { schema }: Server,
): Locking | undefined {
  for (const name of VALIDITY) {
    if (mirror.copies(name) && schema.attribute(name)) vocabulary.name(name, name);
  }
  if (!mirror.copies(LOCK) || named.has(LOCK)) return undefined;
  // A flag that was only added to the schema, as for an earlier migration, locks nothing.
  const flag = LOCK_FLAGS.find((name) => schema.attribute(name)?.isOperational);
  if (flag) {
    vocabulary.name(LOCK, flag, { attribute: flag, decode: lockOfFlag });
    return { by: "flag", flag };
  }
  if (!schema.attribute(LOCK)) return { by: "nothing" };
  vocabulary.name(LOCK, LOCK);
  return { by: "policy" };
}

/** The same values, with a lock in the server's own form. */
export function withOwnLock(set: Attributes, { locking }: Scope): Attributes {
  if (locking?.by !== "flag" || !set[LOCK]) return set;
  const { [LOCK]: lock, ...others } = set;
  return { ...others, [locking.flag]: lock.length > 0 ? ["true"] : [] };
}

/**
 * Along with a new password, OpenLDAP deletes the lock unless the write does, and fails if the write
 * has only replaced it. This follows that replacement, and works whether or not there was a lock.
 */
export function unlockingWithPassword(
  set: Attributes,
  { locking, secrets }: Scope,
): Modification[] {
  const unlocks = locking?.by === "policy" && set[LOCK]?.length === 0;
  if (!unlocks || !secrets.some((name) => set[name])) return [];
  return [
    [LOCK, [FOR_GOOD], "add"],
    [LOCK, [], "delete"],
  ];
}

/** Keeps a locked account from a server on which it would be usable. It asks once in a batch. */
export class LockGuard {
  readonly #connection: Connection;
  readonly #server: Server;
  readonly #scope: Scope;
  #hasPolicy?: Promise<boolean>;

  constructor(connection: Connection, server: Server, scope: Scope) {
    this.#connection = connection;
    this.#server = server;
    this.#scope = scope;
  }

  /** Throws `ObjectError`. */
  async requireEffect(): Promise<void> {
    const by = this.#scope.locking?.by;
    if (by === "nothing") throw new ObjectError(NO_WAY);
    if (by !== "policy") return;
    this.#hasPolicy ??= this.#findPolicy();
    if (!(await this.#hasPolicy)) throw new ObjectError(NO_POLICY);
  }

  async #findPolicy(): Promise<boolean> {
    for (const dn of this.#server.namingContexts) {
      const search = { dn, filter: LOCKS_OUT, attributes: ["1.1"] };
      const { entries } = await this.#connection.send({ type: "search", scope: "sub", ...search });
      if (entries.length > 0) return true;
    }
    return false;
  }
}
