import type { ComponentChildren } from "preact";
import { Icon } from "./icon.tsx";

const ICONS = { good: "ok", warn: "warning", bad: "failure", info: "preview" } as const;

interface Props {
  tone: keyof typeof ICONS;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone, action, children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={ICONS[tone]} />
      <p>{children}</p>
      {action}
    </div>
  );
}
