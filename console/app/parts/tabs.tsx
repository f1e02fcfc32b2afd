import { numeral } from "../text/numbers.ts";

export interface Tab {
  readonly label: string;
  readonly href: string;
  readonly isCurrent: boolean;
  readonly count?: number;
}

export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ label, href, isCurrent, count }) => (
        <a key={label} href={href} aria-current={isCurrent ? "true" : undefined}>
          {label} {count ? <span class="count">{numeral(count)}</span> : null}
        </a>
      ))}
    </nav>
  );
}
