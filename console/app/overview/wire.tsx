import type { Pipeline } from "../../api/types.ts";
import { lookOf } from "../parts/badge.tsx";
import { Icon } from "../parts/icon.tsx";
import { hrefOf } from "../state/route.ts";
import { numeral } from "../text/numbers.ts";
import { duration } from "../text/times.ts";

export function Wire({ pipeline }: { pipeline: Pipeline }) {
  const { id, direction, connector, space, health, reason, lagSeconds, queueDepth, openItems } =
    pipeline;
  const { tone, icon, label } = lookOf(health);
  const href = openItems > 0 ? hrefOf("inbox", { connector }) : hrefOf("spaces", { space });
  return (
    <a class={`wire wire-${direction} wire-${health} ${tone}`} href={href} title={reason}>
      <span class="id">{id}</span>
      <svg class="arrow" aria-hidden="true">
        <line x1="0" y1="6" x2="100%" y2="6" />
        <circle cx="0" cy="6" r="3" />
        <svg x="100%" aria-hidden="true">
          <path d="M0 6l-9-5v10z" />
        </svg>
      </svg>
      <span class="wire-facts">
        <span class="health">
          <Icon name={icon} />
          {openItems > 0 && health === "attention" ? `${numeral(openItems)} in inbox` : label}
        </span>
        <span>lag {duration(lagSeconds)}</span>
        <span>queue {numeral(queueDepth)}</span>
      </span>
    </a>
  );
}
