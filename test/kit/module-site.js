const RULES = `import type { Script } from "rejoin";
import { SITES } from "./lib/sites.ts";

export function site(code: string): string {
  if (!(code in SITES)) throw new Error("no such site");
  return SITES[code];
}

export const greet: Script = ({ flowed }) => ({ Greeting: "Hello " + flowed.first("login") });
`;

/** The files of a topology that uses a module, a script, and each library that loads on demand. */
export function moduleSite(prefix = "") {
  const topology = `name: acme
module: ./rules.ts
connectors:
  hr:
    kind: csv
    path: ${prefix}hr.csv
    objects:
      person:
        anchor: ID
        project: true
        import:
          id: ID
          name: Name
          site: { expr: 'site(Office.extract("[0-9]+"))' }
  badges:
    kind: csv
    path: ${prefix}badges.csv
    objects:
      person:
        anchor: ID
        provision: true
        deprovision: delete
        export:
          ID: id
          Login: { expr: name.login() }
          Site: site
          Greeting: { value: none }
        script: { export: greet }
`;
  return {
    "rejoin.yaml": topology,
    "rules.ts": RULES,
    "lib/sites.ts": 'export const SITES: Record<string, string> = { "1": "Oslo" };',
    "hr.csv": "ID,Name,Office\n1,Zoë Müller,No. 1\n2,Bo Lost,No. 9\n",
    "badges.csv": "ID,Login,Site,Greeting\n",
  };
}

/** The second person's site is unknown, which fails them alone. */
export const BADGES = "ID,Login,Site,Greeting\n1,zoemuller,Oslo,Hello zoemuller\n";
