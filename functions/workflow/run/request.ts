import * as z from "zod";
import type { Topology } from "../../config/topology.ts";
import { RejoinError } from "../../model/errors.ts";
import { oncePer } from "../../model/once-per.ts";
import { FATES } from "../../model/reversal.ts";
import { type RunRequest, WORK_PHASES, type WorkPhase } from "../../model/run.ts";

/** Every payload of the run carries it, once for each shard. */
const LONGEST_REQUEST = 10_000;
const REFUSAL = "That is not a run that can be done.";

const schemaFor = oncePer(({ connectors }: Topology) =>
  z
    .strictObject({
      mode: z.enum(["delta", "full"]).default("delta"),
      provision: z.boolean().default(true),
      scheduled: z.boolean().optional(),
      by: z.string().min(1).optional(),
      connectors: z
        .array(z.enum(connectors.map(({ name }) => name)))
        .min(1)
        .optional(),
      phases: z
        .array(z.enum(WORK_PHASES))
        .min(1)
        .refine(followOneAnother, `Leave no gap among ${WORK_PHASES.join(", ")}`)
        .optional(),
      plan: z
        .string()
        .regex(/^[0-9a-f]{16}$/, "Give the id of a stored plan")
        .optional(),
      undo: z
        .strictObject({
          run: z.string().min(1),
          by: z.string().min(1),
          created: z.enum(FATES).default("keep"),
        })
        .optional(),
    })
    .refine(
      ({ undo, plan, phases }) => !undo || !(plan || phases),
      "An undo takes no plan or phases",
    )
    .refine(({ plan, phases }) => !plan || !phases, "A run under a plan does every phase"),
);

/** Checks the input of an execution against the topology that it is to run under. */
export function parseRequest(input: unknown, topology: Topology): RunRequest {
  if (JSON.stringify(input ?? null).length > LONGEST_REQUEST) {
    throw new RejoinError(`${REFUSAL} Its request has more than ${LONGEST_REQUEST} characters.`);
  }
  const parsed = schemaFor(topology).safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${String(path[0])}: ${message}` : message,
  );
  throw new RejoinError(`${REFUSAL} ${faults.join(". ")}.`);
}

export function includesPhase({ phases }: RunRequest, phase: WorkPhase): boolean {
  return phases?.includes(phase) ?? true;
}

function followOneAnother(phases: readonly WorkPhase[]): boolean {
  const places = new Set(phases.map((phase) => WORK_PHASES.indexOf(phase)));
  return places.size === 0 || Math.max(...places) - Math.min(...places) + 1 === places.size;
}
