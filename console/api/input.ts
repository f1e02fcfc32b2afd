import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import * as z from "zod";

const LONGEST_TEXT = 2000;

export const text = z.string().trim().min(1).max(LONGEST_TEXT);
/** Its spaces count. */
export const exactText = z.string().min(1).max(LONGEST_TEXT);
export const flag = z.stringbool().optional();
export const identityId = z.string().regex(/^[0-9a-f]{24}$/, "Give an identity's id");

export const paging = {
  after: exactText.optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
};

/** An empty parameter counts as left out, as a form sends it. */
export function queryOf<Shape extends z.ZodRawShape>({ req }: Context, shape: Shape) {
  const given = Object.entries(req.query()).filter(([, value]) => value.trim() !== "");
  return checked(z.strictObject(shape), Object.fromEntries(given));
}

export async function bodyOf<Body>({ req }: Context, schema: z.ZodType<Body>): Promise<Body> {
  const sent = await req.text();
  return checked(schema, parsed(sent));
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new HTTPException(400, { message: "The body is not JSON." });
  }
}

function checked<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const { success, data, error } = schema.safeParse(input);
  if (success) return data;
  const faults = error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  throw new HTTPException(400, { message: `${faults.join(". ")}.` });
}
