import type { TypeSettings } from "../schema/metaverse.ts";
import type { MetaverseAttribute } from "../topology.ts";
import { checkReachable, type StatedCondition, statedWhen } from "./condition.ts";
import type { Context } from "./context.ts";
import { itemsAt, keyAt, type Mention, nameOf, namesAt } from "./part.ts";
import type { StatedSpace } from "./space.ts";

type Authority = MetaverseAttribute["authority"];

/** What the file says about one metaverse type. */
export interface StatedType {
  readonly name: string;
  readonly declared: readonly DeclaredAttribute[];
  readonly authority?: Authority;
  /** Empty where the creator is the owner. */
  readonly owner?: readonly OwnerRule[];
  readonly spaces: readonly StatedSpace[];
  /** The computed spaces whose members are of this type. */
  readonly groupedBy: readonly StatedSpace[];
}

export interface DeclaredAttribute extends Mention {
  readonly precedence: readonly Mention[];
  readonly refersTo: readonly Mention[];
  readonly authority?: Authority;
}

interface OwnerRule {
  readonly slot: Mention;
  readonly when?: StatedCondition;
  readonly implied?: true;
}

export const CREATOR = "creator";

export function statedType(
  name: string,
  settings: TypeSettings,
  everySpace: readonly StatedSpace[],
  context: Context,
): StatedType {
  const spaces = everySpace.filter(({ type }) => type === name);
  const needsOwner = spaces.some(({ object: { view } }) => view?.create || view?.delete);
  return {
    name,
    declared: declaredAttributes(name, settings),
    authority: settings.authority,
    owner:
      ownerRules(name, settings.owner, context) ?? (needsOwner ? impliedOwners(spaces) : undefined),
    spaces,
    groupedBy: everySpace.filter(({ grouping }) => grouping?.of.spelling === name),
  };
}

/** A view needs owners. Where the file names none, the sources keep people present as they did without it. */
function impliedOwners(spaces: readonly StatedSpace[]): OwnerRule[] {
  return spaces
    .filter(({ object }) => object.project && !object.view)
    .map(({ slot, path }) => ({ slot: { spelling: slot, path }, implied: true }));
}

export function declarationOf(type: StatedType, attribute: string): DeclaredAttribute | undefined {
  return type.declared.find((declared) => nameOf(declared) === attribute);
}

/** An attribute is a secret once any import says so. */
export function secretsOf({ spaces }: StatedType): string[] {
  const imports = spaces.flatMap(({ inbound }) => inbound.flows);
  return imports.filter(({ options }) => options.secret).map(({ target }) => nameOf(target));
}

function declaredAttributes(type: string, { attributes = {} }: TypeSettings): DeclaredAttribute[] {
  return Object.entries(attributes).map(([key, { precedence, ref, authority }]) => {
    const { spelling, path } = keyAt(["metaverse", type, "attributes"], key);
    return {
      spelling,
      path,
      precedence: namesAt([...path, "precedence"], precedence),
      refersTo: namesAt([...path, "ref"], ref),
      authority,
    };
  });
}

function ownerRules(
  type: string,
  owner: TypeSettings["owner"],
  context: Context,
): OwnerRule[] | undefined {
  if (owner === undefined) return undefined;
  if (owner === CREATOR) return [];
  const rules = itemsAt(["metaverse", type, "owner"], owner).map(({ item, path }) => {
    const { connector, when } =
      typeof item === "string" ? { connector: item, when: undefined } : item;
    const slot = { spelling: connector, path: [...path, "connector"] };
    return { slot, when: statedWhen(when, path, context), path };
  });
  checkReachable(rules, context.faults);
  return rules;
}
