import { createHash } from "node:crypto";
import * as z from "zod";

// A plan file is JSON Lines: a header, the adoptions, a line for each account with one under it for
// each of its values, and last a digest of all the others.

export const PLAN_FORMAT = 1;

export const versioned = z.object({ rejoin: z.literal("plan"), format: z.int().positive() });

export const header = z.strictObject({
  ...versioned.shape,
  name: z.string(),
  topology: z.string(),
  mode: z.enum(["delta", "full"]),
  provision: z.boolean(),
  connectors: z.array(z.string()).readonly().optional(),
});

const adoption = z.strictObject({
  do: z.literal("adopt"),
  name: z.string(),
  in: z.string(),
  for: z.string(),
  by: z.string(),
});

const identity = z.string().regex(/^[0-9a-f]{24}$/);

const account = z.strictObject({
  do: z.enum(["add", "modify", "rename", "delete"]),
  name: z.string(),
  to: z.string().optional(),
  via: z.array(z.string()).readonly().optional(),
  in: z.string(),
  identity,
  formerly: z.array(identity).readonly().optional(),
  unlinked: z.literal(true).optional(),
  replaced: z.literal(true).optional(),
  emptied: z.array(z.string()).readonly().optional(),
  rest: z.string(),
  sources: z.array(z.string()).readonly(),
});

export const SIGNS = { "-": "remove", "+": "add", "~": "via" } as const;

const value = z.tuple([
  z.enum(["-", "+", "~"]),
  z.string(),
  z.union([z.string(), z.strictObject({ base64: z.base64() })]),
]);

const trailer = z.strictObject({ do: z.literal("end"), digest: z.string() });

export const bodyLine = z.union([value, z.discriminatedUnion("do", [adoption, account, trailer])]);

export type Header = z.infer<typeof header>;
export type AccountLine = z.infer<typeof account>;
export type ValueLine = z.infer<typeof value>;
export type Line = Header | z.infer<typeof bodyLine>;

/** Covers what the lines say, and not the spacing, line ends or order of keys that tools change. */
export class LineDigest {
  readonly #hash = createHash("sha256");

  add(line: Line): void {
    const keys = Array.isArray(line) ? undefined : Object.keys(line).sort();
    this.#hash.update(`${JSON.stringify(line, keys)}\n`);
  }

  get value(): string {
    return this.#hash.copy().digest("hex").slice(0, 32);
  }
}
