import { splitDn } from "../../model/dn.ts";
import { depthOf } from "../mirrors.ts";

/** Every comma in the key of a DN is a separator. */
export function keyOfParent(key: string): string {
  return key.includes(",") ? key.slice(key.indexOf(",") + 1) : "";
}

export function keysAbove(key: string): string[] {
  const parent = keyOfParent(key);
  return parent === "" ? [] : [parent, ...keysAbove(parent)];
}

/** The DN once the subtree at `from` has moved. Its own RDNs keep their spelling. */
export function rebased(dn: string, from: string, to: string): string {
  let rest = dn;
  for (let steps = depthOf(dn) - depthOf(from); steps > 0; steps--) rest = splitDn(rest).parent;
  return dn.slice(0, dn.length - rest.length) + to;
}
