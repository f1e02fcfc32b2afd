import type { Path } from "../faults.ts";
import type { ObjectSettings } from "../schema/directory-object.ts";
import type { ComputedSettings } from "../schema/metaverse.ts";
import type { ConnectorSettings } from "../topology.ts";
import { checkReachable, type StatedCondition, statedWhen } from "./condition.ts";
import type { Context } from "./context.ts";
import { type StatedDirection, statedDirections } from "./direction.ts";
import type { StatedFlow } from "./flows.ts";
import { type StatedJoinRule, statedJoin } from "./join.ts";
import { distinct, itemsAt, keyAt, type Mention, nameOf } from "./part.ts";
import { copiedBy, type StatedValue, statedValue, withLet } from "./value.ts";

/** One entry under `objects` or `computed`. */
export interface StatedSpace {
  readonly connector: string;
  readonly objectType: string;
  readonly type: string;
  readonly slot: string;
  readonly path: Path;
  /** Absent for computed groups. */
  readonly settings?: ConnectorSettings;
  readonly object: ObjectSettings;
  readonly join: readonly StatedJoinRule[];
  readonly inbound: StatedDirection;
  readonly outbound: StatedDirection;
  readonly naming: readonly StatedNaming[];
  readonly grouping?: StatedGrouping;
  /** In a mirror, the attributes that are not copied as they are. */
  readonly unmirrored?: readonly string[];
  /** The metaverse attributes for which a view ranks last, and those whose edits in it count. */
  readonly view?: { readonly yields: readonly string[]; readonly edits: readonly string[] };
}

interface StatedNaming {
  readonly path: Path;
  readonly when?: StatedCondition;
  readonly rdn: Mention;
  readonly parent?: StatedValue;
  readonly createsParents: boolean;
}

export interface StatedGrouping {
  readonly of: Mention;
  readonly by: StatedValue;
  readonly when?: StatedCondition;
  readonly dropsEmpty: boolean;
}

export function connectorSpaces(
  connector: string,
  settings: ConnectorSettings,
  context: Context,
): StatedSpace[] {
  return Object.entries<ObjectSettings>(settings.objects).map(([objectType, object]) => {
    const path = ["connectors", connector, "objects", objectType];
    const type = object.type ?? objectType;
    const slot = type === objectType ? connector : `${connector}/${objectType}`;
    return { connector, objectType, type, slot, settings, ...rulesOf(object, path, context) };
  });
}

export function computedSpace(
  name: string,
  type: string,
  settings: ComputedSettings,
  context: Context,
): StatedSpace {
  const path = ["metaverse", type, "computed", name];
  const object = { project: true, import: settings.import, join: settings.join };
  const grouping = {
    of: { spelling: settings.of, path: [...path, "of"] },
    by: statedValue(settings.by, { target: keyAt(path, "by") }, context),
    when: statedWhen(settings.when, path, context),
    dropsEmpty: settings.dropEmpty ?? false,
  };
  return {
    connector: name,
    objectType: type,
    type,
    slot: name,
    grouping,
    ...rulesOf(object, path, context),
  };
}

/** Whether it is the kind of account that references use. */
export function isMain({ objectType, type }: StatedSpace): boolean {
  return objectType === type;
}

/** Whether an export is written only to a new object. */
export function isSetOnce({ options, target }: StatedFlow, { object }: StatedSpace): boolean {
  return Boolean(options.once || options.unique) || anchorsOf(object).includes(nameOf(target));
}

/** The attributes that make up the anchor. */
export function anchorsOf({ anchor = [] }: ObjectSettings): string[] {
  return [anchor].flat().map((name) => name.toLowerCase());
}

/** The connector attributes that hold secrets. */
export function secretsIn({ inbound, outbound }: StatedSpace): string[] {
  const isSecret = ({ options }: StatedFlow) => options.secret;
  const read = inbound.flows.filter(isSecret).flatMap(copiedBy);
  const written = outbound.flows.filter(isSecret).map(({ target }) => target);
  return distinct([...read, ...written].map(nameOf)).sort();
}

function rulesOf(object: ObjectSettings, path: Path, outer: Context) {
  const context = withLet(object.let ?? {}, [...path, "let"], outer);
  return {
    path,
    object,
    join: statedJoin(object.join ?? [], [...path, "join"], context),
    ...statedDirections(object, path, context),
    naming: statedNaming(object, [...path, "provision"], context),
  };
}

function statedNaming({ provision }: ObjectSettings, path: Path, context: Context): StatedNaming[] {
  if (typeof provision === "boolean") return [];
  const naming = itemsAt(path, provision).map(({ item, path }): StatedNaming => {
    const { when, rdn, parent, createParents = false } = item;
    const target = keyAt(path, "parent");
    return {
      path,
      when: statedWhen(when, path, context),
      rdn: { spelling: rdn, path: [...path, "rdn"] },
      parent: parent ? statedValue(parent, { target, gives: "dn" }, context) : undefined,
      createsParents: createParents,
    };
  });
  checkReachable(naming, context.faults);
  return naming;
}
