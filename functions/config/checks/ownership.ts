import type { Faults, Path } from "../faults.ts";
import { CREATOR, type StatedType } from "../stated/type.ts";

export function checkOwnership(type: StatedType, faults: Faults): void {
  const { name, owner, spaces } = type;
  if (owner?.length === 0 && spaces.some(({ slot }) => slot === CREATOR)) {
    const fault = `"${CREATOR}" means the connector that made an identity, but also names one`;
    faults.at(["metaverse", name, "owner"], `${fault}; rename that connector`);
  }
  if (owner) return;

  const needsOwner = (path: Path, setting: string) =>
    faults.at(path, `"${setting}" needs an owner; add "owner" to metaverse.${name}`);
  for (const { authority, path } of [{ ...type, path: ["metaverse", name] }, ...type.declared]) {
    if (authority === "owner") needsOwner([...path, "authority"], "authority: owner");
  }
  for (const { object, path } of spaces) {
    if (object.spreadDeletes) needsOwner([...path, "spreadDeletes"], "spreadDeletes");
  }
}
