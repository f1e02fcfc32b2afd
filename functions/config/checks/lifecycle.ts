import type { Faults } from "../faults.ts";
import { likelyMeant } from "../nearest.ts";
import { type Mention, nameOf } from "../stated/part.ts";
import { anchorsOf, type StatedSpace } from "../stated/space.ts";

/** Checks that a space's objects can be linked, named when they are made, and retired. */
export function checkLifecycle(space: StatedSpace, faults: Faults): void {
  const { object, path, objectType, join } = space;
  if (!object.project && !object.provision && !object.mirror && join.length === 0) {
    faults.at(
      path,
      `no ${objectType} here can ever be linked; add "project", "join" or "provision"`,
    );
  }
  if (object.provision) checkProvision(space, faults);
  if (object.deprovision === "disable" && Object.keys(object.disabled ?? {}).length === 0) {
    const advice = 'add "disabled" with the values that disable an account';
    faults.at([...path, "deprovision"], `"deprovision: disable" needs values; ${advice}`);
  }
  if (object.deleteAfter && object.deprovision === "delete") {
    const advice = 'write "deprovision: disable" or "deprovision: keep" for the time until then';
    faults.at([...path, "deleteAfter"], `"deprovision: delete" deletes at once; ${advice}`);
  }
}

function checkProvision(space: StatedSpace, faults: Faults): void {
  const { object, path, naming } = space;
  if (!object.deprovision) {
    const advice = 'add "deprovision" with "delete", "disable" or "keep"';
    faults.at([...path, "provision"], `"provision" needs a rule for leavers; ${advice}`);
  }
  for (const { rdn } of object.mirror ? [] : naming) checkExported("rdn", rdn, space, faults);
  if (isNamedByItsSystem(space) && space.join.length === 0) {
    const advice = 'add a "join" rule on an attribute that is exported';
    faults.at(
      [...path, "provision"],
      `a new object could not be found after a lost answer; ${advice}`,
    );
  }
  if (object.base !== undefined) {
    if (object.provision !== true || object.mirror) return;
    faults.at([...path, "provision"], 'a new entry needs a name; write "provision: { rdn: uid }"');
  } else if (typeof object.anchor === "string" && space.settings?.kind !== "sql") {
    // A server can give a new object its anchor; a file of rows cannot.
    checkExported("anchor", { spelling: object.anchor, path: [...path, "anchor"] }, space, faults);
  }
}

/** Whether a new object's anchor is more than one value that we send. */
function isNamedByItsSystem({ settings, object, outbound }: StatedSpace): boolean {
  if (settings?.kind !== "sql") return settings?.kind === "module";
  const [anchor, another] = anchorsOf(object);
  return another !== undefined || !outbound.flows.some(({ target }) => nameOf(target) === anchor);
}

function checkExported(role: string, attribute: Mention, space: StatedSpace, faults: Faults): void {
  const exported = space.outbound.flows.map(({ target }) => target);
  if (exported.some((target) => nameOf(target) === nameOf(attribute))) return;
  const meant = likelyMeant(
    attribute.spelling,
    exported.map(({ spelling }) => spelling),
  );
  const advice = meant ? `did you mean "${meant}"?` : 'add it to "export"';
  const fault = `a new object needs its ${role} "${attribute.spelling}", which is not exported`;
  faults.ofValue(attribute.path, `${fault}; ${advice}`);
}
