import * as z from "zod";

/** How far the changes to one type of object have been followed. Versions are cells. */
const position = z.strictObject({
  /** Nothing more can be committed at or below this version. Null while there is no such. */
  floor: z.string().nullable(),
  /** The next floor, once it has been known for `overlap` and what was open then has ended. */
  next: z
    .strictObject({ version: z.string(), at: z.number(), open: z.array(z.string()) })
    .optional(),
  /** The highest version that was seen. */
  top: z.string().nullable(),
  /** What has been reported above the floor. */
  seen: z.record(z.string(), z.number()),
});

const checkpoint = z.strictObject({
  /** Covers the database, and where its changes show. */
  source: z.string(),
  positions: z.record(z.string(), position),
});

export type Position = z.infer<typeof position>;
export type Checkpoint = z.infer<typeof checkpoint>;

export function parseCheckpoint(text: string): Checkpoint | undefined {
  try {
    return checkpoint.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
