import type { ScimSettings } from "../../config/kinds/scim.ts";
import type { Method } from "./http.ts";
import { profileOf } from "./profile.ts";

interface Lane {
  readonly gapMs: number;
  next: number;
}

/** Spreads requests evenly over time, and holds them all back when the server asks for a pause. */
export class Pace {
  readonly #reads: Lane;
  readonly #writes: Lane;
  #pausedUntil = 0;

  constructor({ rateLimit, profile }: Pick<ScimSettings, "rateLimit" | "profile">) {
    const limits = rateLimit === undefined ? profileOf({ profile }).perSecond : undefined;
    this.#reads = laneOf(limits?.reads ?? rateLimit);
    this.#writes = limits ? laneOf(limits.writes) : this.#reads;
  }

  /** Ends when a request may be sent. */
  async turn(method: Method): Promise<void> {
    const lane = method === "GET" ? this.#reads : this.#writes;
    do {
      const now = performance.now();
      const start = Math.max(now, lane.next, this.#pausedUntil);
      lane.next = start + lane.gapMs;
      if (start > now) await new Promise((resolve) => setTimeout(resolve, Math.ceil(start - now)));
    } while (performance.now() < this.#pausedUntil);
  }

  pause(ms: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + ms);
  }
}

/** `Retry-After` holds seconds, or a date. */
export function retryAfterMs(header = ""): number {
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Math.max(ms || 0, 0);
}

function laneOf(perSecond = Number.POSITIVE_INFINITY): Lane {
  return { gapMs: 1000 / perSecond, next: 0 };
}
