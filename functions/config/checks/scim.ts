import type { Faults } from "../faults.ts";
import type { ScimSettings } from "../kinds/scim.ts";
import { type Field, fieldsOf, isIn, NAMED_BY, resourceOf } from "../kinds/scim-fields.ts";
import { attributePath } from "../kinds/scim-paths.ts";
import { mayHoldSecrets } from "../names.ts";
import { likelyMeant } from "../nearest.ts";
import { assignmentsOf } from "../stated/direction.ts";
import { firstOfEach } from "../stated/flows.ts";
import { connectorMentions } from "../stated/mentions.ts";
import { keyAt, type Mention, nameOf } from "../stated/part.ts";
import type { StatedSpace } from "../stated/space.ts";
import type { StatedTopology } from "../stated/topology.ts";
import { checkScimAccess } from "./scim-access.ts";

type Fields = ReadonlyMap<string, Field>;

const READ_ONLY = ["id", "meta", "groups"];
const NOT_IN_IDENTITY_CENTER = ["ims", "photos", "x509Certificates", "entitlements"];
const IDENTITY_CENTER_NEEDS = ["displayName", "name.givenName", "name.familyName"];

/** SCIM has a fixed vocabulary, so its attribute names can be checked without the server. */
export function checkScim({ file, spaces }: StatedTopology, faults: Faults): void {
  for (const [name, settings] of Object.entries(file.connectors)) {
    if (settings.kind !== "scim") continue;
    checkScimAccess(settings, ["connectors", name], faults);
    const taken = new Map<string, string>();
    for (const space of spaces.filter(({ connector }) => connector === name)) {
      const { objectType, path } = space;
      const object = settings.objects[objectType] ?? {};
      const resource = resourceOf(objectType, object);
      const rival = taken.get(resource);
      if (rival) {
        const fault = `"${rival}" and "${objectType}" are both the ${resource}s`;
        faults.at(path, `${fault}; correct "resource", or give one a connector of its own`);
      }
      taken.set(resource, objectType);

      const fields = fieldsOf(objectType, object);
      checkNames(space, fields, faults);
      checkWrites(space, fields, settings, faults);
      const needs = settings.profile && resource === "User" ? IDENTITY_CENTER_NEEDS : [];
      if (object.provision) checkProvision(space, fields, [NAMED_BY[resource], ...needs], faults);
    }
  }
}

function checkNames(space: StatedSpace, fields: Fields, faults: Faults): void {
  for (const mention of connectorMentions(space)) {
    const { spelling, path } = mention;
    const field = fields.get(nameOf(mention));
    if (!field) {
      const meant =
        fieldAt(spelling, fields)?.spelling ??
        likelyMeant(
          spelling,
          [...fields.values()].map((known) => known.spelling),
        );
      const advice = meant ? `did you mean "${meant}"?` : 'give it a SCIM path under "paths"';
      faults.ofValue(path, `"${spelling}" is no attribute here; ${advice}`);
    } else if (!field.schema && mayHoldSecrets(field.attribute.toLowerCase())) {
      faults.ofValue(path, `"${spelling}" holds passwords, which "scim" cannot pass; remove it`);
    }
  }
}

function checkWrites(space: StatedSpace, fields: Fields, settings: ScimSettings, faults: Faults) {
  const earlier: Field[] = [];
  for (const mention of writtenIn(space)) {
    const field = fields.get(nameOf(mention));
    if (!field) continue;
    const fault = writeFault(field, earlier, settings);
    if (fault) faults.ofValue(mention.path, `"${mention.spelling}" ${fault}`);
    earlier.push(field);
  }
}

function writtenIn({ outbound, object, path }: StatedSpace): Mention[] {
  return firstOfEach([
    ...assignmentsOf(outbound).map(({ target }) => target),
    ...Object.keys(object.disabled ?? {}).map((key) => keyAt([...path, "disabled"], key)),
  ]);
}

function writeFault(field: Field, earlier: readonly Field[], { profile }: ScimSettings) {
  if (READ_ONLY.some((name) => isIn(field, name))) return "is set by the server; only import it";
  if (profile && NOT_IN_IDENTITY_CENTER.some((name) => isIn(field, name)))
    return "is not kept by Identity Center; remove it";
  for (const other of earlier) {
    if (!isSame(attributePath(other), attributePath(field))) continue;
    const isSameItem = isSame(other.where?.value, field.where?.value);
    const isWholeList = field.inList && !(field.where && other.where);
    if (isWholeList || (isSameItem && isSame(other.sub, field.sub)))
      return `would overwrite "${other.spelling}"; write only one of them`;
    if (profile && !isSameItem)
      return `and "${other.spelling}" are two ${field.attribute}, and Identity Center keeps one; remove either`;
  }
  return undefined;
}

function checkProvision(space: StatedSpace, fields: Fields, needs: string[], faults: Faults) {
  const path = [...space.path, "provision"];
  const exported = assignmentsOf(space.outbound).map(({ target }) => fields.get(nameOf(target)));
  for (const need of needs.filter((one) => !exported.some((field) => isSame(field?.path, one)))) {
    const spelling = fieldAt(need, fields)?.spelling ?? need;
    faults.at(path, `a new ${space.objectType} needs "${spelling}"; add it to "export"`);
  }
  if (space.join.length > 0) return;
  const fault = "the server picks the id, so only a join rule finds what an interrupted run made";
  faults.at(path, `${fault}; add "join", best on "externalId"`);
}

function fieldAt(path: string, fields: Fields): Field | undefined {
  return [...fields.values()].find((field) => isSame(field.path, path));
}

function isSame(left: string | undefined, right: string | undefined): boolean {
  return left?.toLowerCase() === right?.toLowerCase();
}
