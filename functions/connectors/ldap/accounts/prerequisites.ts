import { RejoinError } from "../../../model/errors.ts";
import { endpointOf, type ServerSettings } from "../endpoint.ts";
import type { Server } from "../server.ts";
import { areUsers } from "./stored-values.ts";

/** Throws unless accounts of these classes can be given a password here, and safely. */
export function requirePasswordsPossible(
  spaceId: string,
  classes: readonly string[],
  settings: ServerSettings,
  server: Server,
): void {
  const start = `${spaceId} has \`firstPassword\`, which`;
  if (!server.isActiveDirectory || !areUsers(classes)) {
    throw new RejoinError(`${start} is only for users in Active Directory. Remove it.`);
  }
  if (endpointOf(settings).security === "none") {
    throw new RejoinError(`${start} is set only over TLS. Use ldaps:// or \`startTls: true\`.`);
  }
}
