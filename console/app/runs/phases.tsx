import type { PhaseProgress } from "../../api/types.ts";
import { lookOf } from "../parts/badge.tsx";
import { Card } from "../parts/card.tsx";
import { Icon } from "../parts/icon.tsx";
import { numeral } from "../text/numbers.ts";
import { PHASE_NAMES } from "../text/words.ts";

export function Phases({ phases }: { phases: readonly PhaseProgress[] }) {
  return (
    <Card
      title="Progress"
      note="A run goes back to an earlier phase when a later one makes work for it."
    >
      <ol class="phases">
        {phases.map((progress) => (
          <Phase key={progress.phase} {...progress} />
        ))}
      </ol>
    </Card>
  );
}

function Phase({ phase, state, subject, done, left }: PhaseProgress) {
  const { tone, icon, label } = lookOf(state);
  const counts = [
    state !== "done" && done > 0 && `${numeral(done)} done`,
    left > 0 && `${numeral(left)} left`,
  ];
  const share = state === "done" ? 1 : done / (done + left || 1);
  return (
    <li class={tone} aria-current={state === "running" ? "step" : undefined}>
      <progress value={share} aria-label={PHASE_NAMES[phase]} />
      <strong>
        <Icon name={icon} />
        {PHASE_NAMES[phase]}
      </strong>
      <span class="muted">{subject ?? label}</span>
      <span class="muted">{counts.filter(Boolean).join(", ")}</span>
    </li>
  );
}
