import { type Directory, openDirectory, type Server } from "./directory.ts";
import { inLab } from "./lab.ts";
import { secondsFor } from "./measure.ts";

/** What it costs just to put finished entries into a new server of this kind. */
export function timeLdapadd(server: Server, ldif: string): Promise<number> {
  return inLab(async (lab) => {
    const spare = await openDirectory(lab, server);
    return secondsFor(() => spare.write(ldif));
  });
}

/** The same for all that a directory holds, beyond what a new one has. */
export async function timeLdapaddOf(directory: Directory): Promise<number> {
  const ldif = await directory.ldif("(!(|(objectClass=domain)(ou=people)(ou=groups)))");
  return timeLdapadd(directory.server, ldif);
}
