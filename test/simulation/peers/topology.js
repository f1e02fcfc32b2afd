import { directory, GROUPS, PEOPLE } from "../company/topology.js";

/** Two directories that are both edited, and that each make and delete people and groups. */
export function topologyFor({ memberAuthority, reverseJoin }) {
  const shared = (base, rdn, imports, exports) => ({
    base,
    objectClass: "top",
    project: true,
    join: [{ key: "key" }],
    provision: { rdn },
    deprovision: "delete",
    import: imports,
    export: exports,
  });
  const personal = { key: "key", uid: "uid", phone: "phone", mail: "mail" };
  const named = { key: "key", cn: "cn" };
  const side = directory(
    {
      person: shared(PEOPLE, "uid", personal, personal),
      group: shared(GROUPS, "cn", { ...named, members: "member" }, { ...named, member: "members" }),
    },
    { reverseJoin: reverseJoin === "transient" ? reverseJoin : undefined },
  );
  const members = { ref: ["person", "group"], authority: memberAuthority };
  return {
    name: "peers",
    metaverse: {
      person: {
        owner: "creator",
        authority: "latest",
        attributes: { mail: { authority: "merge" } },
      },
      group: { owner: "creator", attributes: { members } },
    },
    connectors: { east: side, west: side },
  };
}
