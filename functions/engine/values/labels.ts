import type { IdentityType } from "../../config/topology.ts";
import type { Identity } from "../../model/records.ts";
import { nameOf } from "./facts.ts";
import { valuesOf } from "./precedence.ts";

/** How a person would pick this identity out, such as `Ann Lee (hr 1001)`. */
export function labelOf(type: IdentityType, identity: Identity): string {
  const { departed, links } = identity;
  if (!departed) return describe(type, identity);
  const isIdle = Object.values(links).some((link) => link.idle);
  return `the ${isIdle ? "inactive" : "departed"} ${departed.label}`;
}

export function describe(type: IdentityType, identity: Identity): string {
  const values = valuesOf(type, identity);
  const first = (name: string) => values[name]?.[0];
  const fullName = [first("givenname"), first("sn")].filter(Boolean).join(" ");
  const name = first("displayname") ?? first("cn") ?? (fullName || first("mail"));
  const [slot, link] = Object.entries(identity.links)[0] ?? [];
  const place = link ? `${slot} ${nameOf(link)}` : `${type.name} ${identity.id}`;
  return name ? `${name} (${place})` : place;
}
