import type { IdentityType, Space } from "../../config/topology.ts";
import { splitDn } from "../../model/dn.ts";
import { unlessFaulty } from "../../model/errors.ts";
import { isFact } from "../../model/facts.ts";
import type { Identity, StagedObject } from "../../model/records.ts";
import { fold, isBytes, union, type Value } from "../../model/values.ts";
import { valuesOf } from "../values/precedence.ts";

/** What tells a person from others, in a form that compares across systems. */
export interface Profile {
  /** Each as its words, given name first where that is known. */
  readonly names: readonly (readonly string[])[];
  readonly logins: readonly string[];
  readonly addresses: readonly string[];
  readonly numbers: readonly string[];
}

const ROLES = [
  ["given", /^(givenname|firstname|forename)$/],
  ["family", /^(sn|surname|lastname|familyname)$/],
  ["name", /^(cn|displayname|fullname|name|gecos)$/],
  ["login", /^(uid|userid|login|loginname|username|samaccountname)$/],
  ["number", /^(id|(employee|staff|person|personnel|worker|badge)(id|no|number))$|phone|mobile/],
  ["address", /mail|principalname|proxyaddresses/],
] as const;

type Role = (typeof ROLES)[number][0];
type Found = readonly [role: Role | undefined, values: readonly Value[]];

/** Bounds the work for an entry with very many values, or very long ones. */
const MOST_VALUES = 5;
const LONGEST = 100;

export function profileOfIdentity(type: IdentityType, identity: Identity): Profile {
  const { departed, unique = {} } = identity;
  const values = Object.entries({ ...departed?.keys, ...valuesOf(type, identity) });
  const found: Found[] = [];
  for (const [name, list] of values) {
    if (!type.attributes.get(name)?.refersTo.length) found.push([roleOf(name), list]);
  }
  for (const claims of Object.values(unique)) {
    for (const [name, value] of Object.entries(claims)) found.push([roleOf(name), [value]]);
  }
  // All that is kept of a leaver's name is the start of their label.
  if (departed?.label.includes(" (")) found.push(["name", departed.label.split(" (", 1)]);
  return profileOf(found);
}

/** An attribute that is not known by its own name is known by what it flows to or from. */
export function profileOfObject(space: Space, { attributes, dn }: StagedObject): Profile {
  const { inbound, outbound, join } = space;
  const counterparts = (name: string) => [
    ...inbound.flows.filter(({ sources }) => `${sources}` === name).map(({ to }) => to),
    ...outbound.flows.filter(({ to }) => to === name).map(({ sources }) => `${sources}`),
    ...join.flatMap(({ pairs }) =>
      pairs.filter(({ connector }) => `${connector.inputs}` === name).map((pair) => pair.metaverse),
    ),
  ];
  const found = Object.entries(attributes)
    .filter(([name]) => !space.secrets.includes(name))
    .map(
      ([name, values]): Found => [[name, ...counterparts(name)].map(roleOf).find(Boolean), values],
    );
  const rdn = dn === undefined ? [] : (unlessFaulty(() => splitDn(dn).rdn) ?? []);
  return profileOf([
    ...found,
    ...rdn.map(({ attribute, value }): Found => [roleOf(attribute.toLowerCase()), [value]]),
  ]);
}

/** The same, with join keys or what they are made from. Each may be a login, an address or a number. */
export function withKeys(profile: Profile, keys: readonly Value[]): Profile {
  const more = profileOf(
    keys.flatMap((key) => {
      const mayBe: Role[] = key.includes("@") ? ["address"] : ["login", "number"];
      return mayBe.map((role): Found => [role, [key]]);
    }),
  );
  return {
    names: profile.names,
    logins: union(profile.logins, more.logins),
    addresses: union(profile.addresses, more.addresses),
    numbers: union(profile.numbers, more.numbers),
  };
}

function profileOf(found: readonly Found[]): Profile {
  const all = (wanted: Role) => {
    const values = found.flatMap(([role, list]) =>
      role === wanted ? list.slice(0, MOST_VALUES) : [],
    );
    return [...new Set(values.filter((value) => value.length <= LONGEST && !isBytes(value)))];
  };
  const addresses = all("address").map((address) => fold(address).replace(/^smtp:/, ""));
  const inFull = [...all("given").slice(0, 1), ...all("family").slice(0, 1)].join(" ");
  const names = [...new Set([inFull, ...all("name")])].map(wordsOfName);
  const logins = [...all("login").map(fold), ...addresses.map((one) => one.replace(/@.*/s, ""))];
  return {
    names: names.filter((words) => words.length > 0),
    logins: [...new Set(logins)],
    addresses: addresses.filter((address) => address.includes("@")),
    numbers: all("number").map(digitsOf).filter(Boolean),
  };
}

const roles = new Map<string, Role | undefined>();

function roleOf(attribute: string): Role | undefined {
  if (!roles.has(attribute)) {
    const bare = isFact(attribute) ? "" : attribute.replace(/[-_ ]/g, "");
    roles.set(attribute, ROLES.find(([, pattern]) => pattern.test(bare))?.[0]);
  }
  return roles.get(attribute);
}

/** "Lee, Ann (old)" is ann, lee. */
function wordsOfName(name: string): string[] {
  return wordsOf(
    name
      .replace(/\(.*?\)/g, "")
      .split(",")
      .reverse()
      .join(" "),
  );
}

/** Runs of letters, without case or accents. */
export function wordsOf(text: string): string[] {
  const plain = fold(text)
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "");
  return plain.match(/\p{L}+/gu) ?? [];
}

/** E-00123 is 123. */
export function digitsOf(text: string): string {
  return text.replace(/\D/g, "").replace(/^0+/, "");
}
