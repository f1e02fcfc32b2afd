import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  kind?: "plain" | "primary" | "danger" | "quiet";
  icon?: IconName;
  /** For a screen reader, where the text leaves out what it is about. */
  label?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function Button({ kind = "plain", icon, label, children, ...rest }: Props) {
  return (
    <button
      type="button"
      class={`button button-${kind}`}
      aria-label={label}
      title={label}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
