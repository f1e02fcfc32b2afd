import { parseTopology } from "../../functions/config/load.ts";

export const EXAMPLE = `name: acme
metaverse:
  person:
    attributes:
      manager: { ref: person }
      phone: { precedence: [directory] }
connectors:
  hr:
    kind: csv
    path: hr.csv
    objects:
      person:
        anchor: EmployeeID
        project: true
        import:
          employeeId: EmployeeID
          givenName: FirstName
          sn: LastName
          phone: Phone
          manager: ManagerID
  directory:
    kind: ldap
    url: ldap://127.0.0.1:3890
    bindDn: cn=admin,dc=example,dc=test
    password: \${PASSWORD}
    objects:
      person:
        base: ou=people,dc=example,dc=test
        objectClass: inetOrgPerson
        join:
          - employeeId: employeeNumber
        provision: { rdn: uid }
        deprovision: delete
        import:
          phone: telephoneNumber
        export:
          uid: { expr: '(givenName.substring(0, 1) + sn).lowerAscii()', unique: true }
          sn: sn
          employeeNumber: employeeId
          manager: manager
          telephoneNumber: { from: phone, default: "+1 555 0100" }
`;

export function load(text = EXAMPLE, env = {}) {
  return parseTopology(text, { folder: "/site", env: { PASSWORD: "hunter2", ...env } });
}

/** The example with each `[before, after]` replaced. */
export function edited(...edits) {
  return edits.reduce((text, [before, after]) => {
    if (!text.includes(before)) throw new Error(`The example does not hold ${before}`);
    return text.replace(before, () => after);
  }, EXAMPLE);
}

/** The example with one more export, `note`, on line 38. */
export function withNote(value) {
  return edited(["sn: sn", `note: ${value}\n          sn: sn`]);
}

export function exportOf(topology, name) {
  return topology.spaces[1].outbound.flows.find(({ to }) => to === name);
}

/** The lines of the error that loading gives. */
export function faultsOf(text, env) {
  try {
    load(text, env);
  } catch (error) {
    if (error.name !== "RejoinError") throw error;
    return error.message.split("\n");
  }
  return [];
}
