import type { FlowsSettings, ValueSettings } from "../schema/values.ts";
import type { ScimObject, ScimSettings } from "./scim.ts";
import { resourceOf } from "./scim-fields.ts";

/** A scan of Identity Center takes a request for every group, out of 40 a second. */
const RARELY = "6h";

/** Spells out what a SCIM connector means without saying it. */
export function withScimDefaults(settings: ScimSettings): ScimSettings {
  const isIdentityCenter = settings.profile === "identity-center";
  const objects = Object.entries(settings.objects).map(([type, object]) => {
    if (resourceOf(type, object) === "User") return [type, disablingByActive(object)];
    if (!isIdentityCenter || !object.export) return [type, object];
    return [type, { ...object, export: flatteningMembers(object.export) }];
  });
  return {
    ...settings,
    scanEvery: settings.scanEvery ?? (isIdentityCenter ? RARELY : undefined),
    objects: Object.fromEntries(objects),
  };
}

function disablingByActive(object: ScimObject): ScimObject {
  if (object.deprovision !== "disable") return object;
  const isStated = Object.keys(object.disabled ?? {}).some((key) => /^active$/i.test(key));
  return isStated ? object : { ...object, disabled: { active: "FALSE", ...object.disabled } };
}

function flatteningMembers(flows: FlowsSettings): FlowsSettings {
  const inSet = (set: Readonly<Record<string, ValueSettings>>) =>
    Object.fromEntries(
      Object.entries(set).map(([key, value]) => [
        key,
        /^members$/i.test(key) ? flattened(value) : value,
      ]),
    );
  if (!Array.isArray(flows)) return inSet(flows);
  return flows.map((set) => ({ ...set, flows: inSet(set.flows) }));
}

function flattened(value: ValueSettings): ValueSettings {
  const forms = [value].flat().map((form) => (typeof form === "string" ? { from: form } : form));
  if (forms.some(({ flatten }) => flatten !== undefined)) return value;
  const flat = forms.map((form) => (form.from ? { ...form, flatten: true } : form));
  return Array.isArray(value) ? flat : (flat[0] ?? value);
}
