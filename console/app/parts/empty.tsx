import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  icon: IconName;
  title: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

/** Stands where there is nothing to show, and says why. */
export function Empty({ icon, title, action, children }: Props) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
      {action}
    </div>
  );
}
