import { afterAll, beforeAll } from "vitest";
import { has389, start389 } from "../kit/ds389.js";
import { hasSlapd, record, SUFFIX, startDirectory } from "../kit/slapd.js";

/** For `describe.each`: the servers that take writes, as far as they are installed. */
export const SERVERS = [
  ...(hasSlapd ? [["OpenLDAP", startDirectory]] : []),
  ...(has389 ? [["389 DS", start389]] : []),
];

export const unit = (dn) =>
  record(dn, { objectClass: "organizationalUnit", ou: /=([^,]*)/.exec(dn)[1] });

/** One server for a suite. Each call of the result makes an empty unit in it, the `root`. */
export function sharing(start) {
  let server;
  let units = 0;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server?.destroy());
  return async () => {
    const root = `ou=test${++units},${SUFFIX}`;
    await server.write(unit(root));
    return { server, root };
  };
}
