import type { LdifSettings } from "../../config/kinds/ldif.ts";
import type { ConnectorPlan } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { parseFilter } from "../../model/filter.ts";
import type { Connector } from "../contract.ts";
import { FileConnector } from "../file/connector.ts";
import type { StoredFile } from "../file/stored-file.ts";
import { MAX_RECORD_LENGTH } from "./blocks.ts";
import { feedConnector } from "./feed/index.ts";
import { readFile, readRecords } from "./read.ts";
import { revise } from "./revise.ts";
import type { Scope } from "./scope.ts";
import { strangersIn } from "./strangers.ts";

export function ldifConnector(plan: ConnectorPlan<LdifSettings>, file: StoredFile): Connector {
  const { location } = file;
  const scopes = plan.spaces.map((space) => scopeOf(plan, space.objectType, location));
  if (plan.settings.feed) return feedConnector(plan, scopes);
  return new FileConnector(plan, file, {
    maxLineLength: MAX_RECORD_LENGTH,
    closesWithBlankLine: true,
    hasNoHeader: true,
    read: (lines) => readFile(lines, location, scopes),
    lookUp: (lines, type, probes) =>
      strangersIn(readRecords(lines, location), scopeOf(plan, type, location), scopes, probes),
    revise: (lines, type, changes) => revise(lines, scopeOf(plan, type, location), changes),
  });
}

function scopeOf(plan: ConnectorPlan<LdifSettings>, type: string, location: string): Scope {
  const space = plan.spaces.find((candidate) => candidate.objectType === type);
  const rules = plan.settings.objects[type];
  if (!space || !rules) throw new RejoinError(`Connector ${plan.name} has no type ${type}.`);
  const { anchor, attributes, mirror, timed } = space;
  const { base } = rules;
  const filter = rules.filter === undefined ? undefined : parseFilter(rules.filter);
  const classes = [rules.objectClass ?? []].flat();
  const createsParents = space.provision?.createsParents === true;
  return {
    location,
    type,
    base,
    classes,
    filter,
    anchor,
    attributes,
    mirror,
    timed,
    createsParents,
  };
}
