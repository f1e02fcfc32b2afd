import { openOverlayHome } from "../../store/embedded/overlay.ts";
import type { RunOptions } from "../run.ts";
import type { Site } from "../site.ts";
import { type Plan, rehearse } from "./rehearse.ts";

export type { Plan };

/** What a run would do. The copy of the state lies on disk, so it may be of any size. */
export function plan(site: Site, options: RunOptions = {}): Promise<Plan> {
  return rehearse(site, openOverlayHome, options);
}
