/** A resource, or any other object in a message. */
export type Json = Readonly<Record<string, unknown>>;

export function isJson(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Nothing for an empty body, or for a page that a proxy sent in the server's place. */
export function parseJson(text: string): Json | undefined {
  if (text === "") return undefined;
  try {
    const parsed: unknown = JSON.parse(text);
    return isJson(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** Names in SCIM match in any letter case, and null is the same as absence. */
export function memberOf(holder: unknown, name: string): unknown {
  if (!isJson(holder)) return undefined;
  const key = keyIn(holder, name);
  return key === undefined ? undefined : (holder[key] ?? undefined);
}

export function textOf(holder: unknown, name: string): string | undefined {
  const value = memberOf(holder, name);
  const isText = (typeof value === "string" && value !== "") || typeof value === "number";
  return isText ? String(value) : undefined;
}

export function listOf(value: unknown): readonly unknown[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** A copy with one member replaced, or without it if there is no value. */
export function withMember(holder: unknown, name: string, value: unknown): Json {
  const copy: Record<string, unknown> = isJson(holder) ? { ...holder } : {};
  const key = keyIn(copy, name) ?? name;
  if (value === undefined) delete copy[key];
  else copy[key] = value;
  return copy;
}

function keyIn(holder: Json, name: string): string | undefined {
  if (Object.hasOwn(holder, name)) return name;
  for (const key in holder) {
    if (key.length === name.length && key.toLowerCase() === name.toLowerCase()) return key;
  }
  return undefined;
}
