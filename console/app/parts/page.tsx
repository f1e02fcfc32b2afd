import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { Icon } from "./icon.tsx";
import { Text } from "./text.tsx";

interface Props {
  title: string;
  /** The list that this page belongs to. */
  parent?: { label: string; href: string };
  badge?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, parent, badge, lead, actions, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Rejoin`;
  }, [title]);
  return (
    <>
      <header class="page-head">
        <div class="page-title">
          {parent && (
            <a class="parent" href={parent.href}>
              <Icon name="back" />
              {parent.label}
            </a>
          )}
          <div class="row">
            <h1 title={title}>
              <Text of={title} />
            </h1>
            {badge}
          </div>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}
