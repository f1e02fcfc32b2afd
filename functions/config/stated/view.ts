import { suggestion } from "../nearest.ts";
import type { ObjectSettings } from "../schema/directory-object.ts";
import type { Context } from "./context.ts";
import { firstOfEach, flowTo, impliedFlow, type StatedFlow } from "./flows.ts";
import type { StatedJoinRule } from "./join.ts";
import { importedMentions } from "./mentions.ts";
import { type Mention, nameOf, namesAt } from "./part.ts";
import type { StatedSpace } from "./space.ts";
import { type StatedType, secretsOf } from "./type.ts";
import { copiedBy, plainCopyOf } from "./value.ts";

type ViewSettings = NonNullable<ObjectSettings["view"]>;

/** An export that can be turned round: `shown` in the view is `attribute` in the metaverse. */
interface Copy {
  readonly shown: Mention;
  readonly attribute: Mention;
  readonly by?: string;
}

/** Spells out what `view` stands for. Whatever the file states itself wins. */
export function withView(space: StatedSpace, type: StatedType, context: Context): StatedSpace {
  const { object, inbound, outbound } = space;
  const { view } = object;
  if (!view) return space;
  const path = [...space.path, "view"];
  const rdn = { spelling: view.rdn, path: [...path, "rdn"] };
  const exports = [...outbound.flows, ...publishedFlows(space, view, type, context)];
  const copies = exports.flatMap(copyIn);
  const edited = namesAt([...path, "edit"], view.edit).flatMap((name) =>
    editedCopy(name, copies, context),
  );
  const imports = [...inbound.flows, ...returnFlows(edited, inbound.flows, undefined, context)];
  // Nothing flows in from an entry that we made, so a change to it is drift, and is reset.
  const yielding = view.create ? returnFlows(copies, imports, "native()", context) : [];
  return {
    ...space,
    object: {
      project: view.create,
      spreadDeletes: view.delete,
      provision: view,
      deprovision: "delete",
      ...object,
    },
    join: object.join ? space.join : joinOn(rdn, exports, context),
    inbound: { ...inbound, flows: [...imports, ...yielding] },
    outbound: { ...outbound, flows: exports },
    naming: object.provision === undefined ? [{ path, rdn, createsParents: true }] : space.naming,
    view: {
      yields: yielding.map(({ target }) => nameOf(target)),
      edits: edited.map(({ attribute }) => nameOf(attribute)),
    },
  };
}

function publishedFlows(
  space: StatedSpace,
  view: ViewSettings,
  type: StatedType,
  context: Context,
): StatedFlow[] {
  const path = [...space.path, "view"];
  const attributes = firstOfEach(importedMentions(type));
  const omitted = namesAt([...path, "omit"], view.omit);
  for (const name of omitted) {
    if (attributes.some((attribute) => nameOf(attribute) === nameOf(name))) continue;
    const advice = suggestion(
      name.spelling,
      attributes.map(({ spelling }) => spelling),
    );
    context.faults.at(
      name.path,
      `no connector imports "${name.spelling}" into ${type.name}; ${advice}`,
    );
  }
  const explicit = space.outbound.flows.flatMap((flow) => [flow.target, ...copiedBy(flow)]);
  const leftOut = [...omitted.map(nameOf), ...explicit.map(nameOf), ...secretsOf(type)];
  return attributes
    .filter((attribute) => !leftOut.includes(nameOf(attribute)))
    .map(({ spelling }) => impliedFlow({ spelling, path }, { from: spelling }, context));
}

function copyIn(flow: StatedFlow): Copy[] {
  const attribute = plainCopyOf(flow);
  const { by, flatten, secret } = flow.options;
  return attribute && !flatten && !secret ? [{ shown: flow.target, attribute, by }] : [];
}

function editedCopy(name: Mention, copies: readonly Copy[], { faults }: Context): Copy[] {
  const copy =
    copies.find(({ shown }) => nameOf(shown) === nameOf(name)) ??
    copies.find(({ attribute }) => nameOf(attribute) === nameOf(name));
  if (copy) return [copy];
  const advice = suggestion(
    name.spelling,
    copies.map(({ shown }) => shown.spelling),
  );
  faults.at(
    name.path,
    `"${name.spelling}" is not exported as a plain copy, so no edit can flow back; ${advice}`,
  );
  return [];
}

/** An import for each metaverse attribute of these copies that has none yet. */
function returnFlows(
  copies: readonly Copy[],
  imports: readonly StatedFlow[],
  when: string | undefined,
  context: Context,
): StatedFlow[] {
  const added: StatedFlow[] = [];
  for (const { shown, attribute, by } of copies) {
    if (flowTo([...imports, ...added], nameOf(attribute))) continue;
    added.push(impliedFlow(attribute, { from: shown.spelling, by, when }, context));
  }
  return added;
}

function joinOn(rdn: Mention, exports: readonly StatedFlow[], context: Context): StatedJoinRule[] {
  const flow = flowTo(exports, nameOf(rdn));
  // An rdn that is not exported at all has a fault of its own.
  if (!flow) return [];
  const attribute = plainCopyOf(flow);
  if (!attribute) {
    const fault = `"${rdn.spelling}" is computed, so the view cannot join on it`;
    context.faults.at(rdn.path, `${fault}; add "join"`);
    return [];
  }
  const key = impliedFlow({ ...attribute, path: rdn.path }, { from: rdn.spelling }, context);
  return [{ path: rdn.path, keys: [key] }];
}
