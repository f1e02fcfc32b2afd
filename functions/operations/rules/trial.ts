import { tryExpression } from "../../config/trial.ts";
import { isDigest } from "../../connectors/secret-key.ts";
import { nameOf } from "../../engine/values/facts.ts";
import { labelOf } from "../../engine/values/labels.ts";
import { valuesOf } from "../../engine/values/precedence.ts";
import { fact } from "../../model/facts.ts";
import type { Attributes } from "../../model/values.ts";
import { typeNamed } from "../../workflow/batch/batch.ts";
import { topologyInForce } from "../../workflow/run/retired.ts";
import { identityWithId } from "../browse/identity.ts";
import { objectWithAnchor, spaceWithId } from "../browse/objects.ts";
import { excerptOf, SECRET } from "../excerpts.ts";
import type { Trial, TrialSubject } from "../shapes/rules.ts";
import type { Site } from "../site.ts";
import { textsOf } from "../texts.ts";

export async function trial(site: Site, expression: string, on: TrialSubject): Promise<Trial> {
  const { subject, attributes: stored } = await subjectOf(site, on);
  // An expression could take a digest apart, so it never sees one.
  const attributes = Object.fromEntries(
    Object.entries(stored).map(([name, values]) => [
      name,
      values.map((value) => (isDigest(value) ? SECRET : value)),
    ]),
  );
  const { values, fault, spellings } = tryExpression(site.topology, expression, attributes);
  return {
    subject,
    result: values && textsOf(excerptOf(values)),
    fault,
    reads: [...new Set(spellings)].map((attribute) => ({
      attribute,
      ...textsOf(excerptOf(attributes[attribute.toLowerCase()])),
    })),
  };
}

async function subjectOf(
  site: Site,
  on: TrialSubject,
): Promise<{ subject: string; attributes: Attributes }> {
  const { table } = site.home;
  const topology = await topologyInForce(table, site.topology);
  if ("identity" in on) {
    const identity = await identityWithId(table, topology, on.identity);
    const type = typeNamed(topology, identity.type);
    const attributes = { ...valuesOf(type, identity), [fact.direction]: ["export"] };
    return { subject: labelOf(type, identity), attributes };
  }
  const space = spaceWithId(topology, on.space);
  const object = await objectWithAnchor(table, space, on.anchor);
  const facts = { [fact.names]: [nameOf(object)], [fact.direction]: ["import"] };
  return {
    subject: `${space.connector} ${nameOf(object)}`,
    attributes: { ...object.attributes, ...facts },
  };
}
