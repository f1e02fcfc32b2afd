import { dnKey, formatRdn, splitDn } from "../../model/dn.ts";
import { fact } from "../../model/facts.ts";
import { PLACE } from "../../model/mirror.ts";
import { remembered } from "../../model/remembered.ts";
import { fromText, NO_VALUES } from "../../model/values.ts";
import type { Flow, Formula, JoinRule } from "../rules.ts";
import { mirrors } from "../stated/mirror.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { Mirror } from "../topology.ts";

/** What being a mirror adds to a space. */
export interface Mirroring {
  readonly mirror?: Mirror;
  readonly join: readonly JoinRule[];
  readonly imports: readonly Flow[];
  readonly namingInputs: readonly string[];
}

const NO_MIRROR: Mirroring = { join: [], imports: [], namingInputs: [] };

export function mirroringOf(space: StatedSpace): Mirroring {
  const { base, mirror, project, provision } = space.object;
  if (!mirror || base === undefined) return NO_MIRROR;
  const { rdn, parent, path } = placeUnder(base);
  const plain = { sources: [], once: false, unique: false, secret: false };
  const reference = { types: [space.type], candidates: parent.evaluate };
  const imports = [
    { ...plain, ...rdn, to: PLACE.rdn },
    { ...plain, ...parent, to: PLACE.parent, reference },
    { ...plain, ...path, to: PLACE.path },
  ];
  const pairs = [{ metaverse: PLACE.path, connector: path }];
  return {
    mirror: { base, copies: remembered((attribute) => mirrors(space, attribute)) },
    join: [{ label: "the DN below the base", pairs, isComputed: false, filters: {} }],
    imports: project ? imports : [],
    namingInputs: provision ? [PLACE.rdn, PLACE.parent] : [],
  };
}

function placeUnder(base: string): Record<keyof typeof PLACE, Formula> {
  const baseKey = dnKey(base);
  const suffix = baseKey && `,${baseKey}`;
  return {
    rdn: fromDn((dn) => formatRdn(splitDn(dn).rdn)),
    parent: fromDn((dn) => {
      const { parent } = splitDn(dn);
      return dnKey(parent) === baseKey ? undefined : parent;
    }),
    path: fromDn((dn) => {
      const key = dnKey(dn);
      return key.endsWith(suffix) ? key.slice(0, key.length - suffix.length) : undefined;
    }),
  };
}

function fromDn(compute: (dn: string) => string | undefined): Formula {
  return {
    inputs: [fact.names],
    evaluate(attributes) {
      const dn = attributes[fact.names]?.[0];
      const text = dn && compute(dn);
      return text ? [fromText(text)] : NO_VALUES;
    },
  };
}
