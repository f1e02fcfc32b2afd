import pMap from "p-map";
import type { Change, Outcome } from "../../model/change.ts";
import { lengthOf } from "../file/lines.ts";
import { inWaves, type Numbered } from "../mirrors.ts";
import { addWithPassword } from "./accounts/first-password.ts";
import { LockGuard } from "./accounts/locks.ts";
import { PasswordHook } from "./accounts/password-hook.ts";
import { MOST_IN_FLIGHT } from "./connection.ts";
import type { Link } from "./link.ts";
import { Parents } from "./parents.ts";
import type { Scope } from "./scope.ts";
import { outcomeOf, type Target, writeChange } from "./write.ts";

/** Each waits for the hook, which may well be a small service. */
const PASSWORDS_IN_FLIGHT = 8;
/** In characters. The lowest limit that a server has by default is the 2 MiB of 389 DS. */
const LARGE = 1_000_000;
const TOO_LARGE =
  "The change is large, so check the server's limit on a request: " +
  "sockbuf_max_incoming_auth in OpenLDAP, nsslapd-maxbersize in 389 DS.";

export async function writeBatch(
  link: Link,
  scope: Scope,
  changes: readonly Change[],
): Promise<Outcome[]> {
  const { connection, server } = link;
  const parents = new Parents(connection, server.schema, scope);
  const locks = new LockGuard(connection, server, scope);
  const target = { connection, server, scope, parents, locks };
  const outcomes = new Array<Outcome>(changes.length);
  const { passwordHook } = link.settings;
  const issuer =
    scope.firstPassword && passwordHook
      ? { ...scope.firstPassword, hook: new PasswordHook(passwordHook) }
      : undefined;
  for (const wave of inWaves(scope, changes)) {
    const large: Numbered[] = [];
    const write = async ([index, change]: Numbered) => {
      if (issuer && change.type === "add") {
        outcomes[index] = await addWithPassword(target, change, issuer);
      } else if (sizeOf(change) > LARGE) large.push([index, change]);
      else outcomes[index] = await writeChange(target, change);
    };
    const delivers = issuer && wave.some(([, { type }]) => type === "add");
    await pMap(wave, write, { concurrency: delivers ? PASSWORDS_IN_FLIGHT : MOST_IN_FLIGHT });
    for (const [index, change] of large) outcomes[index] = await writeAlone(link, target, change);
  }
  return outcomes;
}

/** A server drops the connection over a request that is too large, and all else that is on it. */
function writeAlone(link: Link, target: Target, change: Change): Promise<Outcome> {
  return link
    .apart(async (connection) => {
      const outcome = await writeChange({ ...target, connection }, change);
      if (outcome.status !== "unknown") return outcome;
      return { ...outcome, message: `${outcome.message} ${TOO_LARGE}` };
    })
    .catch(outcomeOf);
}

function sizeOf(change: Change): number {
  let size = 0;
  if ("set" in change) for (const values of Object.values(change.set)) size += lengthOf(values);
  if (change.type === "modify") {
    for (const { add, remove } of Object.values(change.edits ?? {})) {
      size += lengthOf(add) + lengthOf(remove);
    }
  }
  return size;
}
