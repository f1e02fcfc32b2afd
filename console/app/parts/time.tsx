import { createStore, useStore } from "../state/store.ts";
import { exactTime, relativeTime } from "../text/times.ts";

const TICK_MS = 20_000;

const tick = createStore(0);
setInterval(() => tick.set(Date.now()), TICK_MS);

/** The exact time shows on hover, and with `inFull` beside it. */
export function Time({ at, inFull }: { at: string; inFull?: boolean }) {
  useStore(tick);
  return (
    <time dateTime={at} title={exactTime(at)}>
      {relativeTime(at, Date.now())}
      {inFull && <span class="exact"> {exactTime(at)}</span>}
    </time>
  );
}
