import { join } from "node:path";
import { TOKEN } from "./front.js";

export const ANA = { ID: "E1", Login: "ana", First: "Ana", Last: "Reyes", Boss: "" };
export const BO = { ID: "E2", Login: "bo", First: "Bo", Last: "Lee", Boss: "E1" };

/** A topology in which hr.csv feeds the users of a SCIM service. `settings` add to that connector. */
export function hrToScim({ url }, settings, folder = ".") {
  const imports = { id: "ID", login: "Login", first: "First", last: "Last", manager: "Boss" };
  const person = {
    join: [{ id: "externalId" }],
    provision: true,
    deprovision: "disable",
    export: {
      externalId: "id",
      userName: "login",
      displayName: "first",
      givenName: "first",
      familyName: "last",
      manager: "manager",
    },
  };
  return {
    name: "acme",
    metaverse: { person: { attributes: { manager: { ref: "person" } } } },
    connectors: {
      hr: {
        kind: "csv",
        path: join(folder, "hr.csv"),
        objects: { person: { anchor: "ID", project: true, join: [{ id: "ID" }], import: imports } },
      },
      app: { kind: "scim", url, token: TOKEN, objects: { person }, ...settings },
    },
  };
}
