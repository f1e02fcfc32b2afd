import type { SqlObjectSettings } from "../../config/kinds/sql.ts";
import { suggestion } from "../../config/nearest.ts";
import type { Space } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { columnNamed, describeQuery, describeTable, type Relation } from "./catalogue.ts";
import type { Column, ColumnType } from "./dialect.ts";
import type { Session } from "./session.ts";

/** A relation, and its columns that hold an object's anchor. */
export interface Keyed {
  readonly relation: Relation;
  readonly key: readonly Column[];
}

export interface Field {
  readonly attribute: string;
  readonly column: Column;
}

/** A table with a row for each value of an attribute. */
export interface Child extends Keyed, Field {}

/** Where changes show: in the object's own rows, or in those of a change table. */
export interface Trail extends Keyed {
  readonly version: Column;
  readonly isLog: boolean;
}

/** Where the attributes of one type of object lie. */
export interface Layout extends Keyed {
  readonly type: string;
  /** The database sees to it that no two rows share an anchor. */
  readonly isUnique: boolean;
  readonly fields: readonly Field[];
  readonly children: readonly Child[];
  readonly trail?: Trail;
  /** Says when a row last changed, where the rules ask. */
  readonly clock?: Column;
}

const RISING: readonly ColumnType[] = ["integer", "decimal", "timestamp", "instant", "bytes"];

export async function layOut(
  session: Session,
  space: Space,
  settings: SqlObjectSettings,
): Promise<Layout> {
  const { table, query = "" } = settings;
  const relation = table
    ? await describeTable(session, table)
    : await describeQuery(session, query, space.id);
  const own = {
    relation,
    key: [settings.anchor].flat().map((name) => columnNamed(relation, name)),
  };
  const children = await childrenOf(session, space, settings, own);
  const fields = [...space.attributes]
    .filter(([attribute]) => !children.some((child) => child.attribute === attribute))
    .map(([attribute, spelling]) => ({ attribute, column: columnNamed(relation, spelling) }));
  const trail = await trailOf(session, settings, own);
  const hasClock = space.timed && trail?.version.type === "instant" && !trail.isLog;
  const isInKey = (name: string) => own.key.some((column) => column.name === name);
  return {
    ...own,
    type: space.objectType,
    isUnique: relation.uniqueKeys.some((names) => names.every(isInKey)),
    fields,
    children,
    trail,
    clock: hasClock ? trail.version : undefined,
  };
}

/** The same, with only these attributes. */
export function narrowedTo(layout: Layout, isKept: (attribute: string) => boolean): Layout {
  const fields = layout.fields.filter(({ attribute }) => isKept(attribute));
  const children = layout.children.filter(({ attribute }) => isKept(attribute));
  return { ...layout, fields, children };
}

async function childrenOf(session: Session, space: Space, object: SqlObjectSettings, own: Keyed) {
  const children: Child[] = [];
  for (const [name, { table, key, value }] of Object.entries(object.children ?? {})) {
    const attribute = name.toLowerCase();
    if (!space.attributes.has(attribute)) {
      const advice = suggestion(name, [...space.attributes.values()]);
      throw new RejoinError(
        `\`children\` of ${space.id} names "${name}", which no rule uses; ${advice}`,
      );
    }
    const keyed = await pointingTo(own, session, table, key);
    children.push({ ...keyed, attribute, column: columnNamed(keyed.relation, value) });
  }
  return children;
}

async function trailOf(session: Session, { changes, anchor }: SqlObjectSettings, own: Keyed) {
  if (!changes) return undefined;
  const { table, key = anchor } = changes;
  const keyed = table ? await pointingTo(own, session, table, key) : own;
  const version = columnNamed(keyed.relation, changes.column);
  if (RISING.includes(version.type)) return { ...keyed, version, isLog: table !== undefined };
  throw new RejoinError(
    `${keyed.relation.label} cannot show changes by "${version.name}". Name a timestamp or a number.`,
  );
}

async function pointingTo(own: Keyed, session: Session, table: string, names: string | string[]) {
  const relation = await describeTable(session, table);
  const key = [names].flat().map((name) => columnNamed(relation, name));
  if (key.length === own.key.length) return { relation, key };
  throw new RejoinError(
    `${relation.label} needs a \`key\` with as many columns as \`anchor\` has.`,
  );
}
