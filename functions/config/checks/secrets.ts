import type { Faults } from "../faults.ts";
import { holdsPasswords, isPasswordColumn } from "../names.ts";
import type { StatedFlow } from "../stated/flows.ts";
import { connectorMentions, metaverseMentions } from "../stated/mentions.ts";
import { type Mention, nameOf } from "../stated/part.ts";
import { type StatedSpace, secretsIn } from "../stated/space.ts";
import type { StatedTopology } from "../stated/topology.ts";
import { type StatedType, secretsOf } from "../stated/type.ts";
import { copiedBy, plainCopyOf } from "../stated/value.ts";

const ONLY_SECRET_FLOWS = 'it can only be copied, by flows that say "secret: true"';

export function checkSecretKey({ file, spaces }: StatedTopology, faults: Faults): void {
  const [flow] = spaces.flatMap(secretFlows);
  if (!flow || file.secretKey !== undefined) return;
  const advice = 'add "secretKey" at the top, with at least 16 random characters';
  faults.at(flow.pathOf("secret"), `a secret needs a key for its digests; ${advice}`);
}

/** Whatever else flows is stored, and the state must never hold a password or a hash of one. */
export function checkSecrets(type: StatedType, faults: Faults): void {
  const secrets = secretsOf(type);
  const flows = type.spaces.flatMap(secretFlows);
  const allowed = new Set(flows.flatMap((flow) => [flow.target, ...copiedBy(flow)]));
  for (const space of type.spaces) {
    for (const flow of secretFlows(space)) checkFlow(flow, space, faults);
    checkObjectSide(space, allowed, faults);
    checkPasswordColumns(space, faults);
    checkExports(space, secrets, faults);
  }
  for (const mention of metaverseMentions(type)) {
    if (allowed.has(mention) || !secrets.includes(nameOf(mention))) continue;
    faults.ofValue(mention.path, `"${mention.spelling}" is a secret; ${ONLY_SECRET_FLOWS}`);
  }
  for (const attribute of type.declared) {
    if (attribute.authority !== "merge" || !secrets.includes(nameOf(attribute))) continue;
    faults.at([...attribute.path, "authority"], "secrets cannot be merged; use another authority");
  }
}

function secretFlows({ inbound, outbound }: StatedSpace): StatedFlow[] {
  return [...inbound.flows, ...outbound.flows].filter(({ options }) => options.secret);
}

function checkFlow(flow: StatedFlow, { object }: StatedSpace, faults: Faults): void {
  const { options, pathOf } = flow;
  if (object.base === undefined) {
    faults.ofValue(
      pathOf("secret"),
      'only "ldap" and "ldif" can pass a secret through; remove this flow',
    );
  } else if (!plainCopyOf(flow)) {
    faults.ofValue(
      pathOf("secret"),
      'a secret is a copy of one attribute, with no "expr", "value" or "default"',
    );
  }
  for (const option of ["once", "unique", "merge"] as const) {
    if (options[option])
      faults.ofValue(pathOf(option), `a secret cannot have "${option}"; remove it`);
  }
}

function checkObjectSide(space: StatedSpace, allowed: ReadonlySet<Mention>, faults: Faults): void {
  const secrets = secretsIn(space);
  const rdns = space.naming.map(({ rdn }) => rdn);
  for (const mention of [...connectorMentions(space), ...rdns]) {
    if (allowed.has(mention)) continue;
    const { spelling, path } = mention;
    if (secrets.includes(nameOf(mention))) {
      faults.ofValue(path, `"${spelling}" is a secret; ${ONLY_SECRET_FLOWS}`);
    } else if (holdsPasswords(nameOf(mention))) {
      const cause = `"${spelling}" holds passwords, which would be kept in the state`;
      faults.ofValue(path, `${cause}; ${ONLY_SECRET_FLOWS}`);
    }
  }
}

/** A read would stage whatever such a column holds later, so not even a placeholder may flow. */
function checkPasswordColumns(space: StatedSpace, faults: Faults): void {
  if (space.object.base !== undefined) return;
  for (const mention of connectorMentions(space)) {
    if (!isPasswordColumn(nameOf(mention)) || holdsPasswords(nameOf(mention))) continue;
    const cause = `"${mention.spelling}" holds passwords, which would be kept in the state`;
    faults.ofValue(mention.path, `${cause}; leave it to a default in that system`);
  }
}

function checkExports({ outbound }: StatedSpace, secrets: readonly string[], faults: Faults): void {
  for (const source of outbound.flows.filter(({ options }) => options.secret).flatMap(copiedBy)) {
    if (secrets.includes(nameOf(source))) continue;
    const fault = `"${source.spelling}" is not imported as a secret`;
    faults.ofValue(source.path, `${fault}; add "secret: true" to its import`);
  }
}
