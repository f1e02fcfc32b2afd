export type ResourceType = "User" | "Group";

/** A place in a SCIM resource: `schema:attribute[key eq "value"].sub`. */
export interface ScimPath {
  /** The URN of an extension. */
  readonly schema?: string;
  readonly attribute: string;
  /** Picks one item of a list. */
  readonly where?: { readonly key: string; readonly value: string };
  readonly sub?: string;
}

export const CORE_SCHEMA = "urn:ietf:params:scim:schemas:core:2.0:";
export const ENTERPRISE_SCHEMA = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User";

const NAME = String.raw`[a-z][\w-]*`;
const WHERE = String.raw`\[\s*(${NAME})\s+eq\s+"([^"\\]+)"\s*\]`;
const PATH = new RegExp(
  String.raw`^(?:(urn:[^\s\[\]]+):)?(${NAME})(?:(?:${WHERE})?\.(${NAME}))?$`,
  "i",
);

/** The part of RFC 7644's paths that leads to values which can also be written. */
export function parseScimPath(text: string): ScimPath | undefined {
  const [, schema, attribute, key, value, sub] = PATH.exec(text) ?? [];
  if (!attribute) return undefined;
  return {
    schema: schema?.toLowerCase().startsWith(CORE_SCHEMA) ? undefined : schema,
    attribute,
    where: key && value ? { key, value } : undefined,
    sub,
  };
}

/** The path of the whole attribute that holds this place. */
export function attributePath({ schema, attribute }: ScimPath): string {
  return schema ? `${schema}:${attribute}` : attribute;
}
